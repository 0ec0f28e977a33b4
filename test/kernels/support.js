'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { BUILD_TIMEOUT, ROOT, runNodeSync } = require('../node');

/** The environment of a child whose default device is the CPU, even on a machine with a GPU. */
const onCpu = (env) => ({ SAFE_SYCL_DEVICE: 'cpu', ...env });
const node = (args, { env, cwd } = {}) => runNodeSync(args, { env: onCpu(env), cwd });
const command = (args, options) => node([path.join(ROOT, 'bin/safe-sycl.js'), ...args], options);

/** An empty folder. Its path is the same in each run, so the builder's cache does not grow. */
function emptyFolder(name) {
  const folder = path.join(ROOT, 'build/kernel-tests', name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** The environment of a child that finds no SYCL runtime. */
const withNoRuntime = (env) =>
  onCpu({
    SAFE_SYCL_TOOLCHAIN: 'conda',
    SAFE_SYCL_CACHE: path.join(ROOT, 'build/kernel-tests/no-runtime'),
    ...env,
  });

module.exports = { BUILD_TIMEOUT, ROOT, command, emptyFolder, node, onCpu, withNoRuntime };
