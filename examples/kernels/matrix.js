'use strict';

// Usage: node examples/kernels/matrix.js        (SAFE_SYCL_DEVICE chooses the device)

const assert = require('node:assert/strict');
const { OverflowError, Queue } = require('safe-sycl');
const { loadPack } = require('../../scripts/build-packs');

const SIDE = 16;
const [rows, inner, columns] = [70, 45, 53];

const padded = (count) => Math.ceil(count / SIDE) * SIDE;

function exactProduct(a, b) {
  return Array.from({ length: rows * columns }, (_, i) => {
    const [row, column] = [Math.floor(i / columns), i % columns];
    let total = 0n;
    for (let k = 0; k < inner; k++) {
      total += BigInt(a[row * inner + k]) * BigInt(b[k * columns + column]);
    }
    return total;
  });
}

async function main() {
  // In a project of your own: run `safe-sycl build matrix.cpp --out matrix`, and require that.
  const { multiply } = await loadPack('matrix');
  const queue = new Queue();

  const a = Int32Array.from({ length: rows * inner }, (_, i) => Math.imul(i, 0x9e3779b1) >> 4);
  const b = Int32Array.from({ length: inner * columns }, (_, i) => Math.imul(i, 0x85ebca6b) >> 4);
  const c = new BigInt64Array(rows * columns);
  // A local array is given as its length.
  const args = { a, b, c, tile_a: SIDE * SIDE, tile_b: SIDE * SIDE, rows, inner, columns };
  const options = { range: [padded(rows), padded(columns)], localRange: [SIDE, SIDE] };

  await queue.launch(multiply, args, options);
  assert.deepEqual([...c], exactProduct(a, b));
  console.log(`A ${rows} x ${columns} product on ${queue.device.name} agrees with BigInt`);

  // Every product in row 20 and column 30 is now 2^62, and two of those do not fit an i64.
  for (let k = 0; k < inner; k++) a[20 * inner + k] = b[k * columns + 30] = -(2 ** 31);
  const error = await queue.launch(multiply, args, options).catch((reason) => reason);
  assert.ok(error instanceof OverflowError);
  const row = Math.floor(error.index / padded(columns));
  assert.deepEqual([row, error.workItem], [20, 30]);
  console.log(`Row ${row}: ${error.message}`);
  queue.dispose();
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
