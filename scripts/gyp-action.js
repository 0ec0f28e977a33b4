'use strict';

// What binding.gyp runs, in node-gyp's folder: node scripts/gyp-action.js PRODUCT_DIR

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const built = path.resolve(__dirname, '../build/Release');
const products = fs.realpathSync(process.argv[2]);

function copy(name, folder) {
  fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  fs.cpSync(path.join(built, name), path.join(folder, name), { recursive: true });
}

execFileSync(process.execPath, [path.join(__dirname, 'build.js')], { stdio: 'inherit' });
if (products !== fs.realpathSync(built)) {
  for (const name of ['safe_sycl.node', 'sycl_backend.so', 'kernels']) copy(name, products);
}

// These variables mean that prebuildify is running. It collects the addon and the libraries beside
// it but no folder, so the kernels are copied here.
const { PREBUILD_PLATFORM, PREBUILD_ARCH } = process.env;
if (PREBUILD_PLATFORM) copy('kernels', `prebuilds/${PREBUILD_PLATFORM}-${PREBUILD_ARCH}`);
