'use strict';

// The values of expressions in one row. A row is { read(column), known }, where `known` keeps the values
// of local nodes for when the row comes again. A row that could not be read is { bad: { column } }.

const { modelOf } = require('../../conformance/model');
const { failed } = require('../../conformance/model/types');
const { judge } = require('./decimals');
const { RULES, RUNNING, TOTALS, WINDOWS, blame } = require('./expressions');
const { refusal } = require('./totals');
const { idOf, isDecimal } = require('./types');

/** In a running value's state, what the groups hold that have had no row yet. */
const UNSEEN = Symbol('unseen');

/** A row with the columns that a step has added or replaced, which `values` holds by name. */
class Extended {
  known = new Map();

  constructor(base, values) {
    Object.assign(this, { base, values });
  }

  read(column) {
    return this.values.has(column.name) ? this.values.get(column.name) : this.base.read(column);
  }
}

/**
 * One row's way through one loop. `states` has the state of each running value, and each window's values by
 * the row's index. What the row adds to running values waits in `updates` until it has passed.
 */
class Visit {
  known = new Map();
  updates = [];

  constructor({ row, index }, states) {
    Object.assign(this, { row, index, states });
  }

  get = (node) => {
    const known = node.local ? this.row.known : this.known;
    if (!known.has(node)) known.set(node, this.#compute(node));
    return known.get(node);
  };

  /** A row that comes again and gains the same values is the same object, and so keeps what is known of it. */
  extend(step, entries) {
    const { row } = this;
    const last = row.known.get(step);
    const isSame = last && entries.every(([name, x]) => Object.is(last.values.get(name), x));
    this.row = isSame ? last : new Extended(row, new Map(entries));
    row.known.set(step, this.row);
  }

  #compute(node) {
    if (node.op === 'column') return this.row.read(node);
    if (node.op === 'rowIndex') return BigInt(this.index);
    if (WINDOWS.includes(node.op)) return this.states.get(node).get(this.index);
    return RUNNING.includes(node.op) ? this.#run(node) : RULES[node.op](node, this.get);
  }

  /** A failure that is kept in the state reaches later rows: all for cumsum, and one for previous. */
  #run(node) {
    const { op, args, type } = node;
    const [value, ...keys] = args.map(this.get);
    if (!this.states.has(node)) this.states.set(node, new Map());
    const state = this.states.get(node);
    const isLasting = op === 'cumsum';
    const remember = (key, held) =>
      this.updates.push(() => {
        if (!isLasting || !failed(state.get(key))) state.set(key, held);
      });
    if (keys.some(failed)) {
      const failure = [value, ...keys].find(failed);
      for (const key of new Set([UNSEEN, ...state.keys()])) remember(key, failure);
      return failure;
    }
    const by = idOf(keys);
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
  contribution = (node) => {
    if (!TOTALS.includes(node.op)) return this.get(node);
    const value = node.args.length === 0 ? 1n : this.get(node.args[0]);
    if (failed(value)) return value;
    return blame(node, refusal(node, value) ?? value, [value]);
  };
}

module.exports = { Visit };
