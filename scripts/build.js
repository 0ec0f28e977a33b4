'use strict';

// Takes a fresh clone to a finished build. It can require only Node's own modules until it has
// installed the dependencies and compiled lib/.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { joinEntries } = require('./join');
const { runQuietly } = require('./run-quietly');

const root = path.resolve(__dirname, '..');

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
  // This locks as lib/tools/toolchain/lock.ts does, which cannot be used before it is compiled.
  // Where there is no flock, as on macOS, the build goes on without a lock.
  fs.mkdirSync(path.join(root, 'build'), { recursive: true });
  const lock = fs.openSync(path.join(root, 'build/javascript.lock'), 'a');
  try {
    spawnSync('flock', ['3'], { stdio: ['ignore', 'ignore', 'ignore', lock] });
    if (!dependenciesAreCurrent()) {
      console.error('safe-sycl: installing npm dependencies');
      // No dependency needs its install script, and ours must not start this build again.
      const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
      runQuietly('npm ci', 'npm', ['ci', ...flags], { cwd: root });
    }
    runQuietly('tsc', process.execPath, ['node_modules/typescript/bin/tsc'], { cwd: root });
    joinEntries(root);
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
