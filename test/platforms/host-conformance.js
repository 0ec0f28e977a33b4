'use strict';

// Usage: node test/platforms/host-conformance.js
// Runs the conformance cases that a build with the host device alone can: all but those of packs.

const { spawnSync } = require('node:child_process');

const RUNNER = require.resolve('../conformance/run.js');

/** The arguments for Node. */
const HOST_CONFORMANCE = [RUNNER, 'host:0', '--filter', '^(?!kernels of )'];

if (require.main === module) {
  const { status } = spawnSync(process.execPath, HOST_CONFORMANCE, { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}

module.exports = { HOST_CONFORMANCE };
