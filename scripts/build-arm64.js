'use strict';

// Cross-compiles the addon for linux-arm64, where it has the host device alone.

const path = require('node:path');

const CROSS_COMPILER = 'aarch64-linux-gnu-g++';

/** This folder has a package's layout, so that SAFE_SYCL_PREBUILD can point to it. */
const ARM64_ROOT = path.resolve(__dirname, '../build/arm64');

function canBuildArm64() {
  return Boolean(require('../dist/runtime/toolchain/search').findProgram(CROSS_COMPILER));
}

/** Brings the addon up to date, and resolves to its path. */
async function buildArm64() {
  const out = path.join(ARM64_ROOT, 'prebuilds/linux-arm64');
  await require('../dist/tools/toolchain/native-build').buildHostOnly({
    compiler: CROSS_COMPILER,
    buildDir: path.join(ARM64_ROOT, 'cmake'),
    defines: {
      CMAKE_SYSTEM_NAME: 'Linux',
      CMAKE_SYSTEM_PROCESSOR: 'aarch64',
      CMAKE_MODULE_LINKER_FLAGS: '-s',
      SAFE_SYCL_OUT: out,
    },
  });
  return path.join(out, 'safe_sycl.node');
}

module.exports = { ARM64_ROOT, CROSS_COMPILER, buildArm64, canBuildArm64 };
