'use strict';

// Usage: node ten-times-csv.js FILE LARGE
// Totals a CSV file, and one that has its rows ten times. It has a process of its own, so that it
// cannot reuse memory that other work has freed.

const assert = require('node:assert');
const { race } = require('../measure');
const { watchMemory } = require('../memory');
const { totalUsage } = require('../queries/usage-file');

async function main(files) {
  const calls = files.map((file) => () => totalUsage(file, 'meter'));
  // Compiling the code that runs for each block takes V8 some megabytes, once, so that comes first.
  for (let turn = 0; turn < 30; turn++) await calls[0]();
  const taken = await watchMemory();
  const [peaks, cents] = [[], []];
  for (const [i, call] of calls.entries()) {
    for (let turn = 0; turn < 3; turn++) cents[i] = [...(await call()).total.unscaled];
    peaks.push(taken());
  }
  assert.deepStrictEqual(
    cents[1],
    cents[0].map((total) => 10n * total),
  );
  const times = await race({ ours: calls[1], 'a tenth': calls[0] }, 11);
  console.log(JSON.stringify({ times, moreMemory: peaks[1] - peaks[0] }));
}

main(process.argv.slice(2));
