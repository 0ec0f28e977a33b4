'use strict';

// Random formulas over random tables, held to the model. FORMULA_RUNS multiplies the number of runs,
// and FORMULA_SEED gives other ones.

const fc = require('fast-check');
const { Random } = require('../conformance/inputs');
const { FULL } = require('../tier');
const { columnsIn } = require('./model/columns');
const { STRING } = require('./model/types');
const { suitsArrow } = require('./random/arrow');
const { check, describeCase } = require('./random/check');
const { Formulas } = require('./random/formulas');
const { MANNERS } = require('./random/inputs');
const manyGroups = require('./random/many-groups');
const { text } = require('./random/source');
const { TABLES } = require('./random/tables');

const { FORMULA_RUNS = '1', FORMULA_SEED = '' } = process.env;
const RUNS = {
  'a few rows': 600,
  'several tiles': 100,
  'everyday values': 40,
  'several threads': 5,
};
/** Chains take long for each run, so the full suite has four times as many. */
const CHAIN_RUNS = {
  'a few rows': 250,
  'rows of which some fail': 125,
  'several tiles': 20,
  'everyday values': 5,
  'several threads': 2,
};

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
    throw new Error(`Run ${numRuns}:\n${await describe(counterexample[0], queue)}\n${cause}`);
  }
  /** Runs so many cases, and heeds neither their results nor their errors. */
  async function submit(queue, numRuns) {
    for (const one of fc.sample(cases, { ...settings, numRuns }))
      await check(queue, one).catch(() => {});
  }
  return { name, run, submit };
}

/** The formula's table comes in one of the `manners`, and those that it joins in any. */
function formulasOver(name, runs, formula, size, manners) {
  const anyManner = fc.oneof(MANNERS.columns, ...Object.values(MANNERS));
  const cases = fc.record({
    formula,
    runs: TABLES[size],
    manner: fc.oneof(...manners),
    otherManners: fc.array(anyManner, { minLength: 1, maxLength: 3 }),
    skips: fc.boolean(),
  });
  return property(name, runs, { cases, check, describe: describeCase });
}

function overTables(shape, size) {
  const formulas = new Formulas(shape, size === 'everyday values' ? 'everyday' : 'any');
  const manners = [MANNERS.columns, MANNERS.deviceArrays];
  return formulasOver(`${shape} over ${size}`, RUNS[size], formulas, size, manners);
}

function overArrow(shape) {
  const formulas = new Formulas(shape).filter(
    (formula) => suitsArrow(formula) && columnsIn(formula).some(({ type }) => type === STRING),
  );
  const name = `${shape} over Arrow's strings`;
  return formulasOver(name, 150, formulas, 'a few rows', [MANNERS.arrow]);
}

function overRows(shape, size) {
  const name = `${shape} over ${size} of objects or CSV`;
  const manners = [MANNERS.objects, MANNERS.csv];
  return formulasOver(name, RUNS[size] / 8, new Formulas(shape), size, manners);
}

const SHAPES = ['select', 'totals', 'groups'];

function chainsOver(size) {
  const kinds = { 'a few rows': ['chain'], 'rows of which some fail': ['small chain'] }[size];
  const formulas = (kinds ?? ['chain', 'small chain']).flatMap((kind) =>
    SHAPES.map((shape) => new Formulas(shape, kind)),
  );
  // Making objects, CSV and Arrow's vectors takes too long for the largest tables.
  const { columns, deviceArrays, uploaded } = MANNERS;
  const isLarge = size === 'several threads';
  const manners = isLarge ? [columns, deviceArrays, uploaded] : Object.values(MANNERS);
  const runs = CHAIN_RUNS[size] * (FULL ? 4 : 1);
  return formulasOver(`steps over ${size}`, runs, fc.oneof(...formulas), size, manners);
}

module.exports = [
  ...Object.keys(RUNS).flatMap((size) => SHAPES.map((shape) => overTables(shape, size))),
  ...SHAPES.map(overArrow),
  ...['a few rows', 'several tiles'].flatMap((size) => [
    overTables('running', size),
    ...[...SHAPES, 'running'].map((shape) => overRows(shape, size)),
  ]),
  property('many groups', 4, { ...manyGroups, describe: text }),
  ...Object.keys(CHAIN_RUNS).map(chainsOver),
];
