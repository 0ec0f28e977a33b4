'use strict';

// Integer sums, and the extremes of every type. All of these are exact.

const assert = require('node:assert/strict');
const { cumsum, dot, max, mean, min, sum } = require('safe-sycl');
const { ARRAYS, bitmap, pack, repeat, shifted, toJavaScript } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues, shownOperands } = require('../expect');
const { LARGE, LENGTHS, edges, range } = require('../inputs');
const { modelOf } = require('../model');
const { divide, nearest } = require('../model/exact');
const { totalOf } = require('../model/totals');
const { ALL, INTEGERS, TYPES, outOfRange } = require('../model/types');

const PERIOD = 211;

function patternOf(type, random) {
  return range(PERIOD, () => (random.below(2) ? random.value(type) : random.pick(edges(type))));
}

async function exactTotals({ queue, type, random }) {
  const [p, q] = [patternOf(type, random), patternOf(type, random)];
  const present = range(PERIOD, () => random.below(3) > 0);
  for (const length of [...LENGTHS, LARGE]) {
    const [a, b] = [shifted(repeat(type, p, length), 1), repeat(type, q, length)];
    for (const validity of [undefined, bitmap(length, (i) => present[i % PERIOD])]) {
      const over = (term) => {
        const terms = range(PERIOD, (i) => (!validity || present[i] ? term(i) : 0n));
        return totalOf(terms, length);
      };
      const [total, count, products] = [(i) => p[i], () => 1n, (i) => p[i] * q[i]].map(over);
      const average = count && nearest(TYPES.f64, divide(total << 200n, count, 'floor'), -200);
      const options = { queue, validity };
      const got = [await sum(a, options), await dot(a, b, options), await mean(a, options)];
      const wanted = [total, products, count ? average : null];
      assert.deepEqual(got, wanted, `sum, dot, mean of ${length}: got ${got}, wanted ${wanted}`);
    }
  }
}

async function totalsOfLimits({ queue, type }) {
  const T = TYPES[type];
  const length = BigInt(LARGE);
  const [lows, highs] = await Promise.all(
    [T.min, T.max].map((x) => queue.upload(repeat(type, [x], LARGE))),
  );
  assert.equal(await sum(lows), T.min * length);
  assert.equal(await sum(highs), T.max * length);
  assert.equal(await dot(lows, lows), T.min * T.min * length);
  assert.equal(await dot(lows, highs), T.min * T.max * length);
  assert.equal(await dot(highs, highs), T.max * T.max * length);
  assert.equal(await mean(highs), Number(T.max));
  for (const array of [lows, highs]) array.dispose();
}

async function totalsThatMustFit({ queue, type }) {
  const T = TYPES[type];
  for (const limit of INTEGERS) {
    const L = TYPES[limit];
    const lists = [[T.max], [T.min], [T.max, 1n], [T.min, T.signed ? -1n : 0n], []];
    for (const values of lists) {
      const total = values.reduce((a, b) => a + b, 0n);
      const [a, ones] = [pack(type, values), repeat(type, [1n], values.length)];
      const options = { queue, type: limit };
      const calls = { sum: () => sum(a, options), dot: () => dot(a, ones, options) };
      for (const [name, call] of Object.entries(calls)) {
        if (total >= L.min && total <= L.max) assert.equal(await call(), total);
        else await expectFailure(call(), outOfRange(L, name, total < 0n), -1);
      }
    }
  }
}

async function emptyTotals({ queue, type }) {
  const nulls = [repeat(type, edges(type), 9), { queue, validity: new Uint8Array(2) }];
  const empty = [new ARRAYS[type](0), queue.alloc(type, 0)].map((a) => [a, { queue }]);
  for (const [a, options] of [nulls, ...empty]) {
    assert.equal(await sum(a, options), TYPES[type].zero);
    assert.equal(await dot(a, a, options), TYPES[type].zero);
    for (const reduce of [min, max, mean]) assert.equal(await reduce(a, options), null);
  }
}

async function extremes({ queue, type, random }) {
  const T = TYPES[type];
  const inner = (x) => x > T.min && x < T.max;
  const pattern = patternOf(type, random).filter((x) => inner(x) && x !== 0);
  const expectExtremes = async (a, options, values) => {
    const sorted = values.toSorted((x, y) => (x < y ? -1 : 1));
    const wanted = [sorted[0], sorted.at(-1)].map((x) => toJavaScript(type, x));
    const got = [await min(a, options), await max(a, options)];
    assert.deepEqual(got, wanted, `of ${a.length}: got ${got}, wanted ${wanted}`);
  };
  // One sign at a time, so that a fold which starts from zero is caught.
  for (const values of [pattern.filter((x) => x > 0), pattern.filter((x) => x < 0)]) {
    if (values.length > 0) await expectExtremes(pack(type, values), { queue }, values);
  }
  for (const length of [...LENGTHS.filter((n) => n > 2), LARGE]) {
    const a = shifted(repeat(type, pattern, length), 3);
    await expectExtremes(a, { queue }, pattern.slice(0, length));
    const [low, high] = [length - 1, random.below(length - 1)];
    a.fill(toJavaScript(type, T.min), low).fill(toJavaScript(type, T.max), high, high + 1);
    await expectExtremes(a, { queue }, [T.min, T.max]);
    const present = (i) => i !== low && i !== high;
    const rest = range(Math.min(length, 3 * PERIOD)).filter(present);
    const values = rest.map((i) => pattern[i % pattern.length]);
    await expectExtremes(a, { queue, validity: bitmap(length, present) }, values);
  }
}

/** Terms whose running sum wanders over the whole type and returns to zero, with those sums. */
function walk(type, random, length) {
  const T = TYPES[type];
  if (!T.signed) {
    const step = T.max / BigInt(length + 1);
    const terms = range(PERIOD, () => (step * BigInt(random.below(100))) / 100n);
    const a = repeat(type, terms, length);
    // In a narrow type that step is zero, so a few ones are spread over the tiles.
    const ones = step < 100n ? range(100, () => random.below(length)) : [];
    if (step < 100n) a.fill(toJavaScript(type, 0n));
    for (const i of ones) a.fill(toJavaScript(type, 1n), i, i + 1);
    return [a, pack(type, prefixes(a))];
  }
  const sums = [...range(PERIOD - 1, () => random.value(type) / 3n), 0n];
  const terms = sums.map((x, i) => x - sums.at(i - 1));
  return [repeat(type, terms, length), repeat(type, sums, length)];
}

function prefixes(terms) {
  let total = 0n;
  return Array.from(terms, (x) => (total += BigInt(x)));
}

async function runningSums({ queue, type, random }) {
  for (const length of [...LENGTHS, TYPES[type].signed ? LARGE : 2 ** 17 + 4099]) {
    const [a, wanted] = walk(type, random, length);
    expectSame(await cumsum(shifted(a, 1), { queue }), wanted);
    const x = await queue.upload(a);
    assert.equal(await cumsum(x, { out: x }), x);
    expectSame(await x.download(), wanted, 'in place on the device');
    x.dispose();
    const moved = shifted(a, 0);
    const out = new ARRAYS[type](moved.buffer, a.BYTES_PER_ELEMENT, length);
    expectSame(await cumsum(moved, { queue, out }), wanted, 'one past its operand');
    expectSame(await cumsum(a, { queue, out: a }), wanted, 'in place');
  }
}

async function runningSumsWithNulls({ queue, type, random }) {
  for (const length of [9, 257, 2 ** 17 + 5]) {
    const present = new Set(range(40, () => 1 + random.below(length - 1)));
    const a = repeat(type, [TYPES[type].max], length);
    for (const i of present) a.fill(toJavaScript(type, 3n), i, i + 1);
    const wanted = prefixes(range(length, (i) => (present.has(i) ? 3 : 0)));
    const validity = bitmap(length, (i) => present.has(i));
    expectValues(await cumsum(a, { queue, validity }), type, wanted);
  }
}

async function firstPrefixThatFails({ queue, type, random }) {
  const T = TYPES[type];
  for (const [limit, step] of [[T.max, 1n], ...(T.signed ? [[T.min, -1n]] : [])]) {
    for (const length of [3, 257, 4097, LARGE]) {
      const index = 1 + random.below(length - 2);
      const a = new ARRAYS[type](length);
      a.fill(toJavaScript(type, limit), 0, 1).fill(toJavaScript(type, step), index, index + 1);
      // Later terms bring a signed sum back into range, and then out of it in every tile.
      a.fill(toJavaScript(type, T.signed ? -step : T.max), index + 1);
      a.fill(toJavaScript(type, limit), index + 2);
      const [failure, operands] = [modelOf('add', type)(limit, step), [limit, step]];
      const shown = shownOperands([type, type], operands);
      await expectFailure(cumsum(a, { queue }), failure, index, shown);
      await expectFailure(cumsum(a, { queue, out: a }), failure, index, shown);
    }
  }
}

module.exports = [
  ...forTypes(INTEGERS, 'sum', 'with dot and mean, is exact at any length', exactTotals),
  ...forTypes(INTEGERS, 'sum', 'with dot and mean, is exact on a million limits', totalsOfLimits),
  ...forTypes(INTEGERS, 'sum', 'with dot, fits the type asked for or fails', totalsThatMustFit),
  ...forTypes(ALL, 'sum', 'and the other reductions define their empty case', emptyTotals),
  ...forTypes(ALL, 'min', 'and max find an extreme anywhere but under a null', extremes),
  ...forTypes(INTEGERS, 'cumsum', 'is exact at any length, also in place', runningSums),
  ...forTypes(INTEGERS, 'cumsum', 'gives a null the sum so far', runningSumsWithNulls),
  ...forTypes(INTEGERS, 'cumsum', 'fails at the first prefix out of range', firstPrefixThatFails),
];
