'use strict';

// What goes into a formula and what comes out, and the expressions that random formulas leave out.

const safe = require('safe-sycl');
const { RELATIONS } = require('../conformance/model');
const { failureOf } = require('../failure');
const { each, lists, range } = require('./support');

const { checked, column, count, decimal, from, lit, lookup, rowIndex, when } = safe;

describe('a result', () => {
  const a = Int32Array.of(4, 5);

  test('is { values, validity } if it can hold nulls, whether or not it does', async () => {
    const result = await from({ a, b: await checked.add(a, 1) }).select((r) => ({
      plain: r.a,
      filled: r.b.coalesce(r.a),
      tested: r.b.isNull(),
      carried: r.a.add(r.b),
      caught: r.a.add(1).orNull(),
    }));
    const validity = Uint8Array.of(0b11);
    expect(result).toEqual({
      plain: a,
      filled: Int32Array.of(5, 6),
      tested: Uint8Array.of(0, 0),
      carried: { values: Int32Array.of(9, 11), validity },
      caught: { values: Int32Array.of(5, 6), validity },
    });
    expect(result.plain.buffer).not.toBe(a.buffer);
  });

  test('of groups can hold nulls only if its rows can', async () => {
    const result = await from({ a, b: await checked.add(a, 1) })
      .groupBy('a')
      .aggregate((r) => ({ plain: r.a.max(), maybe: r.b.max(), n: r.b.count() }));
    expect(result).toEqual({
      a,
      plain: a,
      maybe: { values: Int32Array.of(5, 6), validity: Uint8Array.of(0b11) },
      n: BigInt64Array.of(1n, 1n),
    });
  });

  test('that is a scalar is a number, a bigint or the text of a decimal', async () => {
    const table = from({ a, price: column(['1.5', '-2'], decimal(5, 2)) });
    const totals = await table.aggregate((r) => ({
      least: r.a.min(),
      sum: r.a.sum(),
      mean: r.a.mean(),
      n: count(),
      price: r.price.sum(),
      any: r.a.gt(4).max(),
      size: when(count().gt(1), 'many', 'few'),
    }));
    expect(totals).toEqual({
      ...{ least: 4, sum: 9n, mean: 4.5, n: 2n },
      ...{ price: '-0.50', any: 1, size: 'many' },
    });
  });

  test('can be the table of another formula', async () => {
    const first = await from({ a }).select((r) => ({ big: r.a.gt(4), before: r.a.previous() }));
    const table = from(first).filter((r) => r.big);
    expect(lists(await table.select((r) => r))).toEqual({ big: [1], before: [4] });
  });

  test('may use the keys beside the totals', async () => {
    const result = await from({ a: Int32Array.of(3, 4, 3) })
      .groupBy('a')
      .aggregate((r) => ({ x: r.a.cast('i64').mul(count()) }));
    expect(lists(result)).toEqual({ a: [3, 4], x: [6n, 4n] });
  });

  test('may have any name', async () => {
    const table = from(Object.fromEntries(['__proto__', 'then'].map((name) => [name, a])));
    const result = await table.select((r) => ({ ['__proto__']: r.then, then: r.__proto__ }));
    expect(Object.entries(result)).toEqual([
      ['__proto__', a],
      ['then', a],
    ]);
  });
});

describe('a table', () => {
  test('is not changed by a filter, and can be used again', async () => {
    const all = from({ a: Int8Array.of(1, 2, 3) });
    const some = all.filter((r) => r.a.gt(1));
    const rows = (table) => table.select(() => ({ row: rowIndex() }));
    const results = await Promise.all([all, some, some.filter((r) => r.a.lt(3)), all].map(rows));
    expect(results.map(({ row }) => row.join())).toEqual(['0,1,2', '1,2', '1', '0,1,2']);
  });

  test('may mix host arrays, shared memory and device arrays', async () => {
    const queue = new safe.Queue('cpu');
    const shared = new Int32Array(new SharedArrayBuffer(12)).fill(10);
    const columns = { a: Int32Array.of(1, 2, 3), shared, far: await queue.upload(shared) };
    expect(await each(columns, (r) => r.a.add(r.shared).mul(r.far))).toEqual([110, 120, 130]);
    columns.far.dispose();
    expect(await failureOf(() => each(columns, (r) => r.far))).toMatchObject({
      code: 'ERR_DISPOSED',
    });
    queue.dispose();
  });

  test('is computed on the device that is named, or that holds its columns', async () => {
    const queue = new safe.Queue('opencl:0');
    const a = Int32Array.of(1, 2, 3);
    const squares = (column, options) =>
      from({ column }).aggregate((r) => ({ x: r.column.mul(r.column).sum() }), options);
    expect(await squares(a, { queue })).toEqual({ x: 14n });
    expect(await squares(await queue.upload(a))).toEqual({ x: 14n });
    queue.dispose();
  });

  test('of no batches has counts of 0, null totals and empty columns', async () => {
    const totals = (r) => ({ n: count(), some: r.a.count(), sum: r.a.mul(2).sum() });
    expect(await from([]).aggregate(totals)).toEqual({ n: 0n, some: 0n, sum: null });
    expect(lists(await from([]).groupBy('k').aggregate(totals))).toEqual({
      ...{ k: [], n: [], some: [], sum: [] },
    });
    expect(await each([], (r) => r.a.add(1))).toEqual([]);
  });

  test.each([
    ['null', null],
    ['a typed array', Int8Array.of(1)],
    ['a promise', Promise.resolve({})],
    ['a list of rows', [{ a: 1 }]],
    ['a list of columns', [Int8Array.of(1)]],
    ['a Map', new Map([['a', Int8Array.of(1)]])],
  ])('cannot be %s', async (_, data) => {
    expect(await failureOf(() => each(data, (r) => r.a))).toMatchObject({
      code: 'ERR_INVALID_ARG_TYPE',
    });
  });
});

describe('expressions', () => {
  test('a comparison with any literal is exact, and cannot fail', async () => {
    const a = Uint8Array.of(0, 1, 2, 255);
    const literals = [-1, 0, 1, '1.0', '1.5', '-0.5', '254.999', 255, '255.5', 256, 2n ** 200n];
    for (const [name, holds] of Object.entries(RELATIONS)) {
      for (const literal of literals) {
        const truth = (x, y) => Number(holds(Number(x), Number(y)));
        const got = await from({ a }).select((r) => ({
          left: r.a[name](literal),
          right: lit(literal)[name](r.a),
        }));
        expect([name, literal, lists(got)]).toEqual([
          name,
          literal,
          {
            left: [...a].map((x) => truth(x, literal)),
            right: [...a].map((x) => truth(literal, x)),
          },
        ]);
      }
    }
  });

  test('isIn passes over values that the type cannot hold', async () => {
    const price = column(['1.50', '2', '-3'], decimal(5, 2));
    const values = new Set(['1.5', '2.001', -3, '1e30']);
    expect(await each({ price }, (r) => r.price.isIn(values))).toEqual([1, 0, 1]);
    const x = Float64Array.of(-0, NaN, 1.5, 2);
    expect(await each({ x }, (r) => r.x.isIn([NaN, 0, 1.5]))).toEqual([1, 0, 1, 0]);
  });

  test('literals alone take the plainest type', async () => {
    const result = await from({ a: Int8Array.of(0, 1) }).select((r) => ({
      whole: when(r.a.eq(0), 1, 2),
      real: lit(0.5),
      text: lit('0.5'),
      money: lit('0.5').mul(3),
      narrow: when(r.a.eq(0), 1, 2).add(r.a),
    }));
    expect(result).toEqual({
      whole: BigInt64Array.of(1n, 2n),
      real: Float64Array.of(0.5, 0.5),
      text: ['0.5', '0.5'],
      money: column(['1.5', '1.5'], decimal(2, 1)),
      narrow: Int8Array.of(1, 3),
    });
  });

  test('a lookup of strings gives keys, and can be compared', async () => {
    const names = ['north', 'south', 'east'];
    const table = from({ region: Uint8Array.from(range(10, (i) => i % 3)) });
    const result = await table
      .filter((r) => lookup(names, r.region).ne('south'))
      .groupBy((r) => ({ name: lookup(names, r.region) }))
      .aggregate(() => ({ n: count() }));
    expect(lists(result)).toEqual({ name: ['east', 'north'], n: [3n, 4n] });
  });

  test('a limit of checkBounds may be a column, whose nulls are no limit', async () => {
    const most = column([5, null, 5], 'i64', { nullable: true });
    const error = await failureOf(() =>
      each({ a: Int8Array.of(5, 9, 9), most }, (r) => r.a.checkBounds(null, r.most)),
    );
    expect(error).toMatchObject({ code: 'ERR_DOMAIN', index: 2, operands: [9] });
  });

  test("a column of another call's row is refused", async () => {
    const table = from({ a: Int8Array.of(1) });
    let kept;
    await table.select((r) => ({ a: (kept = r.a) }));
    expect((await failureOf(() => table.select(() => ({ kept })))).message).toMatch(/another call/);
  });
});
