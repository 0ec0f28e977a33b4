'use strict';

// Takes a fresh clone to a finished build, so it may use nothing but Node until it has installed it.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '..');

function run(name, program, args) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${name} failed${error ? `: ${error.message}` : ''}`);
}

function readPackages(lockFile) {
  return JSON.parse(fs.readFileSync(path.join(root, lockFile), 'utf8')).packages;
}

// Compares versions rather than file times, which every checkout changes. npm writes its record
// last, so an interrupted install has none.
function dependenciesAreCurrent() {
  const record = 'node_modules/.package-lock.json';
  if (!fs.existsSync(path.join(root, record))) return false;
  const installed = readPackages(record);
  return Object.entries(readPackages('package-lock.json')).every(([place, wanted]) =>
    place in installed ? installed[place].version === wanted.version : !place || wanted.optional,
  );
}

/** Installs the dependencies and compiles lib/, as far as either is out of date. */
function buildJavaScript() {
  // The lock of lib/tools/toolchain/lock.ts, which is not compiled yet. Without flock, as on macOS,
  // we go on unlocked.
  fs.mkdirSync(path.join(root, 'build'), { recursive: true });
  const lock = fs.openSync(path.join(root, 'build/javascript.lock'), 'a');
  try {
    spawnSync('flock', ['3'], { stdio: ['ignore', 'ignore', 'ignore', lock] });
    if (!dependenciesAreCurrent()) {
      console.error('safe-sycl: installing npm dependencies');
      // No dependency needs its install script, and ours must not start this build again.
      run('npm ci', 'npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
    }
    run('tsc', process.execPath, ['node_modules/typescript/bin/tsc']);
  } finally {
    fs.closeSync(lock);
  }
}

async function main() {
  buildJavaScript();
  await require('../dist/tools/toolchain/native-build').buildNative();
}

if (require.main === module) {
  main().catch((error) => {
    console.error(`safe-sycl: ${error.message}`);
    process.exitCode = 1;
  });
}

module.exports = { buildJavaScript };
