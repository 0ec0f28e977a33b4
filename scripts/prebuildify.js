'use strict';

// Makes prebuilds/ for the systems in targets.js. linux-x64 comes from an up-to-date build.
// prebuildify has node-gyp delete the build folder first, so it is given a stand-in project whose
// binding.gyp leads back to this one.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { buildJavaScript } = require('./build');
const { crossBuild, licences } = require('./cross-build');
const { chosenTargets, TARGETS } = require('./targets');

const root = path.resolve(__dirname, '..');
const prebuilds = path.join(root, 'prebuilds');

function prebuildifyIn(stage) {
  for (const name of ['binding.gyp', 'package.json']) {
    fs.copyFileSync(path.join(root, name), path.join(stage, name));
  }
  fs.symlinkSync(__dirname, path.join(stage, 'scripts'));

  // node-gyp compiles nothing, but would download Node's headers unless shown the installed ones.
  const env = { ...process.env, npm_config_loglevel: 'error' };
  const nodeDir = path.resolve(process.execPath, '../..');
  if (fs.existsSync(path.join(nodeDir, 'include/node/common.gypi'))) {
    env.npm_config_nodedir ??= nodeDir;
  }
  const args = ['--napi', '--tag-libc', '--target', process.versions.node, '--cwd', stage];
  // Standard output is left to `npm pack`, which may be printing JSON.
  execFileSync(process.execPath, [require.resolve('prebuildify/bin'), ...args], {
    env,
    stdio: ['ignore', 2, 2],
  });
}

function makeX64() {
  const stage = fs.mkdtempSync(path.join(root, 'build/prebuildify-'));
  try {
    prebuildifyIn(stage);
    fs.renameSync(path.join(stage, 'prebuilds'), prebuilds);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

async function main() {
  const targets = chosenTargets();
  buildJavaScript();
  // icpx is required here, or the build would fall back to the host device and the package would
  // lack its kernels.
  const compiler = await require('../dist/tools/toolchain').compilerOrReason();
  if (typeof compiler === 'string') throw new Error(`a package cannot be made here. ${compiler}`);
  fs.rmSync(prebuilds, { recursive: true, force: true });
  makeX64();
  const others = targets.filter(({ triple }) => triple);
  for (const target of others) await crossBuild(target, prebuilds);
  if (others.length > 0) fs.writeFileSync(path.join(prebuilds, 'LICENSES.txt'), await licences());
  if (targets.length < TARGETS.length) {
    console.error('safe-sycl: SAFE_SYCL_TARGETS leaves out some prebuilds. Do not publish this.');
  }
}

main().catch((error) => {
  console.error(`safe-sycl: ${error.message}`);
  process.exitCode = 1;
});
