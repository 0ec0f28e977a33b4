'use strict';

// The plain loop that defines a formula's answer: the rows in order and, in each, the filters, the
// keys and then the outputs. A formula is { filters, keys, outputs }, each a list of nodes. A row is
// { read(column), known }, where `known` keeps the values of local nodes for when the row comes again.
// A row that could not be read is { badColumn }.

const { modelOf } = require('../../conformance/model');
const { failed } = require('../../conformance/model/types');
const { judge } = require('./decimals');
const { RULES, RUNNING, TOTALS, blame, nodesOf } = require('./expressions');
const { refusal, totalOf } = require('./totals');
const { isDecimal } = require('./types');

const keyName = (i) => `key${i}`;
const outputName = (i) => `out${i}`;
const among = (ops, roots) => [...nodesOf(roots)].filter(({ op }) => ops.includes(op));

/** In a running value's state, what the groups hold that have had no row yet. */
const UNSEEN = Symbol('unseen');

/** The values of one row. What it adds to running values waits in `updates` until it has passed. */
class Visit {
  known = new Map();
  updates = [];

  constructor(row, index, states) {
    Object.assign(this, { row, index, states });
  }

  get = (node) => {
    const known = node.local ? this.row.known : this.known;
    if (!known.has(node)) known.set(node, this.#compute(node));
    return known.get(node);
  };

  #compute(node) {
    if (node.op === 'column') return this.row.read(node);
    if (node.op === 'rowIndex') return BigInt(this.index);
    return RUNNING.includes(node.op) ? this.#run(node) : RULES[node.op](node, this.get);
  }

  /** A failure that is kept in the state reaches later rows: all for cumsum, and one for previous. */
  #run(node) {
    const { op, args, type } = node;
    const [value, by] = args.map(this.get);
    const state = this.states.get(node);
    const isLasting = op === 'cumsum';
    const remember = (key, held) =>
      this.updates.push(() => {
        if (!isLasting || !failed(state.get(key))) state.set(key, held);
      });
    if (failed(by)) {
      const failure = failed(value) ? value : by;
      for (const key of new Set([UNSEEN, ...state.keys()])) remember(key, failure);
      return failure;
    }
    const before = state.has(by) ? state.get(by) : state.get(UNSEEN);
    if (!isLasting) {
      remember(by, value);
      return failed(value) ? value : (before ?? null);
    }
    if (failed(before) || failed(value)) {
      remember(by, failed(before) ? before : value);
      return failed(value) ? value : before;
    }
    if (value === null) return null;
    const operands = [before ?? 0n, value];
    const sum = isDecimal(type)
      ? judge(type, operands[0] + value)
      : modelOf('add', type.name)(...operands);
    const outcome = blame(node, sum, operands);
    remember(by, outcome);
    return outcome;
  }

  /** What a total takes from this row, or for any other node its value. */
  contribution(node) {
    if (!TOTALS.includes(node.op)) return this.get(node);
    const value = node.args.length === 0 ? 1n : this.get(node.args[0]);
    if (failed(value)) return value;
    return blame(node, refusal(node, value) ?? value, [value]);
  }
}

/** The rows that are kept, each as the values of `parts`, and the failures of the others. */
function scan({ filters, keys, outputs }, parts, rows, skipFailures) {
  const states = new Map(
    among(RUNNING, [...filters, ...keys, ...outputs]).map((node) => [node, new Map()]),
  );
  // A running value follows every row that comes this far, even from a branch that is not taken.
  const inFilters = filters.map((filter) => among(RUNNING, [filter]));
  const afterFilters = among(RUNNING, [...keys, ...outputs]);

  function take(visit) {
    const { badColumn } = visit.row;
    if (badColumn) return { failure: { kind: 'domain', badColumn } };
    for (const [i, filter] of filters.entries()) {
      inFilters[i].forEach(visit.get);
      if (failed(visit.get(filter))) return { failure: visit.get(filter) };
      if (visit.get(filter) !== 1n) return {};
    }
    afterFilters.forEach(visit.get);
    const values = parts.map(({ node }) => visit.contribution(node));
    const bad = values.findIndex(failed);
    return bad < 0 ? { values } : { failure: values[bad], output: parts[bad].name };
  }

  const [kept, failures] = [[], []];
  for (const [index, row] of rows.entries()) {
    const visit = new Visit(row, index, states);
    const { values, failure, output } = take(visit);
    if (failure) failures.push({ ...failure, index, output });
    else for (const update of visit.updates) update();
    if (failure && !skipFailures) break;
    if (values) kept.push(values);
  }
  return { kept, failures };
}

function compareKeys(a, b) {
  const i = a.findIndex((key, at) => key !== b[at]);
  return b[i] === null || (a[i] !== null && a[i] < b[i]) ? -1 : 1;
}

function groupsOf(kept, keyCount) {
  if (keyCount === 0) return [{ key: [], members: kept }];
  const groups = new Map();
  for (const values of kept) {
    const key = values.slice(0, keyCount);
    const id = key.map((x) => (x === null ? '' : `=${x}`)).join('\n');
    if (!groups.has(id)) groups.set(id, { key, members: [] });
    groups.get(id).members.push(values);
  }
  return [...groups.values()].sort((a, b) => compareKeys(a.key, b.key));
}

function finish({ keys, outputs }, parts, kept) {
  const [results, unfit] = [[], []];
  for (const { key, members } of groupsOf(kept, keys.length)) {
    const get = (node) => {
      if (!TOTALS.includes(node.op)) return RULES[node.op](node, get);
      const at = parts.findIndex((part) => part.node === node);
      const values = members.map((member) => member[at]).filter((value) => value !== null);
      return blame(node, totalOf(node, values));
    };
    const values = outputs.map(get);
    results.push([...key, ...values]);
    const bad = values.findIndex(failed);
    if (bad >= 0) unfit.push({ ...values[bad], index: -1, output: outputName(bad), key });
  }
  return { results, unfit };
}

/**
 * Gives the `failures` of rows, the totals that are `unfit`, and the `results`: a list of the keys
 * and outputs for each row or group.
 */
function evaluate(formula, rows, skipFailures) {
  const { keys, outputs } = formula;
  const { totalled } = outputs[0];
  const parts = [
    ...keys.map((node, i) => ({ node, name: keyName(i) })),
    ...outputs.flatMap((output, i) =>
      (totalled ? among(TOTALS, [output]) : [output]).map((node) => ({
        node,
        name: outputName(i),
      })),
    ),
  ];
  const { kept, failures } = scan(formula, parts, rows, skipFailures);
  return { failures, ...(totalled ? finish(formula, parts, kept) : { results: kept, unfit: [] }) };
}

module.exports = { evaluate, keyName, outputName };
