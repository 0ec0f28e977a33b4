'use strict';

// Usage: node test/platforms/prebuilds.js [target...]
// Cross-compiles the addon for targets of scripts/targets.js, or for all. It checks what each needs of
// its system, and runs host-conformance.js on those that this machine can emulate.

const assert = require('node:assert/strict');
const path = require('node:path');
const { crossBuild } = require('../../scripts/cross-build');
const { targetNamed, TARGETS } = require('../../scripts/targets');
const { ROOT } = require('../node');
const { emulatorOf } = require('./emulators');
const { hostConforms } = require('./host-conformance');
const { checkImports } = require('./imports');

/** This folder has a package's layout, so that SAFE_SYCL_PREBUILD can point to it. */
const PACKAGE = path.join(ROOT, 'build/cross');
const PREBUILDS = path.join(PACKAGE, 'prebuilds');

async function check(target) {
  assert(target.triple, `${target.name} is not cross-compiled. \`npm test\` tests it.`);
  await crossBuild(target, PREBUILDS);
  checkImports(target, PREBUILDS);
  const emulator = emulatorOf(target);
  if (!emulator) return;
  // No addon for glibc lies beside musl's here, so node-gyp-build is told which to look for.
  const LIBC = target.name.endsWith('musl') ? 'musl' : 'glibc';
  const variables = { ...emulator.variables, LIBC, SAFE_SYCL_PREBUILD: PACKAGE };
  assert(await hostConforms({ ...emulator, variables }), `The ${target.name} addon failed.`);
}

async function main() {
  const named = process.argv.slice(2).map(targetNamed);
  const targets = named.length > 0 ? named : TARGETS.filter(({ triple }) => triple);
  for (const target of targets) await check(target);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
