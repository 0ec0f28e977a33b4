'use strict';

// Compiles C++ for the tests. Results are kept under a hash of all that went into them, because a
// SYCL program takes far longer to build than to run.

const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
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

/** A source and every header of this project that it can reach. */
function inputsOf(file, found = new Map()) {
  if (found.has(file) || !fs.existsSync(file)) return found;
  const text = fs.readFileSync(file, 'utf8');
  found.set(file, text);
  for (const [, quote, name] of text.matchAll(/^#include (["<])(.+?)[">]/gm)) {
    inputsOf(path.join(quote === '<' ? includeDir : path.dirname(file), name), found);
  }
  return found;
}

/** Builds a program, or finds it built, and gives its path. */
function build(compiler, source, flags = []) {
  const digest = (value) =>
    crypto.createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
  const stem = `${path.basename(source, '.cpp')}-${digest([compiler, source, flags])}`;
  const version = invoke(compiler, ['--version']).stdout;
  const inputs = [...inputsOf(path.resolve(root, source))];
  const output = path.join(cacheDir, stem, digest([compilers[compiler], version, inputs]));
  if (fs.existsSync(output)) return output;

  const folder = path.dirname(output);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  const rpath = compilers[compiler][0] === 'g++' ? [] : [`-Wl,-rpath,${toolchain.libraryDir}`];
  outputOf(invoke(compiler, [source, ...flags, ...rpath, '-o', `${output}.part`]));
  fs.renameSync(`${output}.part`, output);
  return output;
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
