'use strict';

// Compiles C++ for the tests. Results are kept until something that went into them changes, because
// a SYCL program takes far longer to build than to run.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { sha256 } = require('../../dist/runtime/pack/manifest');
const stamps = require('../../dist/tools/build/stamp');
const { findCompiler } = require('../../dist/tools/toolchain');

const root = path.resolve(__dirname, '../..');
const includeDir = path.join(root, 'native/include');
const cacheDir = path.join(root, 'build/native-tests');
const toolchain = findCompiler();
const commonFlags = ['-std=c++20', '-Wall', '-Wextra', '-Werror', `-I${includeDir}`];

/** The limit for a test or hook that compiles. */
const COMPILE_TIMEOUT = 600_000;

// icpx is given no floating-point option, so everything runs under its default fast math.
const icpx = [toolchain.icpx, ...toolchain.hostFlags, ...commonFlags];
const compilers = {
  gcc: ['g++', ...commonFlags],
  sanitized: ['g++', ...commonFlags, '-fsanitize=address,undefined', '-fno-sanitize-recover=all'],
  icpx,
  sycl: [...icpx, '-fsycl', '-DSAFE_NUMBERS_ENABLE_SYCL=1'],
};

function spawn(program, args, { env, ...options } = {}) {
  const result = spawnSync(program, args, {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    env: { ...process.env, ...env },
    ...options,
  });
  if (result.error) throw result.error;
  return result;
}

function outputOf({ status, signal, stdout, stderr }) {
  if (status === 0) return stdout;
  throw new Error(`ended with ${signal ?? status}\n${stdout.slice(-4000)}${stderr.slice(0, 8000)}`);
}

/** Runs a compiler, which may fail. Paths are relative to the project. */
function invoke(compiler, args) {
  const [program, ...flags] = compilers[compiler];
  const env = program === toolchain.icpx ? toolchain.environment : {};
  return spawn(program, [...flags, ...args], { env });
}

/** Builds a program, or finds it built, and gives its path. */
function build(compiler, source, flags = []) {
  const variant = sha256(JSON.stringify([compiler, source, flags])).slice(0, 12);
  const folder = path.join(cacheDir, `${path.basename(source, '.cpp')}-${variant}`);
  const [program, stampFile] = ['program', 'stamp.json'].map((name) => path.join(folder, name));
  const recipe = JSON.stringify([compilers[compiler], invoke(compiler, ['--version']).stdout]);
  if (stamps.currentStamp(stampFile, recipe) && fs.existsSync(program)) return program;

  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  const file = path.resolve(root, source);
  const rules = (compiler === 'sycl' ? stamps.SYCL_PASSES : [[]]).map((pass) =>
    outputOf(invoke(compiler, [file, ...flags, ...pass, ...stamps.LIST_INPUTS])),
  );
  const stamp = stamps.stampOf(recipe, file, rules);
  const rpath = compilers[compiler][0] === 'g++' ? [] : [`-Wl,-rpath,${toolchain.libraryDir}`];
  outputOf(invoke(compiler, [source, ...flags, ...rpath, '-o', program]));
  stamps.writeStamp(stampFile, stamp);
  return program;
}

/** Runs a built program, which may fail. Kernels go to the CPU device. */
function attempt(program, args = [], input = '') {
  const { environment } = require('../../dist/tools/toolchain').findRuntime();
  return spawn(program, args, { input, env: { ...environment, ONEAPI_DEVICE_SELECTOR: '*:cpu' } });
}

/** Runs a built program that must succeed, and gives what it printed. */
function run(program, args, input) {
  return outputOf(attempt(program, args, input));
}

module.exports = {
  COMPILE_TIMEOUT,
  attempt,
  build,
  cacheDir,
  invoke,
  outputOf,
  root,
  run,
  spawn,
  toolchain,
};
