'use strict';

// Seeded random calls against an addon built with the address and undefined-behaviour sanitizers.
// SAFE_SYCL_FUZZ_SEED tries another sequence.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { Verdict } = require('../../dist/text/codes');
const { findCompiler } = require('../../dist/tools/toolchain');
const { buildNative } = require('../../dist/tools/toolchain/native-build');
const { syclCpu } = require('../conformance/sycl-cpu');
const { runNodeSync } = require('../node');
const { FULL } = require('../tier');
const { BUILD_TIMEOUT, childOptions, root, useKernels } = require('./support');

const SEED = process.env.SAFE_SYCL_FUZZ_SEED ?? '1';
const folder = path.join(root, 'build/sanitized');
const out = path.join(folder, 'build/Release');

useKernels();

// Only the addon, which includes the host's engine, is sanitized. The back end and the kernels are
// the usual ones.
beforeAll(async () => {
  await buildNative({
    target: 'safe_sycl',
    buildDir: path.join(folder, 'cmake'),
    defines: {
      CMAKE_PROJECT_safe_sycl_INCLUDE: path.join(__dirname, 'sanitized.cmake'),
      EVERY_CHECK: FULL ? 'ON' : 'OFF',
      SAFE_SYCL_OUT: out,
    },
  });
  for (const name of ['sycl_backend.so', 'kernels']) {
    fs.rmSync(path.join(out, name), { force: true });
    fs.symlinkSync(path.join(root, 'build/Release', name), path.join(out, name));
  }
}, BUILD_TIMEOUT);

function sanitizerRuntime() {
  const args = ['-print-file-name=libclang_rt.asan.so'];
  return execFileSync(findCompiler().icpx, args, { encoding: 'utf8' }).trim();
}

function sanitized(args, environment) {
  const options = childOptions({
    // node-gyp-build then looks for the addon under this folder.
    SAFE_SYCL_PREBUILD: folder,
    LD_PRELOAD: sanitizerRuntime(),
    // Node and the drivers keep memory to the end, and the drivers pair new and delete loosely.
    ASAN_OPTIONS: 'detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0',
    ...environment,
  });
  return runNodeSync(['--expose-gc', '--no-warnings', ...args], options);
}

/** The outcomes that a driver in fuzz/ saw. */
async function fuzz(driver, steps, environment) {
  const { stdout, ...ending } = await sanitized([`fuzz/${driver}.js`, SEED, steps], environment);
  expect(ending).toEqual({ status: 0, stderr: '' });
  return Object.keys(JSON.parse(stdout)).sort();
}

test('the addon that runs is the sanitized one', async () => {
  const { stdout } = await sanitized(['-p', "require('../../dist/runtime/addon').nativeFolder()"]);
  expect(stdout.trim()).toBe(out);
  expect(fs.readFileSync(path.join(out, 'safe_sycl.node')).includes('__asan_init')).toBe(true);
});

test('the host gives the right results, and touches no memory but its own', async () => {
  const types = FULL ? 'i8|i128|f64' : 'i8';
  const filter = `^(sub|mulDiv|sum|min|cumsum) (${types}): (?!.*(any length|million|error bound))`;
  const { stdout, ...ending } = await sanitized(['../conformance/run.js', '--filter', filter]);
  expect(stdout).toMatch(/\(host:0\)\n[1-9]\d+ passed, 0 failed\n$/);
  expect(ending).toEqual({ status: 0, stderr: '' });
});

test('the reader of values gives a verdict on any bytes', async () => {
  const seen = await fuzz('values', FULL ? '200000' : '4000');
  const rare = ['unsure_number', 'becomes_other'];
  const usual = Object.keys(Verdict).filter((verdict) => !rare.includes(verdict));
  expect(seen).toEqual(expect.arrayContaining([...usual, 'refused description']));
});

const COPIES = { SAFE_SYCL_COPY_BUFFERS: '1', SAFE_SYCL_COPY_HOST_ARRAYS: '1' };

const MORE_SETTINGS = [
  { SAFE_SYCL_COPY_BUFFERS: '1' },
  { SAFE_SYCL_DEVICE: syclCpu() },
  { SAFE_SYCL_DEVICE: syclCpu(), SAFE_SYCL_COPY_HOST_ARRAYS: '1' },
];

test.each(FULL ? [{}, ...MORE_SETTINGS] : [{}])(
  'random calls of the API end in the right number or a documented error, with %j',
  async (environment) => {
    expect(await fuzz('api', '6000', environment)).toEqual([
      'ERR_DISPOSED',
      'ERR_INVALID_ARGUMENT',
      'ERR_INVALID_ARG_TYPE',
      'ERR_NO_CONTEXT',
      'ERR_OUT_OF_RANGE',
      'ERR_OVERFLOW',
      'ERR_SECOND_CONTEXT',
      'ERR_WRONG_QUEUE',
      'aborted',
      'ok',
    ]);
  },
);

test.each(FULL ? [{}, COPIES] : [{}])(
  'random calls of the binding end in a result or a refusal, with %j',
  async (environment) => {
    const limits = { SAFE_SYCL_THREADS: '3', SAFE_SYCL_MEMORY: 2 ** 28 };
    const seen = await fuzz('binding', '5000', { ...limits, ...environment });
    const usual = ['argument', 'dropped', 'failed check', 'failed row', 'ok', 'pack', 'totals'];
    const rare = ['feature', 'limit', 'out_of_memory', 'wrong type'];
    expect(seen.filter((outcome) => !rare.includes(outcome))).toEqual(usual);
  },
);
