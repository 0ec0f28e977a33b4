'use strict';

const fs = require('node:fs');
const { Sandbox } = require('./sandbox');

// Logs its arguments, and fails to configure when asked for -DBROKEN.
const FAKE_CMAKE = `#!/bin/sh
echo "$*" >> "$HOME/cmake-calls"
case "$*" in
  *-DBROKEN=*) exit 1 ;;
  --build*) echo 'ninja: no work to do.' ;;
esac
`;

let box;
let compilerRoot;
beforeEach(() => {
  box = new Sandbox();
  compilerRoot = box.addOneapi('oneapi');
  box.write('bin/cmake', FAKE_CMAKE);
  box.write('bin/ninja');
});
afterEach(() => box.remove());

function build(options) {
  const all = JSON.stringify({ buildDir: box.path('tree'), ...options });
  return box.run(`buildNative(${all})`, { ONEAPI_ROOT: box.path('oneapi') });
}

function configurations() {
  return box.cmakeCalls().filter((call) => call.includes('-G Ninja'));
}

test('it configures for icpx with local headers, then builds the target', async () => {
  expect((await build({ target: 'addon', defines: { EXTRA: 'on' } })).error).toBeUndefined();
  const [configuration] = configurations();
  expect(configuration).toContain(`-DCMAKE_CXX_COMPILER=${compilerRoot}/bin/icpx`);
  expect(configuration).toContain('-DCMAKE_BUILD_TYPE=Release');
  expect(configuration).toContain(`-DSAFE_SYCL_NODE=${process.execPath}`);
  expect(configuration).toContain('-DEXTRA=on');
  expect(configuration).toContain('node-api-headers');
  expect(box.cmakeCalls().at(-1)).toBe(`--build ${box.path('tree')} --target addon`);
});

test('it is silent with nothing to do, and configures again when a setting changes', async () => {
  await build();
  expect(await build()).toEqual({ stderr: '' });
  expect(configurations()).toHaveLength(1);
  await build({ defines: { EXTRA: 'on' } });
  expect(configurations()).toHaveLength(2);
});

test('concurrent builds configure the tree once', async () => {
  const outcomes = await Promise.all([build(), build()]);
  expect(outcomes.map(({ error }) => error)).toEqual([undefined, undefined]);
  expect(configurations()).toHaveLength(1);
});

test('a failed configuration is not taken for a finished one', async () => {
  const broken = { defines: { BROKEN: 'yes' } };
  expect((await build(broken)).error).toContain('cmake-js exited with status 1');
  expect((await build(broken)).error).toContain('cmake-js exited with status 1');
  expect(box.cmakeCalls()).toEqual(configurations());
});

test('a missing build tool is named', async () => {
  fs.rmSync(box.path('bin/ninja'));
  expect((await build()).error).toContain('needs ninja, which is not on PATH');
});
