'use strict';

// `validity` is a bitmap, unless it is a BoolArray, which has a byte for each element.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const arrays = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame } = require('../expect');
const { LARGE, range } = require('../inputs');
const { modelOf } = require('../model');

const { bitAnd, cumsum, dot, gt, isfinite, lt, max, mean, sub, sum } = safe;
const { bitmap } = arrays;
const repeat = (type, values, length) => arrays.repeat(type, values.map(BigInt), length);
const LENGTHS = [1, 2, 7, 8, 9, 64, 65, 4097, LARGE];
const PATTERN = [3, 0, 3, 3, 0, 0, 3, 0, 3, 3, 3];

/** How many of the first `length` elements of the pattern are not 0. */
function countIn(length) {
  const times = (i) => Math.ceil((length - i) / PATTERN.length);
  return PATTERN.reduce((count, x, i) => count + (x ? times(i) : 0), 0);
}

const onHost = async (array) => (array instanceof safe.DeviceArray ? array.download() : array);

/** Runs `check(place, options)` with arrays on the host, and then with arrays on the device. */
async function onBothSides(queue, check) {
  for (const place of [async (a) => a, (a) => queue.upload(a)]) await check(place, { queue });
}

function everyCall({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    for (const length of LENGTHS) {
      const a = await place(repeat(type, PATTERN, length));
      const options = { ...on, validity: await gt(a, 0, on) };
      const twos = repeat(type, [2], length);
      assert.equal(Number(await sum(twos, options)), 2 * countIn(length));
      assert.equal(Number(await dot(twos, a, options)), 6 * countIn(length));
      assert.equal(await mean(a, options), 3);
      assert.equal(Number((await cumsum(twos, options)).at(-1)), 2 * countIn(length));
      const less = PATTERN.map((x) => x && 2);
      expectSame(await onHost(await sub(a, 1, options)), repeat(type, less, length));
    }
  });
}

function failures({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    const a = await place(repeat(type, [0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 3], 99));
    const validity = await gt(a, 0, on);
    const call = sub(a, 4, { ...on, validity });
    await expectFailure(call, modelOf('sub', type)(3n, 4n), 10);
    const result = await safe.checked.sub(a, 4, { ...on, validity });
    expectSame(
      await onHost(result.validity),
      bitmap(99, (i) => i % 11 === 3),
    );
  });
}

function finiteOnly({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    const ones = await place(repeat(type, [1], 64));
    assert.equal(await sum(ones, { ...on, validity: await isfinite(ones, on) }), 64);
    const a = await place(arrays.repeat(type, [1, NaN, 2, Infinity], 4000));
    const options = { ...on, validity: await isfinite(a, on) };
    assert.deepEqual([await sum(a, options), await max(a, options)], [3000, 2]);
  });
}

function otherLengths({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    const validity = await gt(await place(repeat(type, PATTERN, 100)), 0, on);
    for (const length of [1, 12, 13, 99]) {
      const total = await sum(repeat(type, [1], length), { ...on, validity });
      assert.equal(Number(total), countIn(length));
    }
    // As a bitmap it would be long enough.
    await assert.rejects(sum(repeat(type, [1], 101), { ...on, validity }), {
      code: 'ERR_OUT_OF_RANGE',
      message: /a BoolArray, needs 101 bytes for 101 elements \(got 100\)/,
    });
  });
}

function stillBeingComputed({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    const a = await place(repeat(type, PATTERN, LARGE));
    const out = await place(new safe.BoolArray(LARGE).fill(1));
    const [, average] = await Promise.all([
      gt(a, 0, { ...on, out }),
      mean(a, { ...on, validity: out }),
    ]);
    assert.equal(average, 3);
  });
}

async function derived({ queue, type }) {
  const a = repeat(type, range(100), 100);
  const totalUnder = async (validity) => Number(await sum(a, { queue, validity }));
  const [above, below] = [await gt(a, 89, { queue }), await lt(a, 92, { queue })];
  assert.equal(await totalUnder(await bitAnd(above, below, { queue })), 90 + 91);
  const uploaded = await queue.upload(below);
  assert.equal(await totalUnder(uploaded), (91 * 92) / 2);
  assert.equal(await totalUnder(await uploaded.download()), (91 * 92) / 2);
  for (const validity of [below.subarray(90), below.slice(90), below.subarray(80).slice(10)]) {
    assert.equal(Number(await sum(a.subarray(90), { queue, validity })), 90 + 91);
  }
}

function paddedBitmaps({ queue, type }) {
  return onBothSides(queue, async (place, on) => {
    // Arrow pads to 64 bytes, and so these have a byte for each element.
    for (const length of [2, 9, 64]) {
      const ones = repeat(type, [1], length);
      const total = await sum(ones, { ...on, validity: await place(new Uint8Array(64).fill(2)) });
      assert.equal(Number(total), Math.ceil((length - 1) / 8));
      const ambiguous = { ...on, validity: await place(new Uint8Array(64).fill(1)) };
      await assert.rejects(sum(ones, ambiguous), /could be a mask or a bitmap/);
    }
  });
}

module.exports = [
  ...forTypes(['u32', 'i64', 'i128', 'f64'], 'sum', 'and other calls take a mask', everyCall),
  ...forTypes(['u32'], 'sub', 'judges only what a mask keeps', failures),
  ...forTypes(['f32', 'f64'], 'sum', 'takes the result of isfinite as a mask', finiteOnly),
  ...forTypes(['u32'], 'sum', 'takes a longer mask, and refuses a shorter', otherLengths),
  ...forTypes(['u32', 'f32'], 'sum', 'takes a mask still being computed', stillBeingComputed),
  ...forTypes(['u32'], 'sum', 'takes masks that were combined, moved or sliced', derived),
  ...forTypes(['u32'], 'sum', 'takes a padded bitmap for a bitmap', paddedBitmaps),
];
