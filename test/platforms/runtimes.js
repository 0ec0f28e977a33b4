'use strict';

// Usage: node test/platforms/runtimes.js
// Runs smoke.js with the present build on each JavaScript runtime, on Linux x64.

const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { fromConda, fromNpm } = require('./fetch');

const node = (spec) => () => path.join(fromConda(spec), 'bin/node');

const RUNTIMES = [
  { name: 'Node', find: () => process.execPath },
  { name: 'Node, copying', find: () => process.execPath, env: { SAFE_SYCL_COPY_BUFFERS: '1' } },
  { name: 'Node 22', find: node('nodejs=22') },
  { name: 'Node 24', find: node('nodejs=24') },
  { name: 'The newest Node', find: node('nodejs') },
  { name: 'Bun', find: () => path.join(fromNpm('@oven/bun-linux-x64', '1.5.0'), 'bin/bun') },
  {
    name: 'Deno',
    find: () => path.join(fromNpm('@deno/linux-x64-glibc', '2.9.6'), 'deno'),
    args: ['run', '--allow-ffi', '--allow-read', '--allow-env', '--allow-sys', '--no-lock'],
    env: { DENO_NO_UPDATE_CHECK: '1' },
  },
];

function passes({ name, find, args = [], env }) {
  const program = find();
  const options = {
    // DO_NOT_TRACK keeps Bun from sending a report if it crashes.
    env: { ...process.env, DO_NOT_TRACK: '1', ...env },
    encoding: 'utf8',
    timeout: 120_000,
    killSignal: 'SIGKILL',
  };
  const version = /\d+\.\d+\.\d+/.exec(spawnSync(program, ['--version'], options).stdout);
  const smoke = path.join(__dirname, 'smoke.js');
  const { status, signal, error, stdout, stderr } = spawnSync(program, [...args, smoke], options);
  const passed = status === 0 && /^\d+ checks passed$/m.test(stdout);
  console.log(`${passed ? 'ok  ' : 'FAIL'} ${name} (${version})`);
  if (!passed) console.log(`It ended with ${error ?? signal ?? status}.\n${stdout}${stderr}`);
  return passed;
}

const failures = RUNTIMES.filter((runtime) => !passes(runtime)).length;
console.log(`${RUNTIMES.length - failures} passed, ${failures} failed`);
process.exitCode = failures === 0 ? 0 : 1;
