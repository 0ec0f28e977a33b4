'use strict';

// Usage: node test/platforms/host-conformance.js
// Runs what a build with the host device alone can, without Jest: the smoke test, the random
// formulas, and the conformance cases but for those of packs.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { availableParallelism } = require('node:os');

const SHARDS = Math.min(availableParallelism(), 8);

/**
 * Each run has the arguments for Node, and may have variables. Two of the tests' own models are wrong
 * under Bun: its `Math.acosh` and `Math.pow` are inexact, and it numbers the lines of generated
 * formulas differently.
 */
function runsFor(isBun) {
  const wanted = `^(?!kernels of ${isBun ? '|acosh |pow ' : ''})`;
  const cases = (filter) => [
    require.resolve('../conformance/run.js'),
    'host:0',
    '--filter',
    filter,
  ];
  if (isBun) console.error('Skipped: acosh, pow and the random formulas, whose models need Node.');
  return [
    { args: [require.resolve('./smoke.js')] },
    { args: ['--expose-gc', require.resolve('./buffers.js')] },
    ...(isBun ? [] : [{ args: [require.resolve('../formulas/run.js'), 'host:0'] }]),
    ...Array.from({ length: SHARDS }, (_, i) => ({
      args: [...cases(wanted), '--shard', `${i + 1}/${SHARDS}`],
    })),
    // Without vector instructions, `fma` and the roundings are calls to a math library.
    { args: cases(`${wanted}\\S+ f(32|64):`), env: { SAFE_SYCL_VECTORS: 'baseline' } },
  ];
}

/** `command` starts Node, or else Bun. Resolves to whether everything passed. */
async function hostConforms({ command = [process.execPath], variables, isBun } = {}) {
  const [program, ...prefix] = command;
  const start = ({ args, env }) =>
    spawn(program, [...prefix, ...args], {
      env: { ...process.env, ...variables, ...env },
      stdio: 'inherit',
    });
  const endings = await Promise.all(runsFor(isBun).map((run) => once(start(run), 'close')));
  return endings.every(([status]) => status === 0);
}

if (require.main === module) hostConforms().then((passed) => (process.exitCode = passed ? 0 : 1));

module.exports = { hostConforms };
