'use strict';

// The operations that do more with a null than pass it on: ensure, least and greatest.

const { column, count, decimal, from, lit, when } = require('safe-sycl');
const { failureOf } = require('../../failure');
const { blamedLine, each, lists } = require('../support');

const nullable = (values, type) => column(values, type, { nullable: true });
const required = (a) => a.ensure(a.isNull().not(), 'required');
/** Sources with no rows. The last has no types either. */
const EMPTY = [
  ['an empty table', { a: new Int32Array(0) }],
  ['a stream with no batches', []],
];

describe('ensure', () => {
  test.each([
    ['i32', nullable([1, null, 3], 'i32')],
    ['f64', nullable([1, null, 3], 'f64')],
    ['decimal', nullable(['1.5', null, '3'], decimal(5, 1))],
    ['string', { values: ['x', null, 'y'], validity: Uint8Array.of(0b101) }],
  ])('a false condition fails a null %s', async (_, a) => {
    const error = await failureOf(() => each({ a }, (r) => required(r.a)));
    expect(error).toMatchObject({ code: 'ERR_DOMAIN', index: 1, output: 'x', operands: [] });
    expect(error.message).toContain('required');
    expect(blamedLine(error)).toContain('const required');
  });

  test('a null condition fails only a value that is there', async () => {
    const a = nullable([1, 1, 1, null, null, null], 'i32');
    const holds = nullable([1, 0, null, 1, 0, null], 'u8');
    const failures = [];
    const onError = ({ index, operands }) => failures.push([index, ...operands]);
    const check = (r) => ({ x: r.a.ensure(r.holds, 'no') });
    const kept = await from({ a, holds }).select(check, { onError });
    expect(lists(kept)).toEqual({ x: [1, null, null] });
    expect(failures).toEqual([[1, 1], [2, 1], [4]]);
  });

  test('a null that first appears in a later batch fails', async () => {
    const batches = [{ a: Int32Array.of(1, 2) }, { a: nullable([3, null], 'i32') }];
    const error = await failureOf(() => each(batches, (r) => required(r.a)));
    expect(error).toMatchObject({ code: 'ERR_DOMAIN', index: 3 });
  });

  test('a branch that is not taken does not fail', async () => {
    const columns = { a: nullable([1, null], 'i32'), needed: Uint8Array.of(1, 0) };
    expect(await each(columns, (r) => when(r.needed, required(r.a), 0))).toEqual([1, 0]);
  });

  test.each(EMPTY)('a check on a total fails over %s', async (_, source) => {
    const total = (make) => from(source).aggregate((r) => ({ x: make(r.a.sum()) }));
    const checked = (sum) => sum.ensure(count().gt(0), 'required');
    for (const make of [
      required,
      (sum) => checked(sum).add(1),
      (sum) => checked(sum).coalesce(0),
      (sum) => checked(sum).cast('i64'),
      (sum) => checked(sum).greatest(0),
      (sum) => checked(sum).gt(0).or(lit(true)),
      (sum) => when(count().eq(0), checked(sum), 0),
      (sum) => when(count().eq(0), checked(sum), sum),
      (sum) => required(when(count().eq(0), sum, null)),
      (sum) => lit(null, 'i128').coalesce(checked(sum)),
    ]) {
      const error = await failureOf(() => total(make));
      expect(error).toMatchObject({
        code: 'ERR_DOMAIN',
        index: -1,
        message: expect.stringContaining('required'),
      });
    }
    expect(await total((sum) => checked(sum).orNull())).toEqual({ x: null });
    expect(await total((sum) => when(count().gt(0), checked(sum), null))).toEqual({ x: null });
    const ofRows = (r) => ({ x: required(r.a).sum() });
    expect(await from(source).aggregate(ofRows)).toEqual({ x: null });
  });
});

describe('least and greatest', () => {
  test.each(['u8', 'i32', 'i128', 'f32', 'f64'])('skip a null %s', async (type) => {
    const [a, b] = [nullable([1, 2, null, null], type), nullable([4, null, 3, null], type)];
    const numbers = async (make) => (await each({ a, b }, make)).map((x) => x && Number(x));
    expect(await numbers((r) => r.a.least(r.b))).toEqual([1, 2, 3, null]);
    expect(await numbers((r) => r.a.greatest(r.b))).toEqual([4, 2, 3, null]);
    expect(await numbers((r) => lit(2).least(r.a))).toEqual([1, 2, 2, 2]);
  });

  test('a price tier with no upper limit bills all that is above its lower one', async () => {
    const tiers = {
      used: column(['250.5', '250.5'], decimal(9, 1)),
      low: Int32Array.of(0, 100),
      high: nullable([100, null], 'i32'),
    };
    const { billed } = await from(tiers).select((r) => ({
      billed: r.used.least(r.high).sub(r.low),
    }));
    // It is a plain column, since `used` is never null.
    expect([...billed]).toEqual(['100.0', '150.5']);
  });

  test('a side that is alone takes the larger scale, and must fit it', async () => {
    const a = nullable(['7', null, '9'.repeat(38), '9'.repeat(38)], decimal(38, 0));
    const b = nullable([null, '0.25', '0.25', null], decimal(5, 2));
    const failures = [];
    const onError = ({ code, index }) => failures.push([code, index]);
    const kept = await from({ a, b }).select((r) => ({ x: r.a.least(r.b) }), { onError });
    expect(lists(kept)).toEqual({ x: ['7.00', '0.25', '0.25'] });
    expect(failures).toEqual([['ERR_OVERFLOW', 3]]);
  });

  test('a NaN, or a side that fails, is not skipped', async () => {
    const [a, none] = [Float64Array.of(1, NaN), nullable([null, null], 'f64')];
    const nan = await failureOf(() => each({ a, none }, (r) => r.none.least(r.a)));
    expect(nan).toMatchObject({ code: 'ERR_DOMAIN', index: 1 });
    const b = nullable([null, 0], 'i32');
    const zero = await failureOf(() => each({ b }, (r) => lit(1).div(r.b).greatest(5)));
    expect(zero).toMatchObject({ code: 'ERR_DOMAIN', index: 1 });
  });

  test('a null that first appears in a later batch is skipped', async () => {
    const batches = [{ a: Int32Array.of(9) }, { a: nullable([3, null], 'i32') }];
    expect(await each(batches, (r) => r.a.least(5))).toEqual([5, 3, 5]);
  });

  test.each(EMPTY)('the null total of %s is skipped', async (_, source) => {
    const totals = await from(source).aggregate((r) => ({
      floored: r.a.sum().sub(1).greatest(0),
      capped: lit(7).least(r.a.sum()),
      neither: r.a.min().least(r.a.max()),
      ofRows: r.a.greatest(0).sum(),
    }));
    expect(totals).toEqual({ floored: 0n, capped: 7n, neither: null, ofRows: null });
  });
});
