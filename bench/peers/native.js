'use strict';

// Builds and calls native.cpp, with the product's number of threads and its instruction set.

const assert = require('node:assert');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { findCompiler } = require('../../dist/runtime/toolchain');
const { bytesOf } = require('../data');

const SOURCE = path.join(__dirname, 'native.cpp');
const FOLDER = path.join(__dirname, '../../build/bench-peer');
const ADDON = path.join(FOLDER, 'native.node');
// Copying a tree changes the files' times, so a copy of the source tells what the addon was built from.
const BUILT_FROM = path.join(FOLDER, 'native.cpp');

function chooseCompiler() {
  const toolchain = findCompiler();
  if (!toolchain) return spawnSync('g++', ['--version']).error ? undefined : { program: 'g++' };
  const { icpx, hostFlags, environment } = toolchain;
  return { program: icpx, own: [...hostFlags, '-fp-model=precise', '-static-intel'], environment };
}

function build({ program, own = [], environment }) {
  console.error(`Building the native peer with ${path.basename(program)}`);
  const flags = [
    ...['-std=c++20', '-O3', '-shared', '-fPIC', '-pthread', '-Wall', '-Wextra', '-Werror'],
    ...(process.arch === 'x64' ? ['-mprefer-vector-width=512'] : []),
    ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
    `-I${require('node-api-headers').include_dir}`,
  ];
  fs.mkdirSync(FOLDER, { recursive: true });
  const env = { ...process.env, ...environment };
  execFileSync(program, [...own, ...flags, SOURCE, '-o', ADDON], { env, stdio: 'inherit' });
  fs.copyFileSync(SOURCE, BUILT_FROM);
}

function load() {
  const built = fs.existsSync(ADDON);
  const current =
    fs.existsSync(BUILT_FROM) && fs.readFileSync(BUILT_FROM).equals(fs.readFileSync(SOURCE));
  if (built && (current || process.env.SAFE_SYCL_PREBUILT_PACKS)) return require(ADDON);
  const compiler = chooseCompiler();
  if (compiler) build(compiler);
  else if (!built) throw new Error(`the native peer needs icpx or g++, or a copy of ${FOLDER}`);
  return require(ADDON);
}

/** 'avx512', 'avx2' or 'baseline', from the end of the host device's name. */
function vectorsOf({ name }) {
  return { 'AVX-512': 'avx512', AVX2: 'avx2' }[/\(([^()]*)\)$/.exec(name)?.[1]] ?? 'baseline';
}

function checksum(arrays) {
  let total = 0;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    const words = new Int32Array(buffer, byteOffset, byteLength / 4);
    for (let i = 0; i < words.length; i++) total = (total + words[i]) | 0;
  }
  return total >>> 0;
}

/** Each of its functions returns a contender. */
function nativePeer(device) {
  const run = load();
  const loop = (name, arrays) =>
    run.bind(null, `${name} ${vectorsOf(device)}`, device.computeUnits, ...arrays.map(bytesOf));
  return {
    unchecked: (name, { type, a, b, out }) =>
      loop(`${name} ${type.replace('i', 'u')}`, [a, b, out]),
    reading(arrays) {
      const [a, b = a] = arrays;
      const read = loop(arrays.length === 1 ? 'read one' : 'read two', [a, b, a]);
      assert.equal(read(), checksum(arrays), 'the native peer did not read all of its operands');
      return read;
    },
  };
}

module.exports = { nativePeer, vectorsOf };
