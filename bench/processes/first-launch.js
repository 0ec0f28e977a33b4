'use strict';

// Usage: node first-launch.js PACK
// Prints the milliseconds that it takes to open a host queue, load the pack and launch a kernel.

const assert = require('node:assert');
const { Queue } = require('safe-sycl');

async function main(pack) {
  const [a, result] = [new BigUint64Array(2000).fill(2n), new BigUint64Array(2000)];
  const start = process.hrtime.bigint();
  await new Queue('cpu').launch(require(pack).stream_u64, { a, b: a, result }, { range: a.length });
  const elapsed = Number(process.hrtime.bigint() - start) / 1e6;
  assert.ok(result.every((sum) => sum === 4n));
  console.log(elapsed);
}

main(process.argv[2]);
