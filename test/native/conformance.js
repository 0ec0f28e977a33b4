'use strict';

// Holds the driver's answers against the model's.

const { run } = require('./compile');
const { corners, edges, grid, randomCases, thresholds } = require('./model/cases');
const { conversionModel } = require('./model/conversions');
const { floatModel } = require('./model/floats');
const { integerModel } = require('./model/integers');
const { abs, floatTypes, integerTypes, modes } = require('./model/types');

const allTypes = [...integerTypes, ...floatTypes];

function modelOf(type) {
  return { ...(type.isFloat ? floatModel : integerModel)(type), ...conversionModel(type) };
}

function agrees(line, expected) {
  if (typeof expected === 'string') return line === expected;
  const { type, value, ulps = 0, flagged = false } = expected;
  const [, hex, flag] = /^([0-9a-f]+)( flagged)?$/.exec(line) ?? [];
  if (hex === undefined || Boolean(flag) !== flagged) return false;
  const bits = BigInt(`0x${hex}`);
  if (Number.isNaN(value)) return Number.isNaN(type.decode(bits));
  return abs(bits - type.encode(value)) <= ulps;
}

// A model function's parameter count picks its cases: one to three operands, or four with a mode.
function edgeCases(type, arity, { pairs, random }) {
  const singles = [...edges(type), ...thresholds(type)];
  const everyMode = Object.values(modes);
  const fixed = [
    () => grid(singles, 1),
    () => grid(pairs(type), 2),
    () => grid(corners(type), 3),
    () => (type.isFloat ? grid(pairs(type), 1, everyMode) : grid(corners(type), 3, everyMode)),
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
  const model = modelOf(type);
  const hex = (x) => BigInt.asUintN(type.bits, x).toString(16);
  const sections = [1, 2, 3, 4].map((arity) => ({
    names: Object.keys(model).filter((name) => model[name].length === arity),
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
        const expected = model[name](...given);
        if (expected === undefined || found.has(name) || agrees(line, expected)) continue;
        const operands = given.slice(0, 3).map(hex).join(', ');
        found.set(
          name,
          `${name}(${operands}; ${given[3]}) gave ${line}, not ${expected.value ?? expected}`,
        );
      }
    }
  }
  return [...found.values()];
}

module.exports = { allTypes, disagreements, modelOf };
