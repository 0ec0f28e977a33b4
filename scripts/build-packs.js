'use strict';

// Usage: node scripts/build-packs.js [name...]
// Builds the kernel packs of the examples and the tests into build/packs/<name>.

const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '..');

/** The slowest come first, so that the cores finish together. */
const SOURCES = {
  groups: 'test/kernels/fixtures/groups.cpp',
  launches: 'test/kernels/fixtures/launches.cpp',
  unchecked: 'test/kernels/fixtures/unchecked.cpp',
  interest: 'examples/kernels/interest.cpp',
  matrix: 'examples/kernels/matrix.cpp',
  reduction: 'examples/kernels/reduction.cpp',
};

function sourceOf(name) {
  if (Object.hasOwn(SOURCES, name)) return path.join(root, SOURCES[name]);
  throw new Error(`there is no pack ${name}; there are ${Object.keys(SOURCES).join(', ')}`);
}

const folderOf = (name) => path.join(root, 'build/packs', name);

function build(name) {
  return require('../dist/tools/build').buildPack({
    sources: [sourceOf(name)],
    out: folderOf(name),
    workDir: path.join(root, 'build/pack-objects', name),
    log: require('../dist/tools/toolchain/run').announce,
  });
}

/** Packs that were built elsewhere are used as they are where there is no compiler, or on request. */
function isPrebuilt(name) {
  if (!fs.existsSync(path.join(folderOf(name), 'manifest.json'))) return false;
  return (
    Boolean(process.env.SAFE_SYCL_PREBUILT_PACKS) ||
    !require('../dist/tools/toolchain').findCompiler()
  );
}

const loaded = new Map();

/** Resolves to a pack's exports, after bringing the pack up to date. */
function loadPack(name) {
  if (!loaded.has(name)) {
    const ready = isPrebuilt(name) ? Promise.resolve() : build(name);
    loaded.set(
      name,
      ready.then(() => require(folderOf(name))),
    );
  }
  return loaded.get(name);
}

/** Brings packs up to date, one for each core at a time. */
async function buildPacks(names = Object.keys(SOURCES)) {
  const schedule = require('../dist/tools/build/scheduler').scheduler();
  await Promise.all(names.map((name) => schedule(() => loadPack(name))));
}

module.exports = { buildPacks, folderOf, loadPack, sourceOf, PACKS: Object.keys(SOURCES) };

if (require.main === module) {
  const names = process.argv.slice(2);
  buildPacks(names.length > 0 ? names : undefined).catch((error) => {
    console.error(`build-packs: ${error.message}`);
    process.exitCode = 1;
  });
}
