'use strict';

// Runs the random formulas on any device, without Jest.
//
//     FORMULA_RUNS=20 FORMULA_SEED=other node test/formulas/run.js [selector] [--filter regex]
//
// They are interpreted. With --compiled, each runs again once an NVIDIA card has compiled it.

const { parseArgs } = require('node:util');
const { runCases } = require('../conformance/runner');
const properties = require('./properties');

function choose() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { filter: { type: 'string', default: '' }, compiled: { type: 'boolean' } },
  });
  const { filter, compiled = false } = values;
  const cases = properties
    .filter(({ name }) => new RegExp(filter).test(name))
    .map(({ name, run }) => ({ name, run: (queue) => run(queue, compiled) }));
  if (cases.length === 0) throw new Error(`No property matches ${filter}.`);
  return {
    selector: positionals[0] ?? 'cpu',
    options: { compileFormulas: compiled },
    cases,
    explain: (error) => `${error.message}\n`,
  };
}

void runCases(choose);
