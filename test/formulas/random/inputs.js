'use strict';

// Makes the package's tables for a formula and for the tables that it joins, each in some manner.

const fc = require('fast-check');
const safe = require('safe-sycl');
const forArrow = require('safe-sycl/arrow');
const { columnsIn, rootsOf } = require('../model/columns');
const { nodesOf } = require('../model/expressions');
const { repeating } = require('../model/joins');
const { arrowInputOf, encodings, suitsArrow } = require('./arrow');
const { inputOf } = require('./columns');
const { csvInputOf } = require('./csv');
const { rowsInputOf, spoiling } = require('./rows');
const { cuts, rowsOf } = require('./tables');

const manner = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });

const MANNERS = {
  columns: manner('columns', { cuts }),
  deviceArrays: manner('device arrays', { cuts }),
  uploaded: manner('uploaded', { cuts }),
  arrow: manner('arrow', { cuts, encodings }),
  objects: manner('objects', { spoiling }),
  csv: manner('csv', { spoiling }),
};

/** Gives the `table` and the model's `rows`, and perhaps the table's `columns` and its rows' `lineNumbers`. */
async function tableOf(formula, rows, { kind, cuts, encodings, spoiling }, queue, spoilable) {
  if (kind === 'objects') return rowsInputOf(formula, rows, spoiling, spoilable);
  if (kind === 'csv') return csvInputOf(formula, rows, spoiling, spoilable);
  if (kind === 'arrow' && suitsArrow(formula)) {
    const table = forArrow.from(arrowInputOf(formula, rows, cuts, encodings));
    return { rows, table, isArrow: true };
  }
  const input = await inputOf(formula, rows, cuts, kind === 'device arrays' ? queue : undefined);
  if (kind === 'uploaded') return { rows, table: await safe.from(input).upload(queue) };
  return { rows, table: safe.from(input), columns: cuts ? undefined : input };
}

/** A bad value in another table rejects the call, so few have one. It is in a key, which is always read. */
function otherTableOf(join, manner, queue) {
  const isRepeat = repeating(join);
  const rows = rowsOf(join.runs, join.other).filter((row) => !join.isUnique || !isRepeat(row));
  const keys = [...join.on, ...join.asOf].map(([, theirs]) => theirs.name);
  const spoilable = columnsIn(join.other).filter(({ name }) => keys.includes(name));
  const spoiling = { ...manner.spoiling, badIn: manner.spoiling?.seed % 8 === 1 ? 10 : 0 };
  return tableOf(join.other, rows, { ...manner, spoiling }, queue, spoilable);
}

/** The formula with what `tableOf` gives in each of its joins. They take the `manners` in turn. */
async function withOthers(formula, manners, queue) {
  const steps = [];
  for (const [i, step] of formula.steps.entries()) {
    if (step.op !== 'join') {
      steps.push(step);
      continue;
    }
    const join = { ...step, other: await withOthers(step.other, manners, queue) };
    const manner = manners[i % manners.length];
    steps.push({ ...join, manner, ...(await otherTableOf(join, manner, queue)) });
  }
  return { ...formula, steps };
}

/** The inputs that are surely read. One that is only derived from, or joined by, may have no effect. */
function surelyRead(formula) {
  const { steps, keys, outputs } = formula;
  const isSure = ({ op, missing }) => op !== 'derive' && missing !== 'null';
  const used = [...nodesOf([...steps.filter(isSure).flatMap(rootsOf), ...keys, ...outputs])];
  const derived = steps.flatMap(({ parts = [] }) => parts);
  const has = (list, name) => list.some((each) => each.name === name);
  return columnsIn(formula).filter(({ name }) => has(used, name) && !has(derived, name));
}

/** Gives the `formula` with its other tables, and what `tableOf` gives for its own. */
async function inputsOf({ formula: bare, runs, manner, otherManners }, queue) {
  const formula = await withOthers(bare, otherManners, queue);
  const own = await tableOf(formula, rowsOf(runs, formula), manner, queue, surelyRead(formula));
  return { formula, ...own };
}

module.exports = { MANNERS, inputsOf };
