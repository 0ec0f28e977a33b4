'use strict';

// The plain loops that define a formula's answer. Each takes the rows in order and, in each, the steps, the
// keys and then the outputs. A formula is { steps, keys, outputs }, of which the last two are lists of nodes.
// With `selectsAll`, it ends in a `select()` of every column, and its outputs only name some of those.

const { failed } = require('../../conformance/model/types');
const { resultOf } = require('./columns');
const { TOTALS, among } = require('./expressions');
const { matcherOf, repeating } = require('./joins');
const { Loops } = require('./loops');
const { compareKeys, takeSteps } = require('./steps');
const { fromTotals } = require('./totals');
const { groupsOf, idOf } = require('./types');
const { finishWindows } = require('./windows');

const others = new WeakMap();

/** Runs a join's other table, once. Gives its `match`, or the `refusal` that rejects the call. */
function otherOf(join) {
  if (others.has(join)) return others.get(join);
  const { loops, refusal } = started(join.other, join.rows, false);
  loops.end();
  const isRepeat = repeating(join);
  const repeat = loops.rows.find(({ row }) => isRepeat(row));
  const own = loops.failures[0] ?? (repeat && { kind: 'domain', index: repeat.index });
  const rows = loops.rows.map(({ row }) => row);
  others.set(join, { refusal: refusal ?? (own && { ...own, join }), match: matcherOf(join, rows) });
  return others.get(join);
}

/** The loops of a formula's steps, of which the last has yet to run. */
function started(formula, rows, skipsFailures) {
  const joins = formula.steps.filter(({ op }) => op === 'join');
  const refusal = joins.map((join) => otherOf(join).refusal).find(Boolean);
  const loops = new Loops(refusal ? [] : rows, skipsFailures);
  takeSteps(formula, loops, new Map(joins.map((join) => [join, otherOf(join).match])));
  return { loops, refusal };
}

/** `kept` has, for each row, the values of the keys and then what it gives to each of the `totals`. */
function totalled(keyCount, outputs, totals, kept) {
  const keyOf = (values) => values?.slice(0, keyCount) ?? [];
  const groups = keyCount === 0 ? [kept] : groupsOf(kept, (values) => idOf(keyOf(values)));
  groups.sort((a, b) => compareKeys(keyOf(a[0]), keyOf(b[0])));
  const [results, unfit] = [[], []];
  for (const group of groups) {
    const key = keyOf(group[0]);
    const members = group.map((values) => values.slice(keyCount));
    const values = outputs.map(({ node }) => node).map(fromTotals(totals, members));
    results.push([...key, ...values]);
    const bad = values.findIndex(failed);
    if (bad >= 0) unfit.push({ ...values[bad], index: -1, output: outputs[bad].name, key });
  }
  return { results, unfit };
}

/**
 * Gives the `failures` of rows, and the `results`: a list of the keys and outputs for each row or group.
 * The failure that rejects the call, if any, is `fatal`. If it lies in another table, it names the `join`.
 */
function evaluate(formula, rows, skipsFailures) {
  const { loops, refusal } = started(formula, rows, skipsFailures);
  const result = resultOf(formula);
  const keyCount = formula.keys.length;
  const [keys, outputs] = [result.slice(0, keyCount), result.slice(keyCount)];
  const isTotalled = outputs[0].node.totalled;
  const totals = outputs.flatMap(({ node, name }) =>
    among(TOTALS, [node]).map((total) => ({ node: total, name })),
  );
  const parts = [...keys, ...(isTotalled ? totals : outputs)];
  finishWindows(parts, loops, !isTotalled);
  const collected = loops.collect(parts);
  loops.end();

  const kept = loops.rows.map(({ index }) => collected.get(index));
  const totalNodes = totals.map(({ node }) => node);
  const { results, unfit } = isTotalled
    ? totalled(keyCount, outputs, totalNodes, kept)
    : { results: kept, unfit: [] };
  const { failures } = loops;
  const fatal = refusal ?? (skipsFailures ? undefined : failures[0]) ?? unfit[0];
  return { failures, fatal, results };
}

module.exports = { evaluate };
