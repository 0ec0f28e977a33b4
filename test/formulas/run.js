'use strict';

// Runs the random formulas on any device, without Jest.
//
//     FORMULA_RUNS=20 FORMULA_SEED=other node test/formulas/run.js [selector] [--filter regex]

const { parseArgs } = require('node:util');
const { runCases } = require('../conformance/runner');
const properties = require('./properties');

function choose() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { filter: { type: 'string', default: '' } },
  });
  const cases = properties.filter(({ name }) => new RegExp(values.filter).test(name));
  if (cases.length === 0) throw new Error(`No property matches ${values.filter}.`);
  return { selector: positionals[0] ?? 'cpu', cases, explain: (error) => `${error.message}\n` };
}

void runCases(choose);
