'use strict';

// distinct, orderBy and limit.

const { column, desc, from, fromCsv, lit, rowIndex } = require('safe-sycl');
const { failureOf } = require('../failure');
const { columnsIn, counted, i32, skipping } = require('./support');

const numbered = (columns) => from(columns).derive(() => ({ at: rowIndex().cast('i32') }));
const orderOf = async (x, key) => (await columnsIn(numbered({ x }).orderBy(key))).at;
const inverse = (r) => ({ x: lit(6, 'i32').div(r.v) });

describe('distinct', () => {
  test('keeps the first row of each key, of which null is one', async () => {
    const key = column([null, 0, null, 5, 0], 'i32', { nullable: true });
    expect((await columnsIn(numbered({ key }).distinct('key'))).at).toEqual([0, 1, 3]);
  });

  test('with no names compares every column', async () => {
    const table = from({ a: ['x', 'xy', 'x', 'x'], b: ['yz', 'z', 'yz', ''] });
    expect(await columnsIn(table.distinct())).toEqual({ a: ['x', 'xy', 'x'], b: ['yz', 'z', ''] });
  });

  test('a key is used up by a row that fails later, but not by one that fails before', async () => {
    const table = from({ key: i32(1, 1), v: i32(0, 2) });
    expect((await skipping(table.distinct('key').derive(inverse))).columns.x).toEqual([]);
    expect((await skipping(table.derive(inverse).distinct('key'))).columns.x).toEqual([3]);
  });

  test('a repeat raises nothing in later steps', async () => {
    const table = from({ key: i32(1, 1), v: i32(2, 0) });
    expect((await columnsIn(table.distinct('key').derive(inverse))).x).toEqual([3]);
  });
});

test.each([
  ['distinct', (table) => table.distinct('sum'), [1, 3, 7]],
  ['limit', (table) => table.filter((r) => r.sum.lt(7)).limit(3), [1, 3]],
])(
  'with onError, a running value before %s keeps a row that fails after it',
  async (_, step, sums) => {
    const running = from({ n: i32(1, 1, 1, 4), v: i32(1, 0, 1, 1) }).derive((r) => ({
      sum: r.n.cumsum(),
    }));
    const { columns, indices } = await skipping(step(running).derive(inverse));
    expect([columns.sum, indices]).toEqual([sums, [1]]);
  },
);

describe('orderBy', () => {
  test('ties keep their order and nulls come last, in both directions', async () => {
    const x = column([2, null, 1, 2, null, 1], 'i8', { nullable: true });
    expect(await orderOf(x, 'x')).toEqual([2, 5, 0, 3, 1, 4]);
    expect(await orderOf(x, desc('x'))).toEqual([0, 3, 2, 5, 1, 4]);
  });

  test('the zeros tie, and NaN is above every number', async () => {
    const x = Float64Array.of(NaN, 0, Infinity, -0, -Infinity, -NaN, 0);
    expect(await orderOf(x, 'x')).toEqual([4, 1, 3, 6, 2, 0, 5]);
    expect(await orderOf(x, desc('x'))).toEqual([0, 5, 2, 1, 3, 6, 4]);
  });

  test('strings ascend as JavaScript sorts them', async () => {
    const x = ['b', '', '\uffff', '😀', 'B', 'ab', 'a', 'é', '10', '9', 'a\0'];
    expect((await columnsIn(from({ x }).orderBy('x'))).x).toEqual(x.toSorted());
  });

  test('strings that are only compared with literals after it still match them', async () => {
    const table = from({ n: i32(3, 2, 1), a: [...'xyz'], b: [...'uvw'] }).orderBy('n');
    const found = await table.select((r) => ({ a: r.a.isIn(['z', 'y']), b: r.b.eq('u') }));
    expect([...found.a, ...found.b]).toEqual([1, 1, 0, 0, 0, 1]);
  });

  test('a second orderBy keeps the first among its ties', async () => {
    const table = numbered({ a: i32(1, 0, 1, 0), b: i32(4, 3, 2, 1) });
    expect((await columnsIn(table.orderBy('b').orderBy('a'))).at).toEqual([3, 1, 2, 0]);
  });

  test('the first bad row is the first in the new order, and is named as in the input', async () => {
    const file = Buffer.from('day,v\n3,0\n\n2,0\n1,6\n');
    const table = fromCsv(file, { day: 'u8', v: 'i32' }).orderBy('day');
    expect(await failureOf(() => table.select(inverse))).toMatchObject({ index: 1, lineNumber: 4 });
  });

  test('the failures before it all come before those after it', async () => {
    const table = from({ v: i32(0, 300, 0, 400) })
      .derive((r) => ({ small: r.v.cast('i8') }))
      .orderBy(desc('v'))
      .derive(inverse);
    expect((await skipping(table)).indices).toEqual([1, 3, 0, 2]);
  });

  test('running values, first and last follow it', async () => {
    const table = from({ day: i32(3, 1, 2), v: i32(100, 1, 10) }).orderBy('day');
    const { sum } = await columnsIn(table.derive((r) => ({ sum: r.v.cumsum() })));
    expect(sum).toEqual([1, 11, 111]);
    const ends = await table.aggregate((r) => ({ first: r.v.first(), last: r.v.last() }));
    expect(ends).toEqual({ first: 1, last: 100 });
  });
});

describe('limit', () => {
  const table = from({ v: i32(1, 0, 2, 3, 0) });

  test.each([
    [0, 0n],
    [2, 2n],
    [2 ** 32, 5n],
    [Number.MAX_SAFE_INTEGER, 5n],
  ])('of %d leaves %d rows, with or without an order', async (n, rows) => {
    expect(await table.limit(n).aggregate(counted)).toEqual({ rows });
    expect(await table.orderBy('v').limit(n).aggregate(counted)).toEqual({ rows });
  });

  test('later rows raise nothing, even in earlier steps', async () => {
    expect((await columnsIn(table.derive(inverse).limit(1))).x).toEqual([6]);
    const file = fromCsv(Buffer.from('v\n1\nbad\n'), { v: 'i32' });
    expect(await columnsIn(file.limit(1))).toEqual({ v: [1] });
  });

  test('it counts the rows that reach it, even if they fail later', async () => {
    const before = await skipping(table.derive(inverse).limit(3));
    expect([before.columns.v, before.indices]).toEqual([[1, 2, 3], [1]]);
    const after = await skipping(table.limit(3).derive(inverse));
    expect([after.columns.v, after.indices]).toEqual([[1, 2], [1]]);
  });

  test('after orderBy, a bad row that would not be among the first is still raised', async () => {
    const top = table.derive(inverse).orderBy(desc('v')).limit(1);
    expect(await failureOf(() => top.select())).toMatchObject({ name: 'DomainError', index: 1 });
  });
});

test.each([
  ['distinct', ['w'], 'TypeError', /'w'.*v, f/s],
  ['distinct', ['f'], 'TypeError', /f64|float/],
  ['distinct', [], 'TypeError', /f64|float/],
  ['distinct', [['v']], 'TypeError', /distinct.*name/],
  ['distinct', [desc('v')], 'TypeError', /distinct.*name/],
  ['orderBy', [], 'TypeError', /orderBy.*key/],
  ['orderBy', [desc('w')], 'TypeError', /'w'.*v, f/s],
  ['orderBy', [(r) => r.v], 'TypeError', /orderBy.*name/],
  ['orderBy', ['v', 'desc'], 'TypeError', /'desc'/],
  ['limit', [], 'TypeError', /limit/],
  ['limit', ['3'], 'TypeError', /limit/],
  ['limit', [1, 2], 'TypeError', /limit/],
  ['limit', [-1], 'RangeError', /limit.*-1/],
  ['limit', [1.5], 'RangeError', /limit.*1\.5/],
  ['limit', [NaN], 'RangeError', /limit.*NaN/],
])('%s of %p is a %s', async (step, args, name, message) => {
  const table = from({ v: i32(1), f: Float64Array.of(1) });
  const error = await failureOf(() => table[step](...args).aggregate(counted));
  expect(error).toMatchObject({ name, message: expect.stringMatching(message) });
});
