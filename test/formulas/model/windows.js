'use strict';

// `over` and `allocate`, whose value in a row depends on all the rows. Each is a generator that yields a
// pass for each loop that it needs: the `keys` and `operands` to compute there, and a `check` of a row's
// values. It gets back the groups of the rows that the loop kept, each row as { index, values }.

const { Failure, failed } = require('../../conformance/model/types');
const { judge } = require('./decimals');
const { RUNNING, TOTALS, WINDOWS, among, blame } = require('./expressions');
const { sharesOf } = require('./shares');
const { fromTotals, sumOf } = require('./totals');
const { MOST_DIGITS, TYPES, decimal, groupsOf, idOf, scaleOf, tenTo } = require('./types');

const named = (nodes, name) => nodes.map((node) => ({ node, name }));

/** A Map by each row's index, of what `valuesOf` gives for its group as a function of its place there. */
function byIndex(groups, valuesOf) {
  const entries = groups.flatMap((group) => {
    const valueAt = valuesOf(group);
    return group.map(({ index }, i) => [index, valueAt(i)]);
  });
  return new Map(entries);
}

function* over({ args: [receiver, ...keys] }) {
  const totals = among(TOTALS, [receiver]);
  return byIndex(yield { keys, operands: totals }, (group) => {
    const members = group.map(({ values }) => values);
    const value = fromTotals(totals, members)(receiver);
    return () => value;
  });
}

function* allocate(node) {
  const [amount, weight, unit, ...keys] = node.args;
  const refusal = blame(node, new Failure('domain'));
  const fitting = (type, value) => blame(node, judge(type, value));
  const atScale = (value, { type }) => value * tenTo(scaleOf(node.type) - scaleOf(type));
  const unitsIn = (a, u) => atScale(a, amount) / atScale(u, unit);

  // A literal cannot differ within a group, and so needs no loop to find its first row.
  const varies = amount.op !== 'literal' || unit.op !== 'literal';
  const leaders =
    varies && byIndex(yield { keys, operands: [amount, unit] }, (group) => () => group[0].values);

  function check([w, a, u], index) {
    if (w > TYPES.i128.max) return fitting(TYPES.i128, w);
    if (w === null || w < 0n || u === null || u <= 0n) return refusal;
    if (varies && idOf([a, u]) !== idOf(leaders.get(index))) return refusal;
    if (a === null) return undefined;
    if (atScale(a, amount) % atScale(u, unit) !== 0n) return refusal;
    return fitting(decimal(MOST_DIGITS, 0), unitsIn(a, u));
  }
  return byIndex(yield { keys, operands: [weight, amount, unit], check }, (group) => {
    const [, a, u] = group[0].values;
    const weights = group.map(({ values }) => values[0]);
    const total = fitting(TYPES.i128, sumOf(weights));
    if (failed(total)) return () => total;
    if (a === null) return () => null;
    if (total === 0n && a !== 0n) return () => refusal;
    const counts = sharesOf(unitsIn(a, u), weights, node.leftover);
    return (i) => fitting(node.type, counts[i] * atScale(u, unit));
  });
}

/** Each window of the parts with the name of the first part to use it, those inside another first. */
function windowsIn(parts, found = new Map()) {
  for (const { node, name } of parts) {
    for (const window of among(WINDOWS, [node])) {
      windowsIn(named(window.args, name), found);
      if (!found.has(window)) found.set(window, name);
    }
  }
  return found;
}

/** Ends the loop with a pass of each window: first all their keys, then their operands, and then the `early` parts. */
function runPasses(windows, early, loops) {
  const allKeys = windows.map(({ pass, name }) => loops.collect(named(pass.keys, name)));
  const allValues = windows.map(({ pass: { operands, check }, name }) => {
    const values = loops.collect(named(operands, name));
    loops.add(({ index }) => {
      const outcome = check?.(values.get(index), index);
      return !failed(outcome) || { ...outcome, output: name };
    });
    return values;
  });
  loops.collect(early);
  loops.end();
  return windows.map((_, i) => {
    const rows = loops.rows.map(({ index }) => ({ index, values: allValues[i].get(index) }));
    return groupsOf(rows, ({ index }) => idOf(allKeys[i].get(index)));
  });
}

/** Runs the loops that the windows in a step's `parts` need. A pass joins the earliest loop that it can. */
function finishWindows(parts, loops, areColumns = false) {
  const isOfOneRow = ({ node }) =>
    [WINDOWS, RUNNING].every((ops) => among(ops, [node]).length === 0);
  const early = areColumns ? parts.filter(isOfOneRow) : [];
  const isFinished = (node) => loops.states.has(node);
  const isReady = ({ pass }) => among(WINDOWS, [...pass.keys, ...pass.operands]).every(isFinished);
  let waiting = [...windowsIn(parts)].map(([node, name]) => {
    const work = { over, allocate }[node.op](node);
    return { node, name, work, pass: work.next().value };
  });
  while (waiting.length > 0) {
    const ready = waiting.filter(isReady);
    for (const [i, groups] of runPasses(ready, early.splice(0), loops).entries()) {
      const { done, value } = ready[i].work.next(groups);
      if (done) loops.states.set(ready[i].node, value);
      else ready[i].pass = value;
    }
    waiting = waiting.filter(({ node }) => !isFinished(node));
  }
}

module.exports = { finishWindows };
