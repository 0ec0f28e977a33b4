'use strict';

// Usage: node ten-times.js DEVICE ROWS
// Runs Q1 on so many rows and on ten times as many. It has a process of its own, so that it
// cannot reuse memory that other work has freed.

const safe = require('safe-sycl');
const { bytesOf } = require('../data');
const { race } = require('../measure');
const { watchMemory } = require('../memory');
const { assertOurs } = require('../queries/answer');
const { day, lineItems, mapColumns, withDecimals } = require('../queries/tables');
const { Q1 } = require('../queries/tpch');

async function main(device, rows) {
  const queue = new safe.Queue(device);
  const items = lineItems(rows);
  const many = mapColumns(items, (array) => {
    const copies = new array.constructor(10 * rows);
    bytesOf(copies).fill(bytesOf(array));
    return copies;
  });
  const answers = [Q1.answer(items), Q1.answer(items, 10n)];
  // Both tables lie in one allocation, so that neither has the better pages.
  const tables = [mapColumns(many, (array) => array.subarray(0, rows)), many];
  const calls = tables.map((table) => {
    const columns = withDecimals(table);
    return () => Q1.formula(safe, columns, day, { queue });
  });

  const taken = await watchMemory();
  const peaks = [];
  for (const [i, call] of calls.entries()) {
    for (let turn = 0; turn < 3; turn++) assertOurs(await call(), answers[i]);
    peaks.push(taken());
  }
  const times = await race({ ours: calls[1], 'a tenth': calls[0] }, 11);
  console.log(JSON.stringify({ times, moreMemory: peaks[1] - peaks[0] }));
}

main(process.argv[2], Number(process.argv[3]));
