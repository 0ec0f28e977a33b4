'use strict';

// Totals delay times distance over 200,000 flights, by time of day: first in the columns' own 16 bits,
// where a product does not fit, and then in 32. The data is from the U.S. Bureau of Transportation
// Statistics, as published in the vega-datasets package.

const { readFileSync } = require('node:fs');
const path = require('node:path');
const { tableFromIPC } = require('apache-arrow');
const { count, from, OverflowError } = require('safe-sycl');

// The package exports no path to its data.
const FILE = path.join(__dirname, '../node_modules/vega-datasets/data/flights-200k.arrow');

function lateFlightsByHour(flights, type) {
  return from(flights)
    .filter((r) => r.delay.gt(0))
    .groupBy((r) => ({ hour: r.time.cast('u8', { rounding: 'floor' }).div(4).mul(4) }))
    .aggregate((r) => ({
      flights: count(),
      meanDelay: r.delay.mean({ scale: 2, rounding: 'half_to_even' }),
      minuteMiles: r.delay.cast(type).mul(r.distance.cast(type)).sum(),
    }));
}

function printRow(cells) {
  console.log(cells.map((cell) => String(cell).padStart(13)).join(''));
}

async function main() {
  const table = tableFromIPC(readFileSync(FILE));
  const flights = Object.fromEntries(
    ['delay', 'distance', 'time'].map((name) => [name, table.getChild(name).toArray()]),
  );
  console.log(`Loaded ${table.numRows} flights: delay in minutes and distance in miles, as i16`);

  console.log('\nLate flights by time of day, with delay * distance in 16 bits');
  try {
    await lateFlightsByHour(flights, 'i16');
  } catch (error) {
    if (!(error instanceof OverflowError)) throw error;
    const [delay, distance] = error.operands;
    console.log(`  ${error}`);
    console.log(`  Row ${error.index}, for ${error.output}: delay ${delay}, distance ${distance}`);
  }

  console.log('\nThe same in 32 bits');
  const start = performance.now();
  const totals = await lateFlightsByHour(flights, 'i32');
  const milliseconds = performance.now() - start;
  printRow(Object.keys(totals));
  totals.hour.forEach((_, row) => printRow(Object.values(totals).map((column) => column.at(row))));
  console.log(`\nFiltered, grouped and totalled in ${milliseconds.toFixed(1)} ms`);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
