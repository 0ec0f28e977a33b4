'use strict';

// Holds the driver's answers against the model's.

const { ROUNDINGS } = require('../conformance/model/exact');
const { TYPES, failed } = require('../conformance/model/types');
const { FULL } = require('../tier');
const { run } = require('./compile');
const { decode } = require('./model/bits');
const { corners, edges, grid, randomCases, thresholds } = require('./model/cases');
const { EMPTY, operationsOf } = require('./model/operations');

/**
 * Chooses the types of a driver, and gives the compiler's flag for them. Each type adds seconds of
 * compiling, so only the full suite has more than the `usual` ones.
 */
function driverTypes(...usual) {
  const names = FULL ? Object.keys(TYPES) : usual;
  return { types: names.map((name) => TYPES[name]), flag: `-DTYPES=${names}` };
}

/** The driver's line for an outcome. It prints a float as bits, but here one is only for a report. */
function lineOf(outcome) {
  if (outcome === EMPTY) return 'empty';
  if (failed(outcome)) return `${outcome.kind}: ${outcome.expression}`;
  const { value = outcome, flagged } = outcome;
  const text = typeof value === 'bigint' ? BigInt.asUintN(128, value).toString(16) : value;
  return `${text}${flagged ? ' flagged' : ''}`;
}

function agrees(line, outcome, { type, near }, operand) {
  const { value = outcome, flagged = false } = outcome;
  if (typeof value !== 'number') return line === lineOf(outcome);
  const [, hex, flag] = /^([0-9a-f]+)( flagged)?$/.exec(line) ?? [];
  if (hex === undefined || Boolean(flag) !== flagged) return false;
  const got = +decode(type, BigInt(`0x${hex}`));
  return Object.is(got, value) || Boolean(near?.(got, value, [decode(type, operand)]));
}

// An operation's arity picks its cases: one to three operands, or four with a mode.
function edgeCases(type, arity, { pairs, random }) {
  const singles = [...edges(type), ...thresholds(type)];
  const everyMode = [...ROUNDINGS.keys()];
  const fixed = [
    () => grid(singles, 1),
    () => grid(pairs(type), 2),
    () => grid(corners(type), 3),
    () => (type.float ? grid(pairs(type), 1, everyMode) : grid(corners(type), 3, everyMode)),
  ][arity - 1]();
  return [...fixed, ...randomCases(type, random)];
}

const suites = {
  thorough: (type, arity) => edgeCases(type, arity, { pairs: edges, random: 500 }),
  // On a device each failing case takes a launch of its own.
  brief: (type, arity) => edgeCases(type, arity, { pairs: corners, random: 40 }),
  exhaustive(type, arity) {
    const values = Array.from({ length: 256 }, (_, n) => type.min + BigInt(n));
    return arity <= 2 ? grid(values, arity) : [];
  },
};

/** The first disagreement of each operation, so an empty list if all is well. */
function disagreements(driver, where, type, suite) {
  const operations = operationsOf(type);
  const hex = (x) => BigInt.asUintN(type.bits, x).toString(16);
  const sections = [1, 2, 3, 4].map((arity) => ({
    names: Object.keys(operations).filter((name) => operations[name].arity === arity),
    cases: suites[suite](type, arity),
  }));
  const input = sections.flatMap(({ names, cases }) => [
    `${names.length} ${cases.length} ${names.join(' ')}`,
    cases.map(([a, b, c, mode]) => `${hex(a)} ${hex(b)} ${hex(c)} ${mode}`).join('\n'),
  ]);
  const output = run(driver, [where, type.name], input.join('\n'));

  const found = new Map();
  let start = 0;
  for (const { names, cases } of sections) {
    for (const name of names) {
      for (const given of cases) {
        const end = output.indexOf('\n', start);
        if (end < 0) throw new Error(`the driver's output ends early, in ${name}`);
        const line = output.slice(start, end);
        start = end + 1;
        const expected = operations[name].expected(...given);
        if (expected === undefined || found.has(name)) continue;
        if (agrees(line, expected, operations[name], given[0])) continue;
        const operands = given.slice(0, 3).map(hex).join(', ');
        found.set(name, `${name}(${operands}; ${given[3]}) gave ${line}, not ${lineOf(expected)}`);
      }
    }
  }
  return [...found.values()];
}

module.exports = { disagreements, driverTypes };
