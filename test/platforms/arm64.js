'use strict';

// Usage: node test/platforms/arm64.js
// Builds the linux-arm64 addon, and runs host-conformance.js on it under qemu-user.

const { findProgram } = require('../../dist/runtime/toolchain/search');
const { ARM64_ROOT, buildArm64, CROSS_COMPILER } = require('../../scripts/build-arm64');
const { emulatedNode } = require('./fetch');
const { hostConforms } = require('./host-conformance');

async function main() {
  const missing = [CROSS_COMPILER, 'qemu-aarch64'].filter((name) => !findProgram(name));
  if (missing.length > 0) {
    throw new Error(`This needs ${missing.join(' and ')}. Run: .ci/install-arm64-tools`);
  }
  await buildArm64();
  if (!(await hostConforms(emulatedNode(), { SAFE_SYCL_PREBUILD: ARM64_ROOT }))) {
    throw new Error('The linux-arm64 addon failed.');
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
