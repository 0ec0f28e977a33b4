'use strict';

// Float sums: their accuracy, their repeatability, and what they say of values that are not finite.

const assert = require('node:assert/strict');
const { cumsum, dot, max, mean, min, sum } = require('safe-sycl');
const { ARRAYS, bitmap, pack, repeat } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues } = require('../expect');
const { LARGE, LENGTHS, range } = require('../inputs');
const { modelOf } = require('../model');
const { abs, nearest, rankOf } = require('../model/exact');
const { FLOATS, SNAN, TYPES, domain, outOfRange } = require('../model/types');

const PERIOD = 211;

/** A plain sum of a million of these terms is off by hundreds of units in the last place. */
function expectClose(T, got, wanted, what) {
  const error = abs(rankOf(T, T.round(got)) - rankOf(T, T.round(wanted)));
  assert.ok(error <= 2n, `${what}: got ${got}, wanted ${wanted}`);
}

/** Whole numbers that use every bit of the type, with the exact sum of the first n as a bigint. */
function terms(T, random) {
  const whole = range(PERIOD, () => random.bits(T.precision));
  const totalOf = (n, term) =>
    whole.reduce((total, x, i) => total + term(x) * BigInt(Math.ceil((n - i) / PERIOD)), 0n);
  return [(length) => repeat(T.name, whole, length), totalOf];
}

async function accurateTotals({ queue, type, random }) {
  const T = TYPES[type];
  const [make, totalOf] = terms(T, random);
  for (const length of [...LENGTHS.slice(1), LARGE]) {
    const a = make(length);
    const [total, squares] = [totalOf(length, (x) => x), totalOf(length, (x) => x * x)];
    expectClose(T, await sum(a, { queue }), nearest(T, total), `the sum of ${length}`);
    expectClose(T, await dot(a, a, { queue }), nearest(T, squares), `the dot of ${length}`);
    expectClose(T, await mean(a, { queue }), Number(total) / length, `the mean of ${length}`);
  }
}

async function accuratePrefixes({ queue, type, random }) {
  const T = TYPES[type];
  const [make, totalOf] = terms(T, random);
  for (const length of [...LENGTHS, LARGE]) {
    const sums = await cumsum(make(length), { queue });
    assert.equal(sums.length, length);
    for (const i of length ? [0, length - 1, ...range(40, () => random.below(length))] : []) {
      const wanted = nearest(
        T,
        totalOf(i + 1, (x) => x),
      );
      expectClose(T, sums[i], wanted, `prefix ${i} of ${length}`);
    }
  }
}

// Equal terms all round the same way, so what is lost piles up rather than cancels.
async function longRuns({ queue, type }) {
  const T = TYPES[type];
  const a = new ARRAYS[type](10_000_000).fill(0.1);
  const wanted = a[0] * a.length;
  expectClose(T, await sum(a, { queue }), wanted, 'the sum');
  expectClose(T, (await cumsum(a, { queue })).at(-1), wanted, 'the last prefix');
}

async function hardTotals({ queue, type }) {
  const { max: most, tiny, precision } = TYPES[type];
  const big = 2 ** (precision + 2);
  assert.equal(await sum(pack(type, [big, 1, -big]), { queue }), 1);
  assert.equal(await sum(repeat(type, [big, 1, -big], 3000), { queue }), 1000);
  assert.equal(await sum(repeat(type, [tiny], 1001), { queue }), 1001 * tiny);
  assert.equal(await dot(pack(type, [tiny, tiny]), pack(type, [2, 3]), { queue }), 5 * tiny);
  assert.equal(await sum(pack(type, [most, most, -most]), { queue }), most);
  assert.equal(await mean(repeat(type, [most], 64), { queue }), most);
  expectValues(await cumsum(pack(type, [tiny, tiny]), { queue }), type, [tiny, 2 * tiny]);
  expectValues(await cumsum(pack(type, [big, 1, -big]), { queue }), type, [big, big, 1]);
}

async function repeatable({ queue, type, random }) {
  const values = range(5003, () => (random.below(2 ** 30) - 2 ** 29) * 2 ** -random.below(60));
  const a = repeat(type, values, LARGE);
  const x = await queue.upload(a);
  const totals = (array) => Promise.all([sum(array, { queue }), dot(array, array, { queue })]);
  const [first, sums] = [await totals(a), await cumsum(a, { queue })];
  for (const array of [a, x, x]) {
    assert.deepEqual(await totals(array), first);
    expectSame(await cumsum(array, { queue, out: new ARRAYS[type](LARGE) }), sums);
  }
  x.dispose();
}

async function badElements({ queue, type, random }) {
  const [add, mul] = [modelOf('add', type), modelOf('mul', type)];
  for (const length of [2, 257, LARGE]) {
    for (const bad of [NaN, SNAN, Infinity, -Infinity]) {
      const index = random.below(length - 1);
      const [a, ones] = range(2, () => repeat(type, [1], length));
      a.set(pack(type, [bad]), index);
      a[length - 1] = NaN;
      await expectFailure(sum(a, { queue }), add(0, bad), index, [+bad]);
      await expectFailure(mean(a, { queue }), add(0, bad), index, [+bad]);
      await expectFailure(dot(a, ones, { queue }), mul(bad, 1), index, [+bad, 1]);
      await expectFailure(cumsum(a, { queue }), add(index, bad), index, [index, +bad]);

      const options = { queue, validity: bitmap(length, (i) => i !== index && i < length - 1) };
      assert.equal(await sum(a, options), length - 2);
      assert.equal(await dot(a, a, options), length - 2);
      assert.equal(await mean(a, options), length > 2 ? 1 : null);
      assert.equal(await max(a, options), length > 2 ? 1 : null);
      const sums = await cumsum(a, options);
      assert.deepEqual([sums[index], sums[length - 1]], [index, length - 2]);
    }
  }
}

async function badTotals({ queue, type }) {
  const T = TYPES[type];
  for (const limit of [T.max, T.min]) {
    const [a, ones] = [pack(type, [0, limit, limit]), pack(type, [1, 1, 1])];
    await expectFailure(sum(a, { queue }), outOfRange(T, 'sum', limit < 0), -1);
    await expectFailure(dot(a, ones, { queue }), outOfRange(T, 'dot', limit < 0), -1);
    await expectFailure(dot(a, a, { queue }), outOfRange(T, 'multiplication', false), 1);
    const failure = outOfRange(T, 'addition', limit < 0);
    await expectFailure(cumsum(a, { queue }), failure, 2, [limit, limit]);
  }
  const twice = pack(type, [TYPES.f32.max, TYPES.f32.max]);
  assert.equal(await sum(twice, { queue, type: 'f64' }), 2 * TYPES.f32.max);
  await expectFailure(sum(twice, { queue, type: 'f32' }), outOfRange(TYPES.f32, 'sum', false), -1);
}

async function specialExtremes({ queue, type }) {
  const { tiny } = TYPES[type];
  for (const x of [0, tiny, Infinity]) {
    for (const a of [pack(type, [x, -x]), pack(type, [-x, x])]) {
      assert.deepEqual([await min(a, { queue }), await max(a, { queue })], [-x, x]);
    }
  }
  const failure = domain(`Operation with NAN detected in ${type} comparison`);
  for (const length of [2, 4097, LARGE]) {
    const a = repeat(type, [Infinity, 1], length).fill(NaN, length >> 1);
    for (const reduce of [min, max]) {
      await expectFailure(reduce(a, { queue }), failure, length >> 1, [NaN]);
    }
  }
}

module.exports = [
  ...forTypes(FLOATS, 'sum', 'with dot and mean, is accurate at any length', accurateTotals),
  ...forTypes(FLOATS, 'cumsum', 'is accurate at any length', accuratePrefixes),
  ...forTypes(FLOATS, 'sum', 'with cumsum, does not drift over equal terms', longRuns),
  ...forTypes(FLOATS, 'sum', 'survives cancellation, subnormals and huge terms', hardTotals),
  ...forTypes(FLOATS, 'sum', 'with dot and cumsum, is the same on every run', repeatable),
  ...forTypes(FLOATS, 'sum', 'names the first term that is not finite or null', badElements),
  ...forTypes(FLOATS, 'sum', 'reports a total that is not finite', badTotals),
  ...forTypes(FLOATS, 'min', 'and max order zeros and infinities, and refuse NaN', specialExtremes),
];
