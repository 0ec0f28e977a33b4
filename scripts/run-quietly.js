'use strict';

// For the steps that come before lib/ is compiled, and so cannot use lib/tools/toolchain/run.ts.

const { spawnSync } = require('node:child_process');

/** Runs a program to its end. If it fails, shows all that it printed, and throws. */
function runQuietly(name, program, args, options) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    ...options,
  });
  if (status === 0) return;
  process.stderr.write(`${stdout ?? ''}${stderr ?? ''}`);
  throw new Error(`${name} failed${error ? `: ${error.message}` : ''}`);
}

module.exports = { runQuietly };
