'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '../..');

/** For anything that may have to compile C++ while other test files do too. */
const BUILD_TIMEOUT = 900_000;

/** Runs Node in the project, or in `cwd`. Variables in `env` are added to this process's. */
function node(args, { env, cwd = ROOT } = {}) {
  const environment = { ...process.env, SAFE_SYCL_DEVICE: 'cpu', ...env };
  const options = { cwd, env: environment, encoding: 'utf8', maxBuffer: 2 ** 28 };
  return spawnSync(process.execPath, args, options);
}

const command = (args, options) => node([path.join(ROOT, 'bin/safe-sycl.js'), ...args], options);

/**
 * Calls `scenario(safeSycl, input)` in a new process, where drivers read their variables afresh. It
 * travels as text, so it can use nothing from around it. Gives its `result` and all of `stdout`.
 */
function inChild(scenario, input, env) {
  const program = `(${scenario})(require('safe-sycl'), ${JSON.stringify(input)})
    .then((result) => console.log('\\nRESULT ' + JSON.stringify(result ?? null)))`;
  const { status, signal, stdout, stderr } = node(['-e', program], { env });
  if (status !== 0) throw new Error(`The child ended with ${status ?? signal}:\n${stderr}`);
  return { result: JSON.parse(/^RESULT (.*)$/m.exec(stdout)[1]), stdout };
}

/** An empty folder. Its path is the same in each run, so the builder's cache does not grow. */
function emptyFolder(name) {
  const folder = path.join(ROOT, 'build/kernel-tests', name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

module.exports = { BUILD_TIMEOUT, ROOT, command, emptyFolder, inChild, node };
