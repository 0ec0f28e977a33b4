'use strict';

// What a published tarball must and must not hold.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { checkImports } = require('../platforms/imports');

const MOST_BYTES = 25e6;
const PREBUILD = 'prebuilds/linux-x64';

const REQUIRED = [
  `${PREBUILD}/sycl_backend.so`,
  `${PREBUILD}/kernels/manifest.json`,
  `${PREBUILD}/kernels/ptx/probe.ptx`,
  'native/include/safe_numbers.hpp',
  'dist/index.d.ts',
  'LICENSE',
];

/** Where this machine keeps the checkout and the compiler. */
function localPaths() {
  const { cacheDir } = require('../../dist/tools/toolchain');
  const folders = [path.resolve(__dirname, '../..'), cacheDir(), os.homedir()];
  return folders.filter((folder) => folder !== '/').map((folder) => `${folder}/`);
}

/** `folder` is where npm unpacked `tarball`. It must have a prebuild for each of `targets`. */
function checkContents(tarball, folder, targets) {
  const { size } = fs.statSync(tarball);
  console.error(`The tarball takes ${(size / 1e6).toFixed(1)} MB.`);
  assert(size < MOST_BYTES, 'the tarball is too large');

  const files = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => !file.startsWith('node_modules'))
    .filter((file) => fs.statSync(path.join(folder, file)).isFile());
  const required = [...REQUIRED, ...targets.map(({ file }) => `prebuilds/${file}`)];
  for (const file of required) assert(files.includes(file), `${file} is missing`);
  for (const target of targets) checkImports(target, path.join(folder, 'prebuilds'));
  // npm ignores `gypfile: false` when it installs from a lock file, and would run node-gyp.
  assert(!files.includes('binding.gyp'), 'binding.gyp must stay out of the package');

  const libraries = files.filter((file) => /\.so(\.|$)/.test(file));
  const foreign = libraries.filter((file) => !/\/(sycl_backend|kernels-\w+)\.so$/.test(file));
  assert.deepEqual(foreign, [], "Intel's runtime is not ours to ship");

  const local = localPaths();
  for (const file of files) {
    const data = fs.readFileSync(path.join(folder, file));
    for (const place of local) assert(!data.includes(place), `${file} mentions ${place}`);
  }
}

module.exports = { checkContents };
