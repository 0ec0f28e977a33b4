'use strict';

// over, and the totals that came with it.

const { column, count, decimal, from, lit, when } = require('safe-sycl');
const { failureOf } = require('../failure');
const { blamedLine, each, lists } = require('../formulas/support');
const { columnsIn, counted, i32, skipping } = require('./support');

const nullable = (values, type) => column(values, type, { nullable: true });
const costs = {
  month: nullable([1, null, 1, null, 2], 'u8'),
  cost: nullable(['1.00', '5.00', '3.00', null, null], decimal(9, 2)),
};

describe('over', () => {
  test("gives each row its group's total, and null is a key", async () => {
    const to = { scale: 2, rounding: 'floor' };
    const shares = await each(costs, (r) => r.cost.div(r.cost.sum().over(r.month), to));
    expect(shares).toEqual(['0.25', '1.00', '0.75', null, null]);
    expect(await each(costs, (r) => count().over(r.month))).toEqual([2n, 2n, 2n, 2n, 1n]);
  });

  test('takes the rows that reach its step, whatever later steps remove', async () => {
    const table = from({ v: i32(1, 2, 4, 8) })
      .filter((r) => r.v.gt(1))
      .derive((r) => ({ all: r.v.sum().over() }))
      .filter((r) => r.v.lt(r.v.max().over()))
      .limit(1);
    expect(await columnsIn(table)).toEqual({ v: [2], all: [14n] });
  });

  test('works in keys, in totals and in another window', async () => {
    const table = from({ team: [...'aabbb'], v: i32(1, 3, 2, 2, 8) });
    const lead = (r) => r.v.sub(r.v.min().over(r.team));
    const grouped = await table
      .groupBy((r) => ({ size: count().over(r.team) }))
      .aggregate((r) => ({ lead: lead(r).sum(), best: lead(r).max().over().min() }));
    expect(lists(grouped)).toEqual({ size: [2n, 3n], lead: [2n, 6n], best: [6, 6] });
  });

  test('an operand fails its row even in a branch that is not taken', async () => {
    const hidden = (r) => when(r.v.gt(9), r.v.div(r.v).max().over(), 0);
    const error = await failureOf(() => each({ v: i32(1, 0) }, hidden));
    expect(error).toMatchObject({ name: 'DomainError', index: 1, output: 'x' });
  });

  test('with onError, a row that fails in one operand is in no window of the step', async () => {
    const table = from({ v: i32(1, 0, 2) }).derive((r) => ({
      rows: count().over(),
      ones: r.v.div(r.v).sum().over(),
    }));
    const { columns, indices } = await skipping(table);
    expect([columns, indices]).toEqual([{ v: [1, 2], rows: [2n, 2n], ones: [2n, 2n] }, [1]]);
  });

  test('with onError, the totals of one window are of the same rows', async () => {
    const table = from({ v: i32(1, 0, 2) }).derive((r) => {
      const inverse = r.v.max().over().div(r.v);
      return { mean: inverse.sum().cast('f64').div(count().cast('f64')).over() };
    });
    expect((await skipping(table)).columns.mean).toEqual([1.5, 1.5]);
  });

  test('a total that does not fit fails just the rows that use it', async () => {
    const most = '9'.repeat(38);
    const columns = { key: i32(1, 2, 2), v: column(['1', most, most], decimal(38, 0)) };
    const total = (r) => r.v.sum().over(r.key);
    const error = await failureOf(() => each(columns, total));
    expect(error).toMatchObject({ name: 'OverflowError', index: 1 });
    expect(blamedLine(error)).toContain('r.v.sum()');
    expect(await each(columns, (r) => total(r).orNull())).toEqual(['1', null, null]);
    expect(await each(columns, (r) => when(r.key.eq(1), total(r), 0))).toEqual(['1', '0', '0']);
  });

  test.each([
    ['a column', (r) => r.v.over(), /over.*total/s],
    ['a column beside a total', (r) => r.v.sum().add(r.v.cast('i128')).over(), /total/],
    ['a name for a key', (r) => r.v.sum().over('v'), /over.*expression/s],
    ['a float for a key', (r) => r.v.sum().over(r.v.cast('f64')), /f64|float/],
    ['a total for a key', (r) => r.v.sum().over(r.v.max()), /total/],
  ])('%s is refused', async (_, make, message) => {
    const error = await failureOf(() => each({ v: i32(1) }, make));
    expect(error).toMatchObject({ name: 'TypeError', message: expect.stringMatching(message) });
  });

  test('a window is no total', async () => {
    const call = () => from({ v: i32(1) }).aggregate((r) => ({ x: r.v.sum().over() }));
    expect(await failureOf(call)).toMatchObject({ name: 'TypeError' });
  });
});

describe('countDistinct, first and last', () => {
  const all = (r) => ({ n: r.x.countDistinct(), first: r.x.first(), last: r.x.last() });

  test.each([
    ['string', [null, 'b', '', 'b', 'a', null], { n: 3n, first: 'b', last: 'a' }],
    ['bool', [null, true, false], { n: 2n, first: 1, last: 0 }],
    ['date', ['2026-03-01', null], { n: 1n, first: '2026-03-01', last: '2026-03-01' }],
    ['u128', [2n ** 127n, 0n, 2n ** 64n], { n: 3n, first: 2n ** 127n, last: 2n ** 64n }],
    ['i32', [null, null], { n: 0n, first: null, last: null }],
  ])('skip the nulls of a %s', async (type, values, wanted) => {
    expect(await from({ x: nullable(values, type) }).aggregate(all)).toEqual(wanted);
  });

  test('the zeros count as one value, and so do all NaNs', async () => {
    const x = Float64Array.of(NaN, 0, 1, NaN, -0);
    new BigUint64Array(x.buffer)[3] ^= 2n ** 63n + 5n;
    expect(await from({ x }).aggregate(all)).toEqual({ n: 3n, first: NaN, last: -0 });
  });

  test('a row that onError leaves out is not counted, and does not use up its value', async () => {
    const table = from({ x: i32(7, 7, 8), v: i32(0, 1, 0) });
    const totals = (r) => ({ ...all(r), ...counted(), sum: lit(1, 'i32').div(r.v).sum() });
    const wanted = { n: 1n, first: 7, last: 7, rows: 1n, sum: 1n };
    expect(await table.aggregate(totals, { onError() {} })).toEqual(wanted);
  });
});

test('a list for `by` keeps each combination apart, nulls too', async () => {
  const columns = {
    a: nullable([0, null, 0, null, 0], 'u8'),
    b: nullable([null, 0, null, 0, 0], 'u8'),
    v: i32(1, 2, 4, 8, 16),
  };
  expect(await each(columns, (r) => r.v.cumsum({ by: [r.a, r.b] }))).toEqual([1, 2, 5, 10, 16]);
  const before = await each(columns, (r) => r.v.previous({ by: [r.a, r.b] }));
  expect(before).toEqual([null, null, 1, 2, null]);
  expect(await each(columns, (r) => r.v.cumsum({ by: [] }))).toEqual([1, 3, 7, 15, 31]);
});
