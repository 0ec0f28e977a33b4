'use strict';

// How tests run Node in a child process.

const { spawnSync } = require('node:child_process');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '..');

/** The time limit of a test or hook that may have to compile C++ while other test files do too. */
const BUILD_TIMEOUT = 900_000;

/**
 * Runs Node at the package's root, where `require('safe-sycl')` resolves, or in `cwd`. Variables in
 * `env` are added to this process's. Jest cannot interrupt the wait, so a child that outlasts
 * `timeout` is killed, and its `status` is then the name of the signal.
 */
function runNodeSync(args, { env, cwd = ROOT, timeout = BUILD_TIMEOUT } = {}) {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout,
    killSignal: 'SIGKILL',
  });
  return { status: status ?? signal, stdout, stderr };
}

const VALUE_LINE = /\nVALUE (.*)\n/;

/**
 * Calls `scenario(require(tools), data)` in a new process, where drivers read their variables afresh
 * and a crash, a hang or an exit can be seen. The function is sent as text, so it can use only its
 * arguments. Returns how the process ended, what it printed, and the scenario's `value`.
 */
function runScenario(scenario, { tools = 'safe-sycl', data, env, cwd } = {}) {
  const script = `Promise.resolve((${scenario})(require('${tools}'), ${JSON.stringify(data)}))
    .then((value) => value === undefined || console.log('\\nVALUE ' + JSON.stringify(value)))`;
  const ending = runNodeSync(['--expose-gc', '-e', script], { env, cwd, timeout: 300_000 });
  const json = VALUE_LINE.exec(ending.stdout)?.[1];
  const stdout = ending.stdout.replace(VALUE_LINE, '');
  return { ...ending, stdout, value: json && JSON.parse(json) };
}

/** Like `runScenario`, but throws if the process fails, and returns only `value` and `stdout`. */
function inChild(scenario, options) {
  const { status, stderr, ...output } = runScenario(scenario, options);
  if (status !== 0) throw new Error(`The child ended with ${status}:\n${stderr}`);
  return output;
}

module.exports = { BUILD_TIMEOUT, ROOT, inChild, runNodeSync, runScenario };
