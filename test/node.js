'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '..');

/** For anything that may have to compile C++ while other test files do too. */
const BUILD_TIMEOUT = 900_000;

/**
 * Runs Node at the package's root, where `require('safe-sycl')` resolves, or in `cwd`. Variables in
 * `env` are added to this process's. Jest cannot interrupt the wait, so a child that hangs is killed.
 */
function runNodeSync(args, { env, cwd = ROOT } = {}) {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: BUILD_TIMEOUT,
    killSignal: 'SIGKILL',
  });
  return { status: status ?? signal, stdout, stderr };
}

/**
 * Calls `scenario(safeSycl, input)` in a new process, where drivers read their variables afresh. It
 * travels as text, so it can use nothing from around it. Gives its `result` and all of `stdout`.
 */
function callInChild(scenario, input, env) {
  const program = `Promise.resolve((${scenario})(require('safe-sycl'), ${JSON.stringify(input)}))
    .then((result) => console.log('\\nRESULT ' + JSON.stringify(result ?? null)))`;
  const { status, stdout, stderr } = runNodeSync(['-e', program], { env });
  if (status !== 0) throw new Error(`The child ended with ${status}:\n${stderr}`);
  return { result: JSON.parse(/^RESULT (.*)$/m.exec(stdout)[1]), stdout };
}

module.exports = { BUILD_TIMEOUT, ROOT, callInChild, runNodeSync };
