'use strict';

// Runs the cases on any device, with nothing but Node and the package.

const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { Queue } = require('safe-sycl');

const USAGE = 'Usage: node test/conformance/run.js [selector] [--filter regex] [--shard i/n]';

function allCases() {
  const folder = path.join(__dirname, 'cases');
  const files = fs.readdirSync(folder).filter((file) => file.endsWith('.js'));
  return files.sort().flatMap((file) => require(path.join(folder, file)));
}

/** Cases whose names agree up to the colon use the same kernels, so they stay together. */
function shardOf(cases, shard) {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count)) throw new Error(`A shard is 1/n to n/n.\n${USAGE}`);
  const groupOf = ({ name }) => name.split(':')[0];
  const groups = [...new Set(cases.map(groupOf))];
  return cases.filter((one) => groups.indexOf(groupOf(one)) % count === index - 1);
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { filter: { type: 'string', default: '' }, shard: { type: 'string', default: '1/1' } },
  });
  if (positionals.length > 1) throw new Error(USAGE);
  const filter = new RegExp(values.filter);
  const matching = allCases().filter(({ name }) => filter.test(name));
  if (matching.length === 0) throw new Error(`No case matches ${filter}.`);
  const cases = shardOf(matching, values.shard);

  const queue = new Queue(positionals[0]);
  console.log(`Device: ${queue.device.name} (${queue.device.id})`);
  let failures = 0;
  for (const { name, run } of cases) {
    try {
      await run(queue);
    } catch (error) {
      failures++;
      console.log(`FAIL ${name}\n  ${String(error.message).replace(/\s+/g, ' ').slice(0, 500)}`);
    }
  }
  queue.dispose();
  console.log(`${cases.length - failures} passed, ${failures} failed`);
  return failures === 0;
}

// Set first, so that a case that never settles cannot end the process as a success.
process.exitCode = 1;
main().then(
  (passed) => (process.exitCode = passed ? 0 : 1),
  (error) => console.error(error.message),
);
