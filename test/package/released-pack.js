'use strict';

// A pack as the first release built it: from that commit's own headers, builder and example.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../node');

const COMMIT = 'd5c7d9a4a1c3154f9eebd33b252d0183d8a42636';
const PARTS = [
  'bin',
  'examples/kernels',
  'lib',
  'native',
  'scripts',
  'package.json',
  'tsconfig.json',
];

function archive() {
  try {
    return execFileSync('git', ['archive', COMMIT, ...PARTS], { cwd: ROOT, maxBuffer: 2 ** 28 });
  } catch (cause) {
    const remedy = 'In a shallow clone, run: git fetch --unshallow';
    throw new Error(`The test of a released pack needs commit ${COMMIT}. ${remedy}`, { cause });
  }
}

/** Gives the folder of the pack, which exports `accrue`. It is built once. */
function releasedPack() {
  // Under the checkout, so that its dependencies are found.
  const tree = path.join(ROOT, 'build', `release-${COMMIT.slice(0, 7)}`);
  const pack = path.join(tree, 'pack');
  if (fs.existsSync(path.join(pack, 'manifest.json'))) return pack;

  fs.mkdirSync(tree, { recursive: true });
  execFileSync('tar', ['-x'], { cwd: tree, input: archive() });
  const node = (...args) => execFileSync(process.execPath, args, { cwd: tree, stdio: [0, 2, 2] });
  // Later versions of the dependencies' types need not suit that code.
  node(require.resolve('typescript/bin/tsc'), '--noCheck');
  node('bin/safe-sycl.js', 'build', 'examples/kernels/interest.cpp', '--out', pack);
  return pack;
}

module.exports = { releasedPack };
