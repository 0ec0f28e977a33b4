'use strict';

// Usage: node test/platforms/arm64.js [--shard i/n] [--filter regex]
// Builds the linux-arm64 addon, and runs the smoke test and the conformance cases on it under
// qemu-user. The flags are those of test/conformance/run.js.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { findProgram } = require('../../dist/runtime/toolchain/search');
const { ARM64_ROOT, buildArm64, CROSS_COMPILER } = require('../../scripts/build-arm64');
const { ROOT } = require('../node');
const { emulatedNode } = require('./fetch');
const { HOST_CONFORMANCE } = require('./host-conformance');

async function passes(args) {
  const [program, ...prefix] = emulatedNode();
  const env = { ...process.env, SAFE_SYCL_PREBUILD: ARM64_ROOT };
  const child = spawn(program, [...prefix, ...args], { cwd: ROOT, env, stdio: 'inherit' });
  const [status] = await once(child, 'close');
  return status === 0;
}

async function main() {
  const missing = [CROSS_COMPILER, 'qemu-aarch64'].filter((name) => !findProgram(name));
  if (missing.length > 0) {
    throw new Error(`This needs ${missing.join(' and ')}. Run: .ci/install-arm64-tools`);
  }
  await buildArm64();
  const outcomes = await Promise.all([
    passes(['test/platforms/smoke.js']),
    passes([...HOST_CONFORMANCE, ...process.argv.slice(2)]),
  ]);
  if (outcomes.includes(false)) throw new Error('The linux-arm64 addon failed.');
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
