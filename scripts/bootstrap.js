'use strict';

// Compiles lib/ for a copy that came from git and so has no dist/. `prepare` does this, and so does
// the safe-sycl command, because npm may have been told to skip scripts.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { joinEntries } = require('./join');
const { runQuietly } = require('./run-quietly');

const root = path.resolve(__dirname, '..');

/** The compilers, and the declarations that lib/ imports. */
const NEEDED = ['typescript', 'esbuild', '@types/node', 'acorn', 'apache-arrow'];

// Compiles a copy of lib/ in `folder`, with a TypeScript fetched into it. An installed package has
// no development dependencies, and its node_modules belongs to the user.
function compileIn(folder) {
  const manifest = require('../package.json');
  const versions = { ...manifest.dependencies, ...manifest.devDependencies };
  const dependencies = Object.fromEntries(NEEDED.map((name) => [name, versions[name]]));
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ dependencies }));
  for (const name of ['lib', 'tsconfig.json']) {
    fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true });
  }
  const options = { cwd: folder };
  const flags = ['--no-global', '--ignore-scripts', '--no-audit', '--no-fund'];
  runQuietly('npm install', 'npm', ['install', '--prefix', folder, ...flags], options);
  runQuietly('tsc', process.execPath, ['node_modules/typescript/bin/tsc'], options);
  joinEntries(folder);
}

function bootstrap() {
  if (fs.existsSync(path.join(root, 'dist/index.js'))) return;
  if (process.platform === 'win32') {
    throw new Error('safe-sycl cannot be built on Windows. Install the published package instead.');
  }
  // Only a checkout has the lock file.
  if (fs.existsSync(path.join(root, 'package-lock.json'))) {
    require('./build').buildJavaScript();
    return;
  }
  console.error('safe-sycl: this copy came from git, so its TypeScript is being compiled');
  // The folder lies outside the package, because under a node_modules tsc cannot name
  // apache-arrow's types in the declarations that it writes.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-'));
  // The copy is renamed to dist/ only at the end, so that an interrupted one is not taken for a whole one.
  const copy = fs.mkdtempSync(path.join(root, 'bootstrap-'));
  try {
    compileIn(folder);
    fs.cpSync(path.join(folder, 'dist'), path.join(copy, 'dist'), { recursive: true });
    fs.renameSync(path.join(copy, 'dist'), path.join(root, 'dist'));
  } finally {
    for (const made of [folder, copy]) fs.rmSync(made, { recursive: true, force: true });
  }
}

module.exports = { bootstrap };
