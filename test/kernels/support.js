'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { BUILD_TIMEOUT, ROOT, callInChild, runNodeSync } = require('../node');

const onCpu = (env) => ({ SAFE_SYCL_DEVICE: 'cpu', ...env });
const node = (args, { env, cwd } = {}) => runNodeSync(args, { env: onCpu(env), cwd });
const command = (args, options) => node([path.join(ROOT, 'bin/safe-sycl.js'), ...args], options);
const inChild = (scenario, input, env) => callInChild(scenario, input, onCpu(env));

/** An empty folder. Its path is the same in each run, so the builder's cache does not grow. */
function emptyFolder(name) {
  const folder = path.join(ROOT, 'build/kernel-tests', name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

module.exports = { BUILD_TIMEOUT, ROOT, command, emptyFolder, inChild, node };
