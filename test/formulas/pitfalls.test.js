'use strict';

// Inputs that have given wrong answers in other column engines.

const safe = require('safe-sycl');
const { INTEGERS, TYPES } = require('../conformance/model/types');
const { failureOf } = require('../failure');
const { each, list, lists } = require('./support');

const { column, count, decimal, from, lit, when } = safe;
const NINES = '9'.repeat(38);
const even = (scale) => ({ scale, rounding: 'half_to_even' });

/** A total of one column, which must come out the same alone and within a group. */
async function total(v, make) {
  const table = from({ v, g: new Uint8Array(v.length) });
  const { x } = await table.aggregate((r) => ({ x: make(r.v) }));
  const groups = await table.groupBy('g').aggregate((r) => ({ x: make(r.v) }));
  expect(list(groups.x)).toEqual([x]);
  return x;
}

test.each([
  [decimal(4, 3), ['9.999', '1.234', '1.234', '1.234'], '13.701'],
  [decimal(18, 0), Array(20).fill('9'.repeat(18)), '19999999999999999980'],
  [decimal(38, 0), [NINES, NINES, `-${NINES}`], NINES],
  [decimal(38, 0), [...Array(5).fill(`-${NINES}`), ...Array(4).fill(NINES)], `-${NINES}`],
])('only the final sum of %s must fit', async (type, texts, wanted) => {
  expect(await total(column(texts, type), (v) => v.sum())).toBe(wanted);
  expect(await safe.sum(column(texts, type))).toBe(wanted);
});

test.each(INTEGERS.filter((type) => TYPES[type].bits < 128))(
  'a sum and a mean of %s are wider than the column',
  async (type) => {
    const { max } = TYPES[type];
    const v = column(Array(256).fill(max), type);
    expect(await total(v, (x) => x.sum())).toBe(256n * max);
    expect(await total(v, (x) => x.mean())).toBe(Number(max));
    expect(await total(v, (x) => x.mean(even(1)))).toBe(`${max}.0`);
  },
);

test.each(INTEGERS)('a running sum of %s fails where it leaves the type', async (type) => {
  const v = column([TYPES[type].max, 1, TYPES[type].signed ? -1 : 0], type);
  const error = await failureOf(() => each({ v }, (r) => r.v.cumsum()));
  expect(error).toMatchObject({ code: 'ERR_OVERFLOW', index: 1 });
});

test('a sum of i128 may pass its limit on the way', async () => {
  const { max } = TYPES.i128;
  expect(await total(column([max, max, 1n, -max, -1n], 'i128'), (v) => v.sum())).toBe(max);
});

test('a product may be wider than 128 bits before it is rounded', async () => {
  const [a, b] = [column(['1000'], decimal(38, 18)), column(['1'], decimal(38, 18))];
  const wanted = [`1000.${'0'.repeat(18)}`];
  expect(await each({ a, b }, (r) => r.a.mul(r.b, even(18)))).toEqual(wanted);
  expect(list(await safe.mul(a, b, even(18)))).toEqual(wanted);
});

test('a mean does not pass through a double', async () => {
  const v = column(['9223372036854775807.12', '9223372036854775807.24'], decimal(38, 2));
  expect(await total(v, (x) => x.mean(even(2)))).toBe('9223372036854775807.18');
  expect(await safe.mean(v, even(2))).toBe('9223372036854775807.18');
});

test('a quotient keeps its fraction', async () => {
  const [a, b] = [column([1, 2], decimal(10, 4)), column([2, 3], decimal(10, 4))];
  expect(await each({ a, b }, (r) => r.a.div(r.b, even(4)))).toEqual(['0.5000', '0.6667']);
  expect(list(await safe.div(a, b, even(4)))).toEqual(['0.5000', '0.6667']);
});

test('rows that a total leaves out raise nothing', async () => {
  const totals = await from({ g: Int32Array.of(1, 2, 3, 4), v: Int32Array.of(0, 2, 0, 5) })
    .groupBy('g')
    .aggregate((r) => ({ x: when(r.v.ne(0), lit(10).div(r.v), null).sum() }));
  expect(lists(totals)).toEqual({ g: [1, 2, 3, 4], x: [null, 5n, null, 2n] });
});

test('a constant that fails does so only where it is taken', async () => {
  const v = Int32Array.of(0, 0, 1);
  const bad = () => lit(42, 'i32').div(0);
  expect(await each({ v }, () => when(lit(false), bad(), 1))).toEqual([1, 1, 1]);
  expect(await each({ v: v.subarray(0, 0) }, bad)).toEqual([]);
  const error = await failureOf(() => each({ v }, (r) => when(r.v.eq(1), bad(), 1)));
  expect(error).toMatchObject({ code: 'ERR_DOMAIN', index: 2 });
});

test('the bytes under a null raise nothing', async () => {
  const b = { values: BigInt64Array.of(TYPES.i64.min), validity: Uint8Array.of(0) };
  expect(await each({ a: BigInt64Array.of(86400000000n), b }, (r) => r.a.sub(r.b))).toEqual([null]);
});

test.each(['i8', 'i16', 'i32', 'i64', 'i128'])('division in %s never traps', async (type) => {
  const columns = { a: column([TYPES[type].min, 1], type), b: column([-1, 0], type) };
  for (const name of ['div', 'mod']) {
    const codes = [];
    const onError = (error) => codes.push(error.code);
    await from(columns).select((r) => ({ x: r.a[name](r.b) }), { onError });
    expect(codes).toEqual(['ERR_OVERFLOW', 'ERR_DOMAIN']);
  }
});

test('with no values a total is null, and a count is 0', async () => {
  const none = from({ v: column(['1.50'], decimal(5, 2)) }).filter((r) => r.v.lt(0));
  const totals = (r) => ({ sum: r.v.sum(), min: r.v.min(), mean: r.v.mean(even(2)), n: count() });
  expect(await none.aggregate(totals)).toEqual({ sum: null, min: null, mean: null, n: 0n });
  expect(lists(await none.groupBy('v').aggregate(totals))).toEqual({
    v: [],
    sum: [],
    min: [],
    mean: [],
    n: [],
  });
});

test('a float sum loses nothing to its order', async () => {
  const v = Float64Array.of(1e16, 1, 0.5, -1e16);
  expect(await total(v, (x) => x.sum())).toBe(1.5);
  expect(await total(v, (x) => x.mean())).toBe(0.375);
});

test('data beyond its declared precision never gives a wrong number', async () => {
  const v = new safe.DecimalArray(BigInt64Array.of(2n ** 62n, 2n ** 62n), decimal(3, 0));
  const outcomes = await Promise.allSettled([
    each({ v }, (r) => r.v.mul(r.v)).then(([x]) => x),
    total(v, (x) => x.sum()),
  ]);
  for (const [i, wanted] of [2n ** 124n, 2n ** 63n].entries()) {
    const { value, reason } = outcomes[i];
    expect([String(wanted), 'ERR_OVERFLOW']).toContain(value ?? reason.code);
  }
});
