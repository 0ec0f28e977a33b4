'use strict';

// Totals 10,000 reports of flights that struck wildlife, from a CSV file. The energy of a strike grows
// with the square of the speed. That is first computed in 16 bits, where it does not fit, and then in 32.
// The data is from the FAA Wildlife Strike Database, as published in the vega-datasets package.

const path = require('node:path');
const { count, decimal, fromCsv, nullable, OverflowError, toRows } = require('safe-sycl');

// The package exports no path to its data.
const FILE = path.join(__dirname, '../node_modules/vega-datasets/data/birdstrikes.csv');

const strikes = fromCsv(FILE, {
  'Flight Date': 'date',
  'Phase of flight': 'string',
  'Cost Total $': decimal(12, 2),
  'Speed IAS in knots': nullable('u16'),
});

function costlyStrikesByPhase(type) {
  return strikes
    .filter((r) => r['Cost Total $'].gt(0))
    .groupBy((r) => ({ phase: r['Phase of flight'] }))
    .aggregate((r) => {
      const speed = r['Speed IAS in knots'].cast(type);
      return {
        strikes: count(),
        latest: r['Flight Date'].max(),
        cost: r['Cost Total $'].sum(),
        meanSpeedSquared: speed.mul(speed).mean({ scale: 1, rounding: 'half_to_even' }),
      };
    });
}

async function main() {
  console.log('Strikes that cost money, by phase of flight, with speed * speed in 16 bits');
  try {
    await costlyStrikesByPhase('u16');
  } catch (error) {
    if (!(error instanceof OverflowError)) throw error;
    console.log(`  ${error}`);
    console.log(`  Line ${error.lineNumber} of the file has a speed of ${error.operands[0]} knots`);
  }

  console.log('\nThe same in 32 bits');
  const start = performance.now();
  const totals = toRows(await costlyStrikesByPhase('u32'));
  const milliseconds = performance.now() - start;
  console.table(totals);
  console.log(`Read, filtered, grouped and totalled in ${milliseconds.toFixed(1)} ms`);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
