'use strict';

// Usage: node stream.js [DEVICE]
// Totals Q1 over a stream of 100 million rows. Every batch is new memory, so keeping any would show.
// With no device it only takes the batches and drops them, with a turn of the event loop for each.

const { setImmediate } = require('node:timers/promises');
const { Queue } = require('safe-sycl');
const api = require('safe-sycl/arrow');
const { watchMemory } = require('../memory');
const { arrowColumns, assertArrow, batchesOf } = require('../queries/arrow');
const { lineItems } = require('../queries/tables');
const { Q1 } = require('../queries/tpch');

const [ROWS, COPIES, BATCH_ROWS] = [1_000_000, 100, 50_000];

// Once the heap has 8 MB, V8 answers new buffers with full collections, which doubles the time of making
// the batches. This script alone is just at that size, so it holds more, as any real program does.
globalThis.ballast = Array.from({ length: 100_000 }, (_, i) => ({ i }));

async function main(device) {
  const items = lineItems(ROWS);
  const [columns, answer] = [arrowColumns(items), Q1.answer(items, BigInt(COPIES))];
  const bytes = Object.values(columns).reduce((sum, { data }) => sum + data.byteLength, 0);
  async function* stream() {
    for (let copy = 0; copy < COPIES; copy++) yield* batchesOf(columns, BATCH_ROWS);
  }

  const [taken, start] = [await watchMemory(), performance.now()];
  if (device) {
    assertArrow(await Q1.formula(api, stream(), String, { queue: new Queue(device) }), answer);
  } else {
    for await (const batch of stream()) await setImmediate(batch);
  }
  const memory = taken() - (bytes * BATCH_ROWS) / ROWS / 1e6;
  console.log(JSON.stringify({ time: performance.now() - start, memory }));
}

main(process.argv[2]);
