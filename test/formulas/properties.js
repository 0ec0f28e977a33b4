'use strict';

// Random formulas over random tables, held to the model. FORMULA_RUNS multiplies the number of runs,
// and FORMULA_SEED gives other ones.

const assert = require('node:assert/strict');
const { compileFunction } = require('node:vm');
const fc = require('fast-check');
const safe = require('safe-sycl');
const forArrow = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { evaluate } = require('./model');
const { shown } = require('./model/types');
const { arrowInputOf, encodings, plainResultOf, suitsArrow } = require('./random/arrow');
const { columnsIn, inputOf } = require('./random/columns');
const { FILE, compareError, compareResult } = require('./random/compare');
const { Formulas } = require('./random/formulas');
const manyGroups = require('./random/many-groups');
const { rowsInputOf, spoiling } = require('./random/rows');
const { sourceOf, text } = require('./random/source');
const { TABLES, cuts, rowsOf } = require('./random/tables');

const { FORMULA_RUNS = '1', FORMULA_SEED = '' } = process.env;
const RUNS = {
  'a few rows': 600,
  'several tiles': 100,
  'everyday values': 40,
  'several threads': 5,
};
const NAMES = 'from column count decimal duration lit lookup rowIndex timestamp when'.split(' ');

/**
 * With `strings`, which are their encodings, the table is Arrow's. With `spoilt`, it is of row objects,
 * some with a bad value.
 */
async function check(queue, { formula, runs, cuts, skips, uploads, strings, spoilt }) {
  const goodRows = rowsOf(runs, formula);
  const { rows, table } = spoilt ? rowsInputOf(formula, goodRows, spoilt) : { rows: goodRows };
  const { failures, unfit, results } = evaluate(formula, rows, skips);
  const { source, lineOf } = sourceOf(formula);
  const call = compileFunction(source, ['table', 'options', ...NAMES], { filename: FILE });

  const reported = [];
  const options = { queue, ...(skips && { onError: (error) => reported.push(error) }) };
  const input =
    table ??
    (strings
      ? arrowInputOf(formula, rows, cuts, strings)
      : await inputOf(formula, rows, cuts, uploads ? queue : undefined));
  const api = strings ? forArrow : table ? { ...safe, from: () => table } : safe;
  const [outcome] = await Promise.allSettled([
    call(input, options, ...NAMES.map((name) => api[name])),
  ]);

  const fatal = (skips ? undefined : failures[0]) ?? unfit[0];
  if (!fatal && outcome.reason) throw outcome.reason;
  if (skips) {
    failures.forEach((failure, i) => compareError(reported[i], failure, formula, lineOf));
    assert.equal(reported[failures.length], undefined);
  }
  if (fatal) compareError(outcome.reason, fatal, formula, lineOf);
  else compareResult(plainResultOf(outcome.value, formula), formula, results);
}

function describeCase({ formula, runs, cuts, skips, uploads, strings, spoilt }) {
  const columns = columnsIn(formula);
  const lines = runs.map((run) => {
    const rows = rowsOf([run], formula);
    const values = columns.map((column) => {
      const pattern = [...new Set(rows)].map((row) => shown(column.type, row.read(column)));
      return `\n  ${column.name}: ${text(pattern)}`;
    });
    return `${rows.length} rows that repeat${values.join('')}`;
  });
  const manner = `${skips ? 'With' : 'Without'} onError, ${cuts ? `cut at ${text(cuts)}` : 'whole'}`;
  const place = strings ? `, in Arrow with ${text(strings)}` : uploads ? ', uploaded' : '';
  const objects = spoilt ? `, as row objects with ${text(spoilt)}` : '';
  return [sourceOf(formula).source, ...lines, manner + place + objects].join('\n');
}

function property(name, runs, { cases, check, describe }) {
  const settings = {
    seed: new Random(name + FORMULA_SEED).below(2 ** 31),
    numRuns: Math.ceil(runs * Number(FORMULA_RUNS)),
  };
  async function run(queue, compiled) {
    async function checkCase(one) {
      await check(queue, one);
      if (!compiled) return;
      await queue.compiled();
      await check(queue, one);
    }
    const { failed, counterexample, errorInstance, numRuns } = await fc.check(
      fc.asyncProperty(cases, checkCase),
      settings,
    );
    if (!failed) return;
    const cause =
      errorInstance.code === 'ERR_ASSERTION' ? errorInstance.message : errorInstance.stack;
    throw new Error(`Run ${numRuns}:\n${describe(counterexample[0])}\n${cause}`);
  }
  /** Runs so many cases, and heeds neither their results nor their errors. */
  async function submit(queue, numRuns) {
    for (const one of fc.sample(cases, { ...settings, numRuns }))
      await check(queue, one).catch(() => {});
  }
  return { name, run, submit };
}

function overTables(shape, size) {
  const cases = fc.record({
    formula: new Formulas(shape, size === 'everyday values'),
    runs: TABLES[size],
    cuts,
    skips: fc.boolean(),
    uploads: fc.boolean(),
  });
  return property(`${shape} over ${size}`, RUNS[size], { cases, check, describe: describeCase });
}

function overArrow(shape) {
  const cases = fc.record({
    formula: new Formulas(shape, false).filter(suitsArrow),
    runs: TABLES['a few rows'],
    cuts,
    skips: fc.boolean(),
    strings: encodings,
  });
  return property(`${shape} over Arrow's strings`, 150, { cases, check, describe: describeCase });
}

function overRows(shape, size) {
  const cases = fc.record({
    formula: new Formulas(shape, false),
    runs: TABLES[size],
    skips: fc.boolean(),
    spoilt: spoiling,
  });
  const name = `${shape} over ${size} of objects`;
  return property(name, RUNS[size] / 8, { cases, check, describe: describeCase });
}

const SHAPES = ['select', 'totals', 'groups'];

module.exports = [
  ...Object.keys(TABLES).flatMap((size) => SHAPES.map((shape) => overTables(shape, size))),
  ...SHAPES.map(overArrow),
  ...['a few rows', 'several tiles'].flatMap((size) => [
    overTables('running', size),
    ...[...SHAPES, 'running'].map((shape) => overRows(shape, size)),
  ]),
  property('many groups', 4, { ...manyGroups, describe: text }),
];
