'use strict';

// Runs the random formulas on any device, without Jest.
//
//     FORMULA_RUNS=20 FORMULA_SEED=other node test/formulas/run.js [selector] [--filter regex]

const { parseArgs } = require('node:util');
const { Queue } = require('safe-sycl');
const properties = require('./properties');

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { filter: { type: 'string', default: '' } },
  });
  const chosen = properties.filter(({ name }) => new RegExp(values.filter).test(name));
  if (chosen.length === 0) throw new Error(`No property matches ${values.filter}.`);

  const queue = new Queue(positionals[0] ?? 'cpu');
  console.log(`Device: ${queue.device.name} (${queue.device.id})`);
  let failures = 0;
  for (const { name, run } of chosen) {
    await run(queue).catch((error) => {
      failures++;
      console.log(`FAIL ${name}\n${error.message}\n`);
    });
  }
  queue.dispose();
  console.log(`${chosen.length - failures} passed, ${failures} failed`);
  return failures === 0;
}

// Set first, so that a formula that never settles cannot end the process as a success.
process.exitCode = 1;
main().then(
  (passed) => (process.exitCode = passed ? 0 : 1),
  (error) => console.error(error.message),
);
