'use strict';

// Copied into the project, beside a pack. It launches that on 'cpu', and prints what came of it.

const { Queue } = require('safe-sycl');
const { accrue } = require('./pack');

const queue = new Queue('cpu');

function outcomeOf(balance) {
  const interest = new BigUint64Array(balance.length);
  return queue.launch(accrue, { balance, interest, rate: 125n }, { range: balance.length }).then(
    () => Array.from(interest, String),
    ({ name, code, index, message }) => ({ name, code, index, message }),
  );
}

Promise.all([
  outcomeOf(BigUint64Array.of(10_000n, 80n, 10n ** 15n)),
  outcomeOf(BigUint64Array.of(1n, 2n ** 63n, 1n)),
]).then(([fitting, overflowing]) =>
  console.log(JSON.stringify({ device: queue.device.id, fitting, overflowing })),
);
