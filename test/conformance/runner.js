'use strict';

// What the scripts that run cases without Jest share.

const { Queue } = require('safe-sycl');

async function allPass({ selector, options, cases, explain }) {
  const queue = new Queue(selector, options);
  console.log(`Device: ${queue.device.name} (${queue.device.id})`);
  let failures = 0;
  for (const { name, run } of cases) {
    try {
      await run(queue);
    } catch (error) {
      failures++;
      console.log(`FAIL ${name}\n${explain(error)}`);
    }
  }
  queue.dispose();
  console.log(`${cases.length - failures} passed, ${failures} failed`);
  return failures === 0;
}

/**
 * Runs cases in turn on one device, and sets the exit code. `choose` reads the command line and gives
 * the queue's `selector` and `options`, the `cases`, and `explain`, which words a case's error.
 */
async function runCases(choose) {
  // Set first, so that a case that never settles cannot end the process as a success.
  process.exitCode = 1;
  try {
    if (await allPass(choose())) process.exitCode = 0;
  } catch (error) {
    console.error(error.message);
  }
}

module.exports = { runCases };
