'use strict';

// Usage: node test/platforms/host-conformance.js
// Runs what a build with the host device alone can, without Jest: the smoke test, the random
// formulas, and the conformance cases but for those of packs.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { availableParallelism } = require('node:os');

const SHARDS = Math.min(availableParallelism(), 8);

/** The arguments for Node. */
const RUNS = [
  [require.resolve('./smoke.js')],
  [require.resolve('../formulas/run.js'), 'host:0'],
  ...Array.from({ length: SHARDS }, (_, i) => [
    require.resolve('../conformance/run.js'),
    ...['host:0', '--filter', '^(?!kernels of )', '--shard', `${i + 1}/${SHARDS}`],
  ]),
];

/** `node` is the command that starts Node. Resolves to whether everything passed. */
async function hostConforms([program, ...prefix] = [process.execPath], variables = {}) {
  const options = { env: { ...process.env, ...variables }, stdio: 'inherit' };
  const endings = await Promise.all(
    RUNS.map((args) => once(spawn(program, [...prefix, ...args], options), 'close')),
  );
  return endings.every(([status]) => status === 0);
}

if (require.main === module) hostConforms().then((passed) => (process.exitCode = passed ? 0 : 1));

module.exports = { hostConforms };
