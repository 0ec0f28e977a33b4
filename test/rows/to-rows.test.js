'use strict';

const safe = require('safe-sycl');
const { runNodeSync } = require('../node');
const { NULLABLE_SCHEMA, ROWS, ROWS_WITH_NULLS, SCHEMA } = require('./every-type');

const { BoolArray, count, decimal, from, fromRows, Queue, toRows } = safe;
const throughJson = (value) => JSON.parse(JSON.stringify(value));

test.each([
  ['with no nulls', SCHEMA, ROWS],
  ['with nulls', NULLABLE_SCHEMA, ROWS_WITH_NULLS],
  ['with no rows', NULLABLE_SCHEMA, []],
])('every type goes in and out unchanged, and through JSON, %s', async (_, schema, rows) => {
  const columns = await fromRows(rows, schema).select();
  expect(toRows(columns)).toEqual(rows);
  expect(throughJson(toRows(columns))).toEqual(rows);
  expect(toRows(await from(columns).select())).toEqual(rows);
});

test('cells are those of the elements that the arrays hold', () => {
  const columns = {
    big: BigInt64Array.of(2n ** 53n + 1n, -5n),
    price: new safe.DecimalArray(BigInt64Array.of(1999n, -1n), decimal(9, 2)),
    day: new safe.TimeArray(Int32Array.of(0, 31), 'date'),
    paid: BoolArray.of(1, 0),
    masked: { values: Int32Array.of(9, 1, 2).subarray(1), validity: BoolArray.of(0, 1) },
    note: { values: ['a', undefined], validity: Uint8Array.of(0b01) },
  };
  expect(toRows(columns)).toEqual([
    {
      big: '9007199254740993',
      price: '19.99',
      day: '1970-01-01',
      paid: true,
      masked: null,
      note: 'a',
    },
    { big: '-5', price: '-0.01', day: '1970-02-01', paid: false, masked: 2, note: null },
  ]);
});

test.each([
  ['f64', Float64Array.of(NaN, Infinity, -Infinity, -0, 5e-324)],
  ['f32', Float32Array.of(NaN, Infinity, -Infinity, -0, 1e-45)],
])('the odd values of %s are read back', async (type, x) => {
  const rows = toRows({ x });
  expect(rows.map((row) => row.x)).toEqual(['NaN', 'Infinity', '-Infinity', -0, x[4]]);
  for (const declared of [type, safe.nullable(type)])
    expect([...(await fromRows(rows, { x: declared }).select()).x]).toEqual([...x]);
  await expect(fromRows([{ x: NaN }], { x: type }).select()).rejects.toMatchObject({ column: 'x' });
});

test('awkward names are properties like any other', async () => {
  const text = '[{"0":1,"__proto__":2,"constructor":3,"":4,"toJSON":5,"then":6,"length":7}]';
  const rows = JSON.parse(text);
  const schema = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, 'i32']));
  const back = toRows(await fromRows(rows, schema).select());
  expect(JSON.stringify(back)).toBe(text);
  expect(Object.getPrototypeOf(back[0])).toBe(Object.prototype);
});

test('names that look like code are only names', async () => {
  const rows = [
    { '"]; throw 1; //': 1, '`${a}`': 2, '\\': 3, '\n\u2028': 4, list0: 5, '\ud800': 6 },
  ];
  const schema = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, 'i32']));
  expect(toRows(await fromRows(rows, schema).select())).toEqual(rows);
});

test('rows go in and out in a process that may not compile code', () => {
  const script = `const { fromRows, toRows } = require('safe-sycl');
    fromRows([{ a: '1', b: 'x' }], { a: 'u8', b: 'string' }).select().then(toRows).then(console.log);`;
  const { stdout } = runNodeSync(['--disallow-code-generation-from-strings', '-e', script]);
  expect(stdout).toBe("[ { a: 1, b: 'x' } ]\n");
});

test('totals with no groups are one row, which is read back', async () => {
  const totals = await fromRows(ROWS, SCHEMA).aggregate((r) => ({
    n: count(),
    money: r.money.sum(),
    most: r.i32.max(),
    last: r.day.max(),
    none: safe.when(r.i8.eq(0), r.i8, null).min(),
  }));
  const rows = toRows(totals);
  expect(rows).toEqual([
    { n: '3', money: '0.10', most: 2 ** 31 - 1, last: '9999-12-31', none: null },
  ]);
  const schema = {
    n: 'i64',
    money: decimal(9, 2),
    most: 'i32',
    last: 'date',
    none: safe.nullable('i8'),
  };
  expect(toRows(await fromRows(rows, schema).select())).toEqual(rows);
});

test('the result of a stream with no batches has no rows', async () => {
  expect(toRows(await from([]).select((r) => ({ a: r.a })))).toEqual([]);
  expect(toRows(await from([]).select())).toEqual([]);
});

const table = from({ a: Int32Array.of(1) });

test.each([
  ['is a promise; await it first', () => table.select()],
  ['has yet to run', () => table],
  ['has yet to run', () => table.groupBy('a')],
  ['must be an object of columns (got an Array of 1)', () => [{ a: 1 }]],
  ["lengths differ (column 'a' 1, column 'b' 2)", () => ({ a: ['x'], b: ['y', 'z'] })],
  ["column 'b' must be a typed array", () => ({ a: ['x'], b: 1 })],
  ["column 'a': element 1 must be a string", () => ({ a: ['x', 2] })],
  ["column 'a': element 1 must be a string", () => ({ a: ['x', null] })],
  ["column 'a' is on a device", () => ({ a: new Queue('host:0').alloc('i32', 1) })],
  ["use the functions of 'safe-sycl/arrow'", () => require('apache-arrow').tableFromArrays({})],
])('toRows refuses: %s', (words, make) => {
  expect(() => toRows(make())).toThrow(words);
});
