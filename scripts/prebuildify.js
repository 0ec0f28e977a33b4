'use strict';

// Makes prebuilds/linux-x64 from an up-to-date build. prebuildify has node-gyp delete the build
// folder first, so it is given a stand-in project whose binding.gyp leads back to this one.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { buildJavaScript } = require('./build');

const root = path.resolve(__dirname, '..');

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
  const args = ['--napi', '--target', process.versions.node, '--cwd', stage];
  // Standard output is left to `npm pack`, which may be printing JSON.
  execFileSync(process.execPath, [require.resolve('prebuildify/bin'), ...args], {
    env,
    stdio: ['ignore', 2, 2],
  });
}

buildJavaScript();
const prebuilds = path.join(root, 'prebuilds');
fs.rmSync(prebuilds, { recursive: true, force: true });
const stage = fs.mkdtempSync(path.join(root, 'build/prebuildify-'));
try {
  prebuildifyIn(stage);
  fs.renameSync(path.join(stage, 'prebuilds'), prebuilds);
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}
