'use strict';

// A mask, which is a BoolArray, has a byte for each element, and a bitmap a bit. Either can be a `validity`.

const safe = require('safe-sycl');
const { bitmap } = require('../conformance/arrays');
const { failureOf } = require('../failure');
const { list, range } = require('./support');

const { bitAnd, BoolArray, checked, column, count, decimal, from, gt, lt, sum } = safe;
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
    const validity = new BoolArray(length);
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
    message: expect.stringMatching(/BoolArray.*64.*20/),
  });
});

describe.each([
  ['on the host', (array) => array],
  ['on a device', (array) => queue.upload(array)],
])('%s', (_, place) => {
  const amounts = Int32Array.of(10, 20, 30, 40);
  const AMBIGUOUS = /could be a mask or a bitmap.*BoolArray\.from.*subarray\(0, 1\)/;

  test('a BoolArray is a mask, wherever it came from', async () => {
    const mask = await place(BoolArray.from([true, false, true, true]));
    const { passed } = await from({ mask }).select((r) => ({ passed: r.mask }));
    expect(passed).toBeInstanceOf(BoolArray);
    for (const validity of [mask, passed]) expect(await sum(amounts, { validity })).toBe(80n);
  });

  test('plain bytes that could be either are refused by everything that takes a validity', async () => {
    const validity = await place(structuredClone(await safe.ne(amounts, 20)));
    const a = { values: amounts, validity };
    for (const call of [
      () => sum(amounts, { validity }),
      () => safe.add(amounts, 1, { validity }),
      () => from({ a }).aggregate((r) => ({ sum: r.a.sum() })),
      () => from([{ a: amounts }, { a }]).select((r) => r, { queue }),
      () => from({ amounts }).select(() => ({ a: safe.lookup(a, safe.rowIndex()) })),
      async () => (await from({ a }).upload(queue)).select((r) => r),
    ]) {
      expect(await failureOf(call)).toMatchObject({
        name: 'TypeError',
        message: expect.stringMatching(AMBIGUOUS),
      });
    }
    expect(await sum(amounts, { validity: validity.subarray(0, 1) })).toBe(10n);
  });

  test('a padded bitmap is a bitmap', async () => {
    const padded = (byte) => place(new Uint8Array(64).fill(byte, 0, 1));
    expect(await sum(amounts, { validity: await padded(0b1101) })).toBe(80n);
    // As a mask, these would say the same.
    expect(await sum(amounts, { validity: await padded(1) })).toBe(10n);
    expect(await sum(amounts, { validity: await padded(0) })).toBe(0n);
  });

  test('plain bytes that a predicate is still writing are refused too', async () => {
    const [values, validity] = [new Int32Array(2 ** 20), await place(new Uint8Array(2 ** 20))];
    const writing = safe.eq(values, 0, { out: validity, queue });
    await expect(sum(values, { validity, queue })).rejects.toThrow('a mask or a bitmap');
    await writing;
  });

  test('only a condition is written to a BoolArray', async () => {
    const out = await place(new BoolArray(4));
    await expect(safe.add(new Uint8Array(4), 3, { out })).rejects.toThrow('not a condition');
    expect(await bitAnd(await gt(amounts, 10), await lt(amounts, 40), { out })).toBe(out);
    expect(await sum(amounts, { validity: out })).toBe(50n);
  });
});

test('a BoolArray is made of conditions alone', () => {
  expect(BoolArray.from([5, 0], (x) => x > 1)).toStrictEqual(BoolArray.of(true, 0));
  for (const make of [() => BoolArray.of(0, 257), () => new BoolArray(Uint8Array.of(0, 2))]) {
    expect(make).toThrow('element 1 must be 0, 1, true or false');
  }
  expect(BoolArray.of(1, 0).map((x) => 2 * x)).toStrictEqual(Uint8Array.of(2, 0));
});

test('a device array can be made for conditions', async () => {
  const [amounts, out] = [Int32Array.of(10, 20, 30), queue.alloc('bool', 3)];
  await gt(amounts, 10, { out });
  expect(await sum(amounts, { validity: out })).toBe(50n);
  expect(await out.download()).toStrictEqual(BoolArray.of(0, 1, 1));
});

test('in a formula a BoolArray is a condition, and also its zeros and ones', async () => {
  const table = from({ paid: BoolArray.of(1, 0, 1), n: Uint8Array.of(5, 6, 7) });
  const columns = await table.select((r) => ({
    unpaid: r.paid.eq(false),
    same: r.paid.eq(r.n.gt(5)),
    either: safe.when(r.n.eq(6), true, r.paid),
    received: r.n.mul(r.paid),
  }));
  expect(columns).toStrictEqual({
    unpaid: BoolArray.of(0, 1, 0),
    same: BoolArray.of(0, 0, 1),
    either: BoolArray.of(1, 1, 1),
    received: Uint8Array.of(5, 0, 7),
  });
  const { paid, n } = await table.groupBy('paid').aggregate((r) => ({ n: r.paid.sum() }));
  expect([paid, [...n]]).toStrictEqual([BoolArray.of(0, 1), [0n, 2n]]);
});

test('a BoolArray stays a condition through what only passes its values on', async () => {
  const table = from({ paid: BoolArray.of(1, 0), n: Uint8Array.of(5, 6) });
  const columns = await table.select((r) => ({
    before: r.paid.previous(),
    caught: r.paid.orNull(),
    ensured: r.paid.ensure(r.n.gt(0), 'none'),
    chosen: safe.when(r.n.eq(6), r.paid, null),
    filled: r.paid.previous().coalesce(r.paid),
    any: r.paid.max().over(),
    mixed: safe.when(r.n.eq(6), r.paid, r.n),
  }));
  expect(safe.toRows(columns)).toEqual([
    { before: null, caught: true, ensured: true, chosen: null, filled: true, any: true, mixed: 5 },
    {
      before: true,
      caught: false,
      ensured: false,
      chosen: false,
      filled: true,
      any: true,
      mixed: 0,
    },
  ]);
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
