'use strict';

// npm's `prepare`. When another project installs this one from git, it also builds the host device,
// so that the package works at once. It fetches no compiler: that is for `safe-sycl setup`.

const fs = require('node:fs');
const path = require('node:path');
const { bootstrap } = require('./bootstrap');

const root = path.resolve(__dirname, '..');

/**
 * Whether another project is installing this one. npm also runs `prepare` for `npm install` in a
 * checkout, where building is left to `npm run build`.
 */
function isDependency() {
  const { INIT_CWD } = process.env;
  return Boolean(INIT_CWD) && path.relative(root, fs.realpathSync(INIT_CWD)).startsWith('..');
}

function hasAddon() {
  try {
    require('node-gyp-build').path(root);
    return true;
  } catch {
    return false;
  }
}

async function buildPrebuild() {
  const { buildHostOnly, HOST_ONLY } = require('../dist/tools/toolchain/native-build');
  // The addon goes into prebuilds/, because npm copies only what `files` in package.json names.
  const out = path.join(root, `prebuilds/${process.platform}-${process.arch}`);
  await buildHostOnly({ buildDir: 'build/prepare', defines: { SAFE_SYCL_OUT: out } });
  console.error(`safe-sycl: ${HOST_ONLY} To add them, run: npx safe-sycl setup`);
}

bootstrap();
if (isDependency() && !hasAddon()) {
  // The install goes on, because `setup` may yet succeed with a toolchain that it fetches.
  buildPrebuild().catch((error) =>
    console.error(`safe-sycl: ${error.message}\nTo build it later, run: npx safe-sycl setup`),
  );
}
