'use strict';

// What each step of a table does to its loops.

const { addedBy, everyColumn } = require('./columns');
const { idOf } = require('./types');
const { finishWindows } = require('./windows');

/** Nulls come last in either direction, NaN is above every number, and -0 ties with 0. */
function compareValues(a, b, isDescending) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const order = Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || Number(a > b) - Number(a < b);
  return isDescending ? -order : order;
}

function compareKeys(a, b, descending = []) {
  for (let i = 0; i < a.length; i++) {
    const order = compareValues(a[i], b[i], descending[i]);
    if (order !== 0) return order;
  }
  return 0;
}

const valuesIn = (row, columns) => columns.map((column) => row.read(column));

/** Each takes the step and the loops, and then the table's `columns` so far and a join's `match`. */
const STEPS = {
  filter({ condition }, loops) {
    const parts = [{ node: condition }];
    finishWindows(parts, loops);
    loops.compute(parts, ([holds]) => holds === 1n);
  },

  derive(step, loops) {
    finishWindows(step.parts, loops, true);
    loops.compute(step.parts, (values, visit) => {
      const entries = step.parts.map(({ name }, i) => [name, values[i]]);
      visit.extend(step, entries);
      return true;
    });
  },

  join(step, loops, { columns, match }) {
    const added = addedBy(step, new Set(columns.map(({ name }) => name)));
    const keys = [...step.on, ...step.asOf].map(([ours]) => ours);
    loops.add((visit) => {
      const theirs = match(visit.row);
      if (!theirs && step.missing === 'skip') return false;
      if (!theirs && step.missing !== 'null') {
        return { kind: 'domain', keys, unmatched: valuesIn(visit.row, keys) };
      }
      const entries = added.map((column) => [column.name, theirs ? theirs.read(column) : null]);
      visit.extend(step, entries);
      return true;
    });
  },

  distinct({ keys }, loops, { columns }) {
    if (loops.canBeUndone) loops.end();
    const seen = new Set();
    const own = keys.length > 0 ? keys : columns;
    loops.add(({ row }) => seen.size < seen.add(idOf(valuesIn(row, own))).size);
  },

  orderBy({ keys, descending }, loops) {
    loops.end();
    loops.rows = loops.rows
      .map((each) => ({ each, values: valuesIn(each.row, keys) }))
      .sort((a, b) => compareKeys(a.values, b.values, descending))
      .map(({ each }) => each);
  },

  limit({ count }, loops) {
    loops.limit(count);
    if (loops.canBeUndone) loops.end();
  },
};

/** Adds a formula's steps to the loops, and runs those that they end. `matches` has a matcher for each join. */
function takeSteps(formula, loops, matches) {
  for (const [i, step] of formula.steps.entries()) {
    const columns = ['join', 'distinct'].includes(step.op) ? everyColumn(formula, i) : undefined;
    STEPS[step.op](step, loops, { columns, match: matches.get(step) });
  }
}

module.exports = { compareKeys, takeSteps };
