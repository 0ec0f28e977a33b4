'use strict';

const { execFile } = require('node:child_process');
const path = require('node:path');
const { buildPack } = require('../../dist/tools/build');
const { syclCpu } = require('../conformance/sycl-cpu');
const { BUILD_TIMEOUT, ROOT: root } = require('../node');

const PACK = path.join(root, 'build/packs/reliability');

function buildKernels() {
  return buildPack({
    sources: [path.join(__dirname, 'kernels.cpp')],
    out: PACK,
    workDir: path.join(root, 'build/pack-objects/reliability'),
  });
}

/** Runs Node on the host device, unless `environment` names another. A process that hangs is killed, and so shows as a signal. */
function runNode(args, environment = {}) {
  const env = { ...process.env, SAFE_SYCL_DEVICE: 'cpu', SAFE_SYCL_COPY_HOST_ARRAYS: undefined };
  const options = {
    cwd: __dirname,
    env: { ...env, ...environment },
    timeout: 240_000,
    killSignal: 'SIGKILL',
  };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, ['--expose-gc', ...args], options, (_, out, err) =>
      resolve({ status: child.exitCode ?? child.signalCode, stdout: out, stderr: err }),
    );
  });
}

/**
 * Runs a function in a process of its own, where a crash, a hang or an exit can be seen. It is sent
 * as text, so it can use only its arguments: the exports of tools.js, and `data`.
 */
async function inChild(scenario, { env, data } = {}) {
  const script = `Promise.resolve((${scenario})(require('./tools'), ${JSON.stringify(data)}))
    .then((value) => value === undefined || console.log(JSON.stringify(value)))`;
  const { stdout, ...ending } = await runNode(['-e', script], env);
  return { ...ending, value: stdout ? JSON.parse(stdout) : undefined };
}

/** What a scenario returns, given that its process ends by itself, well and in silence. */
async function resultOf(scenario, options) {
  const { value, ...ending } = await inChild(scenario, options);
  expect(ending).toEqual({ status: 0, stderr: '' });
  return value;
}

/**
 * Declares tests once for the host and once for the SYCL CPU device. `declare` gets the forms of
 * `resultOf` and `inChild` whose scenarios use that device unless they name another.
 */
function onEachCpu(declare) {
  describe.each(['host:0', syclCpu()])('on %s', (id) => {
    const there = (run) => (scenario, options) =>
      run(scenario, { ...options, env: { SAFE_SYCL_DEVICE: id, ...options?.env } });
    declare({ id, resultOf: there(resultOf), inChild: there(inChild) });
  });
}

/** Gives either CPU device about a gigabyte. */
const SMALL_DEVICE = {
  env: { SAFE_SYCL_MEMORY: 2 ** 30, CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE: '1GB' },
};

/** For a test file whose scenarios use kernels.cpp. */
function useKernels() {
  jest.setTimeout(300_000);
  beforeAll(buildKernels, BUILD_TIMEOUT);
}

module.exports = {
  BUILD_TIMEOUT,
  SMALL_DEVICE,
  inChild,
  onEachCpu,
  resultOf,
  root,
  runNode,
  useKernels,
};
