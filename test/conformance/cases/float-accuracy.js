'use strict';

// Float totals against exact arithmetic. `sum`, `dot` and `mean` are rounded once, so every device
// has one right answer. `cumsum` keeps within its bound.

const assert = require('node:assert/strict');
const { cumsum, dot, mean, sum } = require('safe-sycl');
const { bitmap, pack, repeat } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure } = require('../expect');
const { LARGE, LENGTHS, range } = require('../inputs');
const { abs, nearest } = require('../model/exact');
const { exact, exactProduct, isWithinBound, rounded, totalOf } = require('../model/totals');
const { FLOATS, TYPES, outOfRange } = require('../model/types');

/** Draws floats that use every bit, below 2^top for a top from `low` to `high`. */
function drawer(T, random, low, high) {
  return () => {
    const m = (random.below(2) ? -1n : 1n) * random.bits(T.precision);
    return nearest(T, m, low + random.below(high - low + 1) - T.precision);
  };
}

/** Ways to draw terms, from those that any method gets right to those that span the whole type. */
function drawers(T, random) {
  const { tinyExponent: least, maxExponent: most, precision } = T;
  const spans = [
    [0, 0],
    [-precision, precision],
    [-2 * precision, 2 * precision],
    [least, least + 2 * precision],
    [most - 3, most + 1],
    [least, most],
  ];
  return spans.map(([low, high]) => drawer(T, random, low, high));
}

/** Pairs that cancel, hiding `rest`. */
function cancelling(draw, pairs, rest, random) {
  return random.shuffle([...range(pairs, draw).flatMap((x) => [x, -x]), ...rest]);
}

async function expectTotal(name, operands, options, total, what) {
  const own = operands[0] instanceof Float32Array ? 'f32' : 'f64';
  for (const type of [undefined, own === 'f32' ? 'f64' : 'f32']) {
    const T = TYPES[type ?? own];
    const wanted = rounded(T, total);
    const call = { sum, dot }[name](...operands, { ...options, type });
    if (Number.isFinite(wanted)) {
      const got = await call;
      assert.equal(got, wanted, `${name} as ${T.name} of ${what}: got ${got}, wanted ${wanted}`);
    } else {
      await expectFailure(call, outOfRange(T, name, wanted < 0), -1);
    }
  }
}

/** Checks `sum` and `mean` of the values, repeated to `length`. */
async function expectSums({ queue, type }, values, length = values.length) {
  const what = values.length < 10 ? `[${values}] to ${length}` : `${length} terms`;
  const [a, total] = [repeat(type, values, length), totalOf(values.map(exact), length)];
  await expectTotal('sum', [a], { queue }, total, what);
  const [got, wanted] = [await mean(a, { queue }), rounded(TYPES.f64, total, length)];
  assert.equal(got, wanted, `mean of ${what}: got ${got}, wanted ${wanted}`);
}

async function expectDot({ queue, type }, pairs, length = pairs.length) {
  const side = (i) => pairs.map((pair) => pair[i]);
  const operands = range(2, (i) => repeat(type, side(i), length));
  const products = pairs.map(([x, y]) => exactProduct(x, y));
  const what = pairs.length < 5 ? pairs.join('; ') : `${length} pairs`;
  await expectTotal('dot', operands, { queue }, totalOf(products, length), what);
}

async function anyLength(subject) {
  const { type, random } = subject;
  const T = TYPES[type];
  const draw = drawer(T, random, -8, 30);
  const values = range(211, draw);
  const pairs = values.map((x) => [x, draw()]);
  for (const length of [...LENGTHS.slice(1), LARGE]) {
    await expectSums(subject, values, length);
    await expectDot(subject, pairs, length);
  }
  // Equal terms all round the same way, so what is lost piles up rather than cancels.
  await expectSums(subject, [T.round(0.1)], 10_000_000);
}

async function cancellation(subject) {
  const { queue, type, random } = subject;
  const T = TYPES[type];
  const huge = T.round(type === 'f64' ? 1e40 : 1e38);
  const steps = [huge, T.round(1e20), 1, -huge, T.round(-1e20)];
  assert.equal(await sum(pack(type, steps), { queue }), 1);
  assert.equal(await sum(repeat(type, steps, 5e5), { queue }), 1e5);

  const all = drawers(T, random);
  for (const draw of all) {
    await expectSums(subject, range(3001, draw));
    await expectSums(subject, cancelling(draw, 50, [], random));
    for (const other of all) {
      const values = cancelling(draw, random.pick([2, 40, 700]), range(3, other), random);
      await expectSums(subject, values);
    }
    await expectSums(subject, cancelling(draw, 104, [T.tiny], random), 209 * 3001);
  }
}

async function ties(subject) {
  const T = TYPES[subject.type];
  for (const { precision } of Object.values(TYPES).filter(({ float }) => float)) {
    for (const scale of [1, -1, 2 ** (T.maxExponent - 1), T.normal * 2 ** 60]) {
      const half = scale * 2 ** -precision;
      // Between an even float and an odd one, an odd and an even, and below a power of two.
      for (const tie of [[half], [half, half, half], [-half / 2]]) {
        for (const nudge of [0, T.tiny, -T.tiny]) {
          const values = [scale, ...tie, nudge];
          await expectSums(subject, values);
          await expectDot(subject, [...values.map((x) => [x, 1]), [T.tiny, -T.tiny]]);
        }
      }
    }
  }
  // The parts of a tie lie far apart, and only the last term breaks it.
  const spread = [1, ...range(2 ** 14, () => 2 ** -(T.precision + 14))];
  for (const last of [0, T.tiny]) await expectSums(subject, [...spread, last]);
}

async function limits(subject) {
  const { max, tiny, normal, maxExponent, precision } = TYPES[subject.type];
  const halfStep = 2 ** (maxExponent - precision);
  for (const values of [
    [max, halfStep],
    [max, halfStep, -tiny],
    [max, max, max, -max, -max],
    [max, max, -max, -max, tiny],
    [normal, -tiny],
    [tiny, 0],
    [tiny, tiny, 0],
    [3 * tiny, 0],
  ]) {
    for (const sign of [1, -1]) {
      await expectSums(
        subject,
        values.map((x) => sign * x),
      );
    }
  }
  await expectSums(subject, [max], 70_001);
  await expectSums(subject, [tiny], 70_001);
}

async function products(subject) {
  const { type, random } = subject;
  const T = TYPES[type];
  const [least, most] = [T.tinyExponent >> 1, T.maxExponent >> 1];
  const spans = [
    [0, 1],
    [-T.precision, T.precision],
    [least - 4, least + T.precision],
    [most - 2, most],
    [T.tinyExponent, most],
  ];
  for (const [low, high] of spans) {
    const draw = drawer(T, random, low, high);
    for (const count of [1, 3, 40, 1500]) {
      const pairs = range(count, () => [draw(), draw()]);
      await expectDot(subject, pairs);
      // Only what rounding each product would have lost is left.
      const takenBack = pairs.map(([x, y]) => [T.round(x * y), -1]);
      await expectDot(subject, random.shuffle([...pairs, ...takenBack]));
    }
  }
  // Each product alone would round to zero.
  await expectDot(subject, [[T.tiny, 0.25]], 4099);
  await expectDot(subject, [[T.tiny, 0.5]], 3);
}

async function withNulls({ queue, type, random }) {
  const T = TYPES[type];
  const draw = drawer(T, random, T.tinyExponent, T.maxExponent >> 1);
  const values = cancelling(draw, 2000, [T.tiny, 1], random);
  const slots = values.flatMap((x) => (random.below(3) ? [x] : [null, x]));
  const stored = slots.map((x) => x ?? random.pick([T.max, NaN, 1]));
  const validity = bitmap(slots.length, (i) => slots[i] !== null);
  const total = totalOf(values.map(exact));
  const a = pack(type, stored);
  await expectTotal('sum', [a], { queue, validity }, total, 'terms with nulls');
  const onDevice = await queue.upload(a);
  const ones = repeat(type, [1], a.length);
  await expectTotal('dot', [ones, onDevice], { validity }, total, 'a device array');
  assert.equal(await mean(onDevice, { validity }), rounded(TYPES.f64, total, values.length));
}

// A device that is left in doubt has the sum redone exactly, some millions of elements at a time.
async function longAndDoubtful({ queue, type }) {
  const { max, tiny } = TYPES[type];
  const pattern = [max / 4, 1, tiny, 2 ** -60, -max / 4, 77, -1, -(2 ** -60), 0];
  const rounds = 1_000_003;
  const host = repeat(type, pattern, pattern.length * rounds);
  const validity = bitmap(host.length, (i) => pattern[i % pattern.length] !== 77);
  const a = await queue.upload(host);
  assert.equal(await sum(a, { validity }), rounds * tiny);
  assert.equal(await sum(host, { queue, validity }), rounds * tiny);
  assert.equal(await mean(a, { validity }), rounded(TYPES.f64, exact(tiny), pattern.length - 1));
  a.dispose();
}

async function runningSums({ queue, type, random }) {
  const T = TYPES[type];
  const check = async (values, length) => {
    const sums = await cumsum(repeat(type, values, length), { queue });
    assert.equal(sums.length, length);
    const terms = values.map(exact);
    const magnitudes = terms.map(abs);
    for (const i of length ? [0, length - 1, ...range(30, () => random.below(length))] : []) {
      const total = totalOf(terms, i + 1);
      assert.ok(
        isWithinBound(T, sums[i], i + 1, total, totalOf(magnitudes, i + 1)),
        `sum ${i} of ${length}: got ${sums[i]}, wanted ${rounded(T, total)}`,
      );
    }
  };
  const positive = range(211, drawer(T, random, 20, 20)).map(Math.abs);
  for (const length of [...LENGTHS, LARGE]) await check(positive, length);
  await check([T.round(0.1)], 10_000_000);
  for (const top of [T.tinyExponent + 30, 0, T.maxExponent - 8]) {
    const values = cancelling(drawer(T, random, top - 40, top), 20, [T.tiny], random);
    for (const length of [41, 4100, 70_001]) await check(values, length);
  }
  // Huge terms are summed apart from the rest, and here the two parts cancel.
  const huge = 2 ** (T.maxExponent - 47);
  await check([2 * huge, huge * (1 + 2 ** (1 - T.precision)), ...range(6, () => -huge / 2)], 8);
}

module.exports = [
  ...forTypes(FLOATS, 'sum', 'with dot and mean, is rounded once at any length', anyLength),
  ...forTypes(FLOATS, 'sum', 'with mean, is rounded once however much cancels', cancellation),
  ...forTypes(FLOATS, 'sum', 'with dot and mean, breaks ties by the exact total', ties),
  ...forTypes(FLOATS, 'sum', 'with mean, is rounded once at the limits of the type', limits),
  ...forTypes(FLOATS, 'sum', 'of products rounds none of them', products),
  ...forTypes(FLOATS, 'sum', 'with dot and mean, is rounded once among nulls', withNulls),
  ...forTypes(FLOATS, 'sum', 'with mean, is rounded once when millions cancel', longAndDoubtful),
  ...forTypes(FLOATS, 'cumsum', 'keeps within its error bound', runningSums),
];
