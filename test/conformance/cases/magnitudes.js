'use strict';

// The host picks a narrower loop, or no check at all, from the size of a tile's values. An array that
// mixes all sizes never takes those paths, so here each array keeps to a number of bits.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const { columnsOf, pack, toJavaScript } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectValues } = require('../expect');
const { product, range } = require('../inputs');
const { modelOf } = require('../model');
const { ROUNDINGS } = require('../model/exact');
const { INTEGERS, TYPES, failed } = require('../model/types');

const ROWS = 70;

/** Widths around those of half the type, a double's fraction and a machine word. */
function widthsOf({ bits }) {
  const widths = [1, 3, bits / 2 - 1, bits / 2, bits - 2, bits - 1, 17, 31, 32, 33];
  const wide = [48, 49, 50, 52, 53, 62, 63, 64];
  return [...new Set([...widths, ...wide])].filter((width) => width < bits);
}

/** Values below 2^width in magnitude, often at that limit, and -2^width itself. */
function within(T, width, random) {
  const top = 1n << BigInt(width);
  const limits = T.signed ? [top - 1n, -top, 1n - top] : [top - 1n];
  const drawn = () => (T.signed && random.below(2) ? -1n : 1n) * random.bits(width);
  return () => (random.below(3) ? drawn() : random.pick(limits));
}

/** Checks the rows that fit, and then that the first of the others is caught among them. */
async function expectRows(type, tuples, model, call) {
  const outcomes = tuples.map((tuple) => model(...tuple));
  const fits = (_, i) => !failed(outcomes[i]);
  const good = tuples.filter(fits);
  const types = tuples[0].map(() => type);
  expectValues(await call(columnsOf(types, good)), type, outcomes.filter(fits), { tuples: good });
  const index = outcomes.findIndex(failed);
  if (index < 0) return;
  const refused = call(columnsOf(types, [...good, tuples[index]]));
  await expectFailure(refused, outcomes[index], good.length);
}

const pairs = (name) =>
  forTypes(INTEGERS, name, 'is right for values of every size', async ({ queue, type, random }) => {
    const T = TYPES[type];
    for (const widths of product([widthsOf(T), widthsOf(T)])) {
      const draws = widths.map((width) => within(T, width, random));
      const tuples = range(ROWS, () => draws.map((draw) => draw()));
      await expectRows(type, tuples, modelOf(name, type), (x) => safe[name](...x, { queue }));
    }
  });

/** Makes a third of the products lie within one of a multiple of half the divisor. */
function nearTie(a, b, c, random) {
  if (b === 0n || random.below(3)) return a;
  const step = c / 2n || 1n;
  const moved = a - (a % step) + BigInt(random.below(3) - 1);
  return moved > 0n === a > 0n && (a > 0n ? moved <= a : moved >= a) ? moved : a;
}

async function quotients({ queue, type, random }) {
  const T = TYPES[type];
  const plain = modelOf('mulDiv', type);
  for (let round = 0; round < 300; round++) {
    const [drawA, drawB, drawC] = range(3, () => within(T, random.pick(widthsOf(T)), random));
    const rounding = random.pick(ROUNDINGS);
    const scalars = round % 2 ? [drawB(), random.pick([drawC(), 2n, 100n])] : undefined;
    const tuples = range(ROWS, () => {
      const [b, c] = scalars ?? [drawB(), drawC()];
      return [nearTie(drawA(), b, c, random), b, c];
    });
    const call = ([a, ...rest]) => safe.mulDiv(a, ...(scalars ?? rest), { queue, rounding });
    await expectRows(type, tuples, (...operands) => plain(...operands, rounding), call);
  }
}

async function byScalars({ queue, type, random }) {
  const T = TYPES[type];
  for (const [own, other] of product([widthsOf(T), widthsOf(T)])) {
    const divisor = within(T, other, random)();
    const draw = within(T, own, random);
    const tuples = range(ROWS, () => [nearTie(draw(), 1n, 2n * divisor, random), divisor]);
    await expectRows(type, tuples, modelOf('div', type), ([a]) => safe.div(a, divisor, { queue }));
  }
}

// The sizes change from one stretch to the next, as they do between tiles.
async function totals({ queue, type, random }) {
  const T = TYPES[type];
  const check = async (a, b) => {
    const [x, y] = [pack(type, a), pack(type, b)];
    const got = await Promise.all([safe.sum(x, { queue }), safe.dot(x, y, { queue })]);
    const total = (terms) => terms.reduce((p, q) => p + q);
    assert.deepEqual(got, [total(a), total(a.map((value, i) => value * b[i]))]);
    const greatest = a.reduce((p, q) => (p > q ? p : q));
    assert.equal(await safe.max(x, { queue }), toJavaScript(type, greatest));
  };
  const stretches = [];
  for (const width of widthsOf(T)) {
    const top = 1n << BigInt(width);
    for (const limit of T.signed ? [top - 1n, -top] : [top - 1n]) {
      const same = range(4200, () => limit);
      await check(same, same);
    }
    stretches.push(range(2500, within(T, width, random)));
  }
  await check(random.shuffle(stretches).flat(), random.shuffle(stretches).flat());
}

module.exports = [
  ...['add', 'sub', 'mul', 'div', 'mod'].flatMap(pairs),
  ...forTypes(INTEGERS, 'div', 'by a scalar is right for values of every size', byScalars),
  ...forTypes(INTEGERS, 'mulDiv', 'is right for values of every size', quotients),
  ...forTypes(INTEGERS, 'sum', 'with dot and max, is right for values of every size', totals),
];
