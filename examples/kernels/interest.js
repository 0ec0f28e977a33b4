'use strict';

// Usage: node examples/kernels/interest.js        (SAFE_SYCL_DEVICE chooses the device)

const assert = require('node:assert/strict');
const { OverflowError, Queue } = require('safe-sycl');
const { loadPack } = require('../../scripts/build-packs');

async function main() {
  // In a project of your own: run `safe-sycl build interest.cpp --out interest`, and require that.
  const { accrue } = await loadPack('interest');
  const queue = new Queue();

  const balance = BigUint64Array.from({ length: 100_000 }, (_, i) => BigInt(i) ** 3n + 99n);
  const interest = new BigUint64Array(balance.length);
  const rate = 125n;
  await queue.launch(accrue, { balance, interest, rate }, { range: balance.length });
  assert.deepEqual(
    interest,
    balance.map((cents) => (cents * rate) / 10_000n),
  );
  console.log(`${balance.length} balances on ${queue.device.name} agree with BigInt`);

  balance[1234] = 2n ** 63n;
  const error = await queue
    .launch(accrue, { balance, interest, rate }, { range: balance.length })
    .catch((reason) => reason);
  assert.ok(error instanceof OverflowError);
  assert.equal(error.index, 1234);
  console.log(error.message);
  queue.dispose();
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
