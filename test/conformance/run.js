'use strict';

// Runs the cases on any device, with nothing but Node and the package.

const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { runCases } = require('./runner');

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

function choose() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { filter: { type: 'string', default: '' }, shard: { type: 'string', default: '1/1' } },
  });
  if (positionals.length > 1) throw new Error(USAGE);
  const filter = new RegExp(values.filter);
  const matching = allCases().filter(({ name }) => filter.test(name));
  if (matching.length === 0) throw new Error(`No case matches ${filter}.`);
  return {
    selector: positionals[0],
    cases: shardOf(matching, values.shard),
    explain: (error) => `  ${String(error.message).replace(/\s+/g, ' ').slice(0, 500)}`,
  };
}

void runCases(choose);
