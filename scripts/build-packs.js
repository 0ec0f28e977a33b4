'use strict';

// Usage: node scripts/build-packs.js
// Builds the kernels of the examples and the tests into packs under build/packs. The functions here
// take the name of a source, such as 'interest', and work on the pack that holds its kernels.

const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '..');

/**
 * The sources of each pack. They are compiled as one file, because reading SYCL's headers takes
 * about fifteen seconds for each file. The slowest pack is first, so that the cores finish together.
 */
const PACKS = {
  tests: {
    launches: 'test/kernels/fixtures/launches.cpp',
    groups: 'test/kernels/fixtures/groups.cpp',
    host: 'test/kernels/fixtures/host.cpp',
    reliability: 'test/reliability/kernels.cpp',
  },
  examples: {
    interest: 'examples/kernels/interest.cpp',
    matrix: 'examples/kernels/matrix.cpp',
    reduction: 'examples/kernels/reduction.cpp',
  },
  unchecked: { unchecked: 'test/kernels/fixtures/unchecked.cpp' },
};

const NAMES = Object.values(PACKS).flatMap(Object.keys);

function packOf(name) {
  const pack = Object.keys(PACKS).find((one) => Object.hasOwn(PACKS[one], name));
  if (!pack) throw new Error(`there is no source ${name}; there are ${NAMES.join(', ')}`);
  return pack;
}

const sourceOf = (name) => path.join(root, PACKS[packOf(name)][name]);
const folderOf = (name) => path.join(root, 'build/packs', packOf(name));

/** Writes a file that includes `sources`. It is renamed into place, as another build may be reading it. */
function joinSources(sources, file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, sources.map((source) => `#include "${source}"\n`).join(''));
  fs.renameSync(draft, file);
  return file;
}

function build(name) {
  const pack = packOf(name);
  const sources = Object.keys(PACKS[pack]).map(sourceOf);
  const workDir = path.join(root, 'build/pack-objects', pack);
  return require('../dist/tools/build').buildPack({
    sources: [joinSources(sources, path.join(workDir, `${pack}.cpp`))],
    // Errors then name each file without its folder, as they do for a source compiled by itself.
    flags: sources.map((source) => `-fmacro-prefix-map=${path.dirname(source)}/=`),
    out: folderOf(name),
    workDir,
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
  const folder = folderOf(name);
  if (!loaded.has(folder)) {
    const ready = isPrebuilt(name) ? Promise.resolve() : build(name);
    loaded.set(
      folder,
      ready.then(() => require(folder)),
    );
  }
  return loaded.get(folder);
}

/** Brings packs up to date, all at once. */
const buildPacks = (names = NAMES) => Promise.all(names.map(loadPack));

module.exports = { buildPacks, folderOf, loadPack, sourceOf, NAMES };

if (require.main === module) {
  buildPacks().catch((error) => {
    console.error(`build-packs: ${error.message}`);
    process.exitCode = 1;
  });
}
