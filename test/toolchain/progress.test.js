'use strict';

// What a build shows: a few lines of progress, and the tools' own output only if they fail.

const fs = require('node:fs');
const path = require('node:path');
const { ROOT, runNodeSync } = require('../node');
const { Sandbox, until } = require('./sandbox');

const COMPILING = 'safe-sycl: compiling the native code, which takes some minutes the first time\n';

let box;
beforeEach(() => (box = new Sandbox()));
afterEach(() => box.remove());

/** Starts a build whose CMake chatters as it configures, and runs the shell's `script` to build. */
function startBuild(script, before = '0') {
  box.addOneapi('oneapi');
  box.write('bin/ninja');
  box.write(
    'bin/cmake',
    `#!/bin/sh\n[ "$1" = --build ] || { echo -- Configuring; exit; }\n${script}`,
  );
  const options = JSON.stringify({ buildDir: box.path('tree') });
  return box.start(`${before}, buildNative(${options})`, { ONEAPI_ROOT: box.path('oneapi') });
}

test.each([
  ['Ninja', '[1/2] Building CXX object a.o'],
  ['Make', '[ 50%] Building CXX object a.o'],
  ["the kernels' builder", 'safe-sycl: compiling lean.cpp'],
])('the work of %s is shown as one line', async (_, line) => {
  const { outcome } = startBuild(`echo '${line}'; echo '${line}'; echo 'a.cpp:1: note' >&2`);
  expect(await outcome).toEqual({ stderr: COMPILING });
});

test('a warning that a device will lack kernels is shown', async () => {
  const warning = 'safe-sycl: warning: this compiler cannot build for NVIDIA GPUs';
  expect(await startBuild(`echo '${warning}' >&2`).outcome).toEqual({ stderr: `${warning}\n` });
});

test('a failed build shows both of its streams', async () => {
  const script = "echo '[1/2] Building a.o'; printf 'a.cpp:1: error: no' >&2; exit 2";
  const { error, stderr } = await startBuild(script).outcome;
  expect(error).toBe('cmake exited with status 2');
  expect(stderr).toContain('[1/2] Building a.o\n');
  expect(stderr).toContain('a.cpp:1: error: no\n');
});

test('a long build says each minute that it goes on', async () => {
  const hurry = '((every) => (setInterval = (call, ms) => every(call, ms / 3000)))(setInterval)';
  const wait = 'while [ -d "$HOME" ] && [ ! -e "$HOME/release" ]; do /bin/sleep 0.01; done';
  const job = startBuild(wait, hurry);
  await until(() => job.stderr.includes('after 2 min'));
  box.write('release');
  expect((await job.outcome).stderr).toMatch(
    /^safe-sycl: still compiling, after 1 min\nsafe-sycl: still compiling, after 2 min\n/,
  );
});

test('setup shows its progress and its result, and nothing of the package manager', () => {
  box.addManager('micromamba');
  const env = { PATH: box.path('bin'), HOME: box.home, SAFE_SYCL_CACHE: box.path('cache') };
  const { status, stdout, stderr } = runNodeSync(['bin/safe-sycl.js', 'setup'], {
    env: { ...env, SAFE_SYCL_TOOLCHAIN: 'conda' },
  });
  expect(stderr).toMatch(/^safe-sycl: installing .*\nsafe-sycl: the SYCL runtime is ready.*\n$/);
  expect(stdout).toMatch(/^SYCL runtime: .*\nReady\. .*\n$/);
  expect(status).toBe(0);
});

test.each([
  [0, ''],
  [1, 'added 400 packages\nnpm warn deprecated\nsafe-sycl: npm ci failed\n'],
])('in a fresh clone, an npm that exits with %i shows %j', (status, shown) => {
  for (const file of ['scripts/build.js', 'scripts/run-quietly.js']) {
    box.write(file, fs.readFileSync(path.join(ROOT, file)));
  }
  box.write('scripts/join.js', 'exports.joinEntries = () => {};');
  box.write('node_modules/typescript/bin/tsc');
  box.write('dist/tools/toolchain/native-build.js', 'exports.buildNative = () => {};');
  const chatter = 'echo added 400 packages; echo npm warn deprecated >&2';
  box.write('bin/npm', `#!/bin/sh\n${chatter}; exit ${status}`);
  expect(runNodeSync([box.path('scripts/build.js')], { env: { PATH: box.path('bin') } })).toEqual({
    status,
    stdout: '',
    stderr: `safe-sycl: installing npm dependencies\n${shown}`,
  });
});
