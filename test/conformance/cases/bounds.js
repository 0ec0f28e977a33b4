'use strict';

// Bounds given at run time: `checkBounds` and the `bounds` option.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const { TABLE } = require('../../../dist/core/operations');
const { pack } = require('../arrays');
const { forTypes } = require('../define');
const { conform, expectFailure } = require('../expect');
const { edges, product, range } = require('../inputs');
const { boundedModelOf, cast, withinBounds } = require('../model');
const { ALL, TYPES, failed } = require('../model/types');

/** Narrow ones, ones that leave out zero, and ones that let a result leave the type itself. */
function boundsFor(type) {
  const { float, signed, min, max } = TYPES[type];
  if (float)
    return [
      [-2.5, 10],
      [1, max],
      [-Infinity, Infinity],
    ];
  return [
    [signed ? -50n : 0n, 100n],
    [2n, max - 1n],
    [min, max],
  ];
}

function valuesFor(type, bounds, random) {
  const near = TYPES[type].float ? bounds : bounds.flatMap((x) => [x - 1n, x, x + 1n]);
  const small = range(13, TYPES[type].float ? Number : BigInt);
  const { min, max } = TYPES[type];
  const all = [...near, ...small, ...edges(type), ...range(8, () => random.value(type))];
  return [...new Set(all)].filter((x) => TYPES[type].float || (x >= min && x <= max));
}

const optionCases = ['add', 'sub', 'mul', 'div', 'mod', 'neg', 'abs', 'divCeil', 'bitCeil'].flatMap(
  (name) =>
    forTypes(TABLE[name].types, name, 'keeps to bounds', async ({ queue, type, random }) => {
      const types = TABLE[name].operands.map(() => type);
      for (const bounds of boundsFor(type)) {
        const values = valuesFor(type, bounds, random);
        const tuples = random.shuffle(product(types.map(() => values)));
        const model = boundedModelOf(name, type, bounds);
        // No negation stays within bounds that are all positive.
        if (name === 'neg' && bounds[0] > 0) continue;
        const call = (operands, options) => safe[name](...operands, { queue, bounds, ...options });
        await conform({ call, types, resultType: type, model }, tuples, random, 4);
      }
    }),
);

async function checkBounds({ queue, type, random }) {
  const seven = TYPES[type].float ? 7 : 7n;
  for (const bounds of [...boundsFor(type), [seven, seven]]) {
    const values = valuesFor(type, bounds, random);
    const model = (x) => withinBounds(type, bounds, x);
    const call = ([a], options) =>
      safe.checkBounds(a, bounds, { queue, out: a.slice(), ...options });
    await conform({ call, types: [type], resultType: type, model }, product([values]), random);

    const inside = pack(
      type,
      values.filter((x) => !failed(model(x))),
    );
    for (const array of [inside, await queue.upload(inside)]) {
      assert.equal(await safe.checkBounds(array, bounds, { queue }), array);
    }
    const index = values.map(model).findIndex(failed);
    if (index < 0) continue;
    const refused = safe.checkBounds(pack(type, values), bounds, { queue });
    await expectFailure(refused, model(values[index]), index);
  }
}

async function castIntoBounds({ queue, type, random }) {
  const bounds = [10n, 200n];
  const model = (x) => {
    const converted = cast(type, 'u8', x);
    return failed(converted) ? converted : withinBounds('u8', bounds, converted);
  };
  const call = ([a], options) => safe.cast(a, 'u8', { queue, bounds, ...options });
  const values = range(TYPES[type].max < 400 ? 128 : 400, TYPES[type].float ? Number : BigInt);
  await conform({ call, types: [type], resultType: 'u8', model }, product([values]), random);
}

async function roundedOntoBounds({ queue, type }) {
  const limit = 2 ** 24;
  const values = [limit, limit + 1].map(TYPES[type].float ? Number : BigInt);
  const call = safe.cast(pack(type, values), 'f32', { queue, bounds: [0, limit] });
  await expectFailure(call, withinBounds('f32', [0, limit], limit + 2), 1);
}

async function scalarOutside({ queue, type }) {
  const call = safe.sub(pack(type, [50n, 60n]), 5, { queue, bounds: [10, 100] });
  await expectFailure(call, withinBounds(type, [10, 100], 5), 0);
}

module.exports = [
  ...optionCases,
  ...forTypes(ALL, 'checkBounds', 'refuses the first element outside them', checkBounds),
  ...forTypes(ALL, 'cast', 'judges bounds without truncating first', castIntoBounds),
  ...forTypes(
    ['u32', 'i64', 'i128', 'f64'],
    'cast',
    'refuses a value that would round onto a bound',
    roundedOntoBounds,
  ),
  ...forTypes(ALL, 'sub', 'holds a scalar operand to the bounds', scalarOutside),
];
