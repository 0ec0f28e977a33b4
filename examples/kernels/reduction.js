'use strict';

// Usage: node examples/kernels/reduction.js        (SAFE_SYCL_DEVICE chooses the device)

const assert = require('node:assert/strict');
const { Queue, sum } = require('safe-sycl');
const { loadPack } = require('../../scripts/build-packs');

const GROUP = 64;

async function main() {
  // In a project of your own: run `safe-sycl build reduction.cpp --out reduction`, and require that.
  const { by_shuffles, by_local_memory } = await loadPack('reduction');
  const queue = new Queue();

  const numbers = BigUint64Array.from({ length: 100_003 }, (_, i) => 2n ** 64n - BigInt(i + 1));
  const values = await queue.upload(numbers);
  const options = { range: Math.ceil(values.length / GROUP) * GROUP, localRange: GROUP };

  const shuffles = (await queue.capabilities()).features.includes('warp_shuffle');
  // A device may give each kernel its own sub-group width, so there is room for any.
  const subtotals = queue.alloc('u128', shuffles ? options.range : options.range / GROUP);
  if (shuffles) await queue.launch(by_shuffles, { values, subtotals }, options);
  else await queue.launch(by_local_memory, { values, subtotals, tree: GROUP }, options);

  const total = await sum(subtotals);
  assert.equal(
    total,
    numbers.reduce((a, b) => a + b),
  );
  const way = shuffles ? 'shuffles' : 'local memory';
  console.log(`${total}, by ${way} on ${queue.device.name}, agrees with BigInt`);
  queue.dispose();
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
