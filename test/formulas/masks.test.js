'use strict';

// A predicate's result has a byte for each element, and a bitmap a bit. Either can be a `validity`.

const safe = require('safe-sycl');
const { bitmap } = require('../conformance/arrays');
const { failureOf } = require('../failure');
const { list, range } = require('./support');

const { bitAnd, checked, column, count, decimal, from, gt, lt, sum } = safe;
const sumOf = (values) => BigInt(values.reduce((a, b) => a + b, 0));

let queue;
beforeAll(() => {
  queue = new safe.Queue('cpu');
});
afterAll(() => queue.dispose());

describe.each([1, 8, 64, 100, 70_001])('of %i elements', (length) => {
  const numbers = range(length, (i) => 7 - (i % 11));
  const [values, kept] = [Int32Array.from(numbers), numbers.filter((x) => x > 0)];

  test.each([
    ['on the host', (array) => array],
    ['on a device', (array) => queue.upload(array)],
  ])('a mask %s selects them', async (_, place) => {
    const a = await place(values);
    const validity = await gt(a, 0);
    expect(await sum(a, { validity })).toBe(sumOf(kept));
    const table = from({ a: { values: a, validity } });
    expect(await table.aggregate((r) => ({ sum: r.a.sum(), n: r.a.count() }))).toEqual({
      sum: sumOf(kept),
      n: BigInt(kept.length),
    });
  });

  test('a mask that is still being computed selects them', async () => {
    const validity = new Uint8Array(length);
    const [, total] = await Promise.all([
      gt(values, 0, { out: validity, queue }),
      sum(values, { validity, queue }),
    ]);
    expect(total).toBe(sumOf(kept));
  });

  test('a mask stays one when it is uploaded, downloaded or combined', async () => {
    const uploaded = await queue.upload(await gt(values, 0));
    expect(await sum(values, { validity: uploaded })).toBe(sumOf(kept));
    const downloaded = await uploaded.download();
    expect(await sum(values, { validity: downloaded })).toBe(sumOf(kept));
    const both = await bitAnd(downloaded, await lt(values, 5));
    expect(await sum(values, { validity: both })).toBe(sumOf(kept.filter((x) => x < 5)));
  });

  test("a formula's condition and a comparison of decimals are masks", async () => {
    const { positive } = await from({ values }).select((r) => ({ positive: r.values.gt(0) }));
    expect(await sum(values, { validity: positive })).toBe(sumOf(kept));
    const prices = column(numbers, decimal(9, 2));
    expect(await sum(prices, { validity: await gt(prices, '0.5') })).toBe(`${sumOf(kept)}.00`);
  });

  test('a checked result gives the nulls of a mask as a bitmap', async () => {
    const result = await checked.add(values, 1, { validity: await gt(values, 0) });
    expect(result.validity).toEqual(bitmap(length, (i) => numbers[i] > 0));
  });
});

test('a mask may be longer than the values, or a view of one', async () => {
  const values = Int32Array.from(range(200));
  const validity = await gt(values, 2);
  expect(await sum(values.subarray(0, 10), { validity })).toBe(42n);
  expect(await sum(values.subarray(1, 5), { validity: validity.subarray(1) })).toBe(7n);
});

test('a slice of a mask is a mask, however it is cut', async () => {
  const values = Int32Array.from(range(64));
  const mask = await gt(values, 60);
  for (const validity of [mask.slice(), mask.slice().slice(), mask.subarray(0).slice()]) {
    expect(await sum(values, { validity })).toBe(61n + 62n + 63n);
  }
});

test('a mask that is too short is refused, although it would do as a bitmap', async () => {
  const validity = await gt(new Int8Array(20), -1);
  expect(await failureOf(() => sum(new Int8Array(64), { validity }))).toMatchObject({
    name: 'RangeError',
    message: expect.stringMatching(/predicate's result.*64.*20/),
  });
});

test('a padded bitmap is a bitmap, even if it looks like a mask', async () => {
  const validity = new Uint8Array(64).fill(1, 0, 8);
  expect(await sum(Int32Array.from(range(64)), { validity })).toBe(8n * 28n);
});

test('an array stops being a mask when something else is written to it', async () => {
  const out = await gt(new Int8Array(16), -1);
  await safe.add(new Uint8Array(16), 3, { out });
  expect(await sum(Int32Array.from(range(16)), { validity: out })).toBe(0n + 1n + 8n + 9n);
});

test('the batches of a stream may have masks, bitmaps or neither', async () => {
  const values = Int32Array.from(range(20));
  const batches = [
    { v: { values, validity: await gt(values, 16) } },
    { v: { values, validity: bitmap(20, (i) => i < 2) } },
    { v: values.subarray(5, 6) },
  ];
  for (const order of [batches, batches.toReversed()]) {
    const { v, n } = await from(order)
      .groupBy('v')
      .aggregate(() => ({ n: count() }));
    expect(list(v)).toEqual([0, 1, 5, 17, 18, 19, null]);
    expect(list(n).at(-1)).toBe(35n);
  }
});
