'use strict';

// Multiplies delay by distance for 200,000 flights: first in the columns' own 16 bits, where the
// products do not fit, and then in 32. The data is from the U.S. Bureau of Transportation
// Statistics, as published in the vega-datasets package.

const { readFileSync } = require('node:fs');
const path = require('node:path');
const { tableFromIPC } = require('apache-arrow');
const { cast, defaultQueue, mul, OverflowError, UnderflowError } = require('safe-sycl');
const { dot } = require('safe-sycl/arrow');

// The package exports no path to its data.
const FILE = path.join(__dirname, '../node_modules/vega-datasets/data/flights-200k.arrow');

async function main() {
  const { name, type, id } = defaultQueue().device;
  console.log(`Device: ${name} (${type}, ${id})`);

  const flights = tableFromIPC(readFileSync(FILE));
  const columns = [flights.getChild('delay'), flights.getChild('distance')];
  const [delay, distance] = columns.map((column) => column.toArray());
  console.log(`Loaded ${flights.numRows} flights: delay in minutes and distance in miles, as i16`);

  console.log('\ndelay * distance in 16 bits');
  try {
    await mul(delay, distance);
  } catch (error) {
    if (!(error instanceof OverflowError || error instanceof UnderflowError)) throw error;
    console.log(`  ${error}`);
    console.log(`  Row ${error.index}: delay ${error.operands[0]}, distance ${error.operands[1]}`);
  }

  console.log('\ndelay * distance in 32 bits');
  const wide = [await cast(delay, 'i32'), await cast(distance, 'i32')];
  // The device compiles a kernel at its first use, so the second call is the one that is timed.
  await mul(...wide);
  const start = performance.now();
  const products = await mul(...wide);
  const milliseconds = performance.now() - start;
  console.log(`  ${products.length} products: ${products.subarray(0, 5).join(', ')}, ...`);
  console.log(`  Time: ${milliseconds.toFixed(2)} ms (a warm call, its kernel already compiled)`);

  console.log('\ndot(delay, distance), straight from the Arrow table');
  console.log(`  Exact total: ${await dot(...columns)}`);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
