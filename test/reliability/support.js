'use strict';

const { loadPack } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { BUILD_TIMEOUT, ROOT: root, runScenario } = require('../node');

/** The options of a child that starts in this folder, on the host unless `env` names another device. */
const childOptions = (env) => ({
  cwd: __dirname,
  env: { SAFE_SYCL_DEVICE: 'cpu', SAFE_SYCL_COPY_HOST_ARRAYS: undefined, ...env },
});

/** Runs a scenario with the exports of tools.js, and returns its `status`, `stderr` and `value`. */
async function endingOf(scenario, { env, data } = {}) {
  const options = { ...childOptions(env), tools: './tools', data };
  const { status, stderr, value } = runScenario(scenario, options);
  return { status, stderr, value };
}

/** What a scenario returns, given that its process ends by itself, well and in silence. */
async function resultOf(scenario, options) {
  const { value, ...ending } = await endingOf(scenario, options);
  expect(ending).toEqual({ status: 0, stderr: '' });
  return value;
}

/**
 * Declares tests for the host and again for the SYCL CPU device. `declare` gets the forms
 * of `resultOf` and `endingOf` whose scenarios use the device unless they name another.
 */
function onEachCpu(declare) {
  describe.each(['host:0', syclCpu()])('on %s', (id) => {
    const there = (run) => (scenario, options) =>
      run(scenario, { ...options, env: { SAFE_SYCL_DEVICE: id, ...options?.env } });
    declare({ id, resultOf: there(resultOf), endingOf: there(endingOf) });
  });
}

/** Gives either CPU device about a gigabyte. */
const SMALL_DEVICE = {
  env: { SAFE_SYCL_MEMORY: 2 ** 30, CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE: '1GB' },
};

/** For a test file whose scenarios use kernels.cpp. */
function useKernels() {
  jest.setTimeout(300_000);
  beforeAll(() => loadPack('reliability'), BUILD_TIMEOUT);
}

module.exports = {
  BUILD_TIMEOUT,
  SMALL_DEVICE,
  childOptions,
  endingOf,
  onEachCpu,
  resultOf,
  root,
  useKernels,
};
