'use strict';

// Usage: node first-formula.js DEVICE QUERY
// Prints the milliseconds from the start of Node to the query's answer.

// NVIDIA's and Intel's drivers read these when they start, and then compile every kernel afresh.
process.env.CUDA_CACHE_DISABLE = '1';
process.env.NEO_CACHE_PERSISTENT = '0';

const safe = require('safe-sycl');
const { assertOurs } = require('../queries/answer');
const { day, lineItems, withDecimals } = require('../queries/tables');
const queries = require('../queries/tpch');

async function main(device, query) {
  const items = lineItems(2 ** 14);
  const table = await safe.from(withDecimals(items)).upload(new safe.Queue(device));
  const result = await query.formula({ ...safe, from: () => table }, undefined, day);
  const elapsed = performance.now();
  assertOurs(result, query.answer(items));
  console.log(elapsed);
}

main(process.argv[2], queries[process.argv[3]]);
