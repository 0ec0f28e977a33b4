'use strict';

// Usage: node first-zone.js ZONE...
// Prints the milliseconds of the first formula that uses those zones, and its longest stall.

const { timesIn } = require('../queries/months');

async function main(zones) {
  const { countByMonth, verify } = timesIn(zones);
  // What any first formula costs has a row of its own, so one that needs no Intl goes first.
  await timesIn(['UTC']).countByMonth();
  const began = performance.now();
  let [last, stall] = [began, 0];
  const turn = () =>
    ([stall, last] = [Math.max(stall, performance.now() - last), performance.now()]);
  const timer = setInterval(turn, 1);
  const result = await countByMonth().finally(() => clearInterval(timer));
  turn();
  verify(result);
  console.log(JSON.stringify({ ms: last - began, stall }));
}

main(process.argv.slice(2));
