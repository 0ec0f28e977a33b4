'use strict';

// Runs one random case, and holds it to the model. A case is { formula, runs, manner, otherManners, skips }.

const assert = require('node:assert/strict');
const { compileFunction } = require('node:vm');
const safe = require('safe-sycl');
const forArrow = require('safe-sycl/arrow');
const { evaluate } = require('../model');
const { columnsIn } = require('../model/columns');
const { shown } = require('../model/types');
const { plainResultOf } = require('./arrow');
const { FILE, compareError, compareResult } = require('./compare');
const { inputsOf } = require('./inputs');
const { sourceOf, text } = require('./source');
const { rowsOf } = require('./tables');

const NAMES = 'column count decimal desc duration lit lookup rowIndex timestamp when'.split(' ');

/** The `select` of an uploaded table leaves its columns on the device. */
async function downloaded(result) {
  async function fetch(x) {
    if (x.validity) return { values: await fetch(x.values), validity: await fetch(x.validity) };
    return x instanceof safe.DeviceArray ? x.download() : x;
  }
  const entries = Object.entries(result).map(async ([name, x]) => [name, x && (await fetch(x))]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A table with no steps may be given as its object of columns. */
const otherOf = ({ isBare, other, columns, table }) =>
  (isBare && other.steps.length === 0 && columns) || table;

async function check(queue, one) {
  const { formula, rows, table, lineNumbers, isArrow } = await inputsOf(one, queue);
  const { failures, fatal, results } = evaluate(formula, rows, one.skips);
  const { source, lineOf, joins } = sourceOf(formula);
  const parameters = ['table', 'others', 'options', ...NAMES];
  const call = compileFunction(source, parameters, { filename: FILE });

  const reported = [];
  const options = { queue, ...(one.skips && { onError: (error) => reported.push(error) }) };
  const functions = NAMES.map((name) => (isArrow ? forArrow : safe)[name]);
  const [outcome] = await Promise.allSettled([
    call(table, joins.map(otherOf), options, ...functions),
  ]);
  for (const each of [table, ...joins.map((join) => join.table)]) each.dispose?.();

  if (outcome.reason && !(fatal && outcome.reason.kind)) throw outcome.reason;
  const context = { formula, lineOf, lineNumbers, isArrow };
  if (one.skips) {
    failures.forEach((failure, i) => compareError(reported[i], failure, context));
    assert.ifError(reported[failures.length]);
  }
  if (fatal) return compareError(outcome.reason, fatal, context);
  const result = isArrow ? plainResultOf(outcome.value, formula) : await downloaded(outcome.value);
  compareResult(result, formula, results);
}

function describeRows(formula, rows) {
  const pattern = [...new Set(rows)].filter(({ bad }) => !bad);
  const lines = columnsIn(formula).map((column) => {
    const values = pattern.map((row) => shown(column.type, row.read(column)));
    return `\n  ${column.name}: ${text(values)}`;
  });
  return `${rows.length} rows that repeat${lines.join('')}`;
}

async function describeCase(one, queue) {
  const { formula } = await inputsOf(one, queue);
  const { source, joins } = sourceOf(formula);
  return [
    source,
    `The table is ${text(one.manner)}, ${one.skips ? 'with' : 'without'} onError`,
    ...one.runs.map((run) => describeRows(formula, rowsOf([run], formula))),
    ...joins.map(
      ({ other, rows, manner }, i) =>
        `others[${i}] is ${text(manner)}, of ${describeRows(other, rows)}`,
    ),
  ].join('\n');
}

module.exports = { check, describeCase };
