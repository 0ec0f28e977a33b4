'use strict';

// Cross-compiles the addon with zig, which it installs first. Such an addon has the host device alone.

const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '..');

/** The libraries that zig links into an addon, and their licences under zig's own lib/zig. */
const LICENCES = {
  musl: 'libc/musl/COPYRIGHT',
  'MinGW-w64': 'libc/mingw/COPYING',
  'libc++, libc++abi and libunwind': 'libcxx/LICENSE.TXT',
};

const ensureZig = () => require('../dist/tools/toolchain/zig').ensureZig();

/** Brings the addon for one of scripts/targets.js up to date, and copies it into `prebuilds`. */
async function crossBuild({ name, file, system, triple }, prebuilds) {
  const { root: installed, zig } = await ensureZig();
  const bin = path.join(installed, 'bin');
  const tree = path.join(root, 'build/cross', name);
  const tools = {
    cxx: zig,
    flags: [`--target=${triple}`],
    cmake: path.join(bin, 'cmake'),
    generator: 'Ninja',
    make: path.join(bin, 'ninja'),
    environment: {},
  };
  const defines = {
    CMAKE_TOOLCHAIN_FILE: path.join(root, 'native/platform/zig/toolchain.cmake'),
    CMAKE_SYSTEM_NAME: system,
    CMAKE_C_FLAGS: tools.flags.join(' '),
    SAFE_SYCL_OUT: tree,
  };
  console.error(`safe-sycl: bringing the addon for ${name} up to date`);
  await require('../dist/tools/toolchain/cmake').runCmake(tools, { buildDir: tree, defines });
  fs.cpSync(path.join(tree, 'safe_sycl.node'), path.join(prebuilds, file));
}

/** Resolves to the text that must go with the cross-compiled addons. */
async function licences() {
  const folder = path.join((await ensureZig()).root, 'lib/zig');
  return Object.entries(LICENCES)
    .map(([name, file]) => `==== ${name} ====\n\n${fs.readFileSync(path.join(folder, file))}`)
    .join('\n');
}

module.exports = { crossBuild, licences };
