'use strict';

// Float reductions: their repeatability, and what they say of values that are not finite.

const assert = require('node:assert/strict');
const { cumsum, dot, max, mean, min, sum } = require('safe-sycl');
const { ARRAYS, bitmap, pack, repeat } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues } = require('../expect');
const { LARGE, range } = require('../inputs');
const { modelOf } = require('../model');
const { FLOATS, SNAN, TYPES, domain, outOfRange } = require('../model/types');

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
  ...forTypes(FLOATS, 'sum', 'survives cancellation, subnormals and huge terms', hardTotals),
  ...forTypes(FLOATS, 'sum', 'with dot and cumsum, is the same on every run', repeatable),
  ...forTypes(FLOATS, 'sum', 'names the first term that is not finite or null', badElements),
  ...forTypes(FLOATS, 'sum', 'reports a total that is not finite', badTotals),
  ...forTypes(FLOATS, 'min', 'and max order zeros and infinities, and refuse NaN', specialExtremes),
];
