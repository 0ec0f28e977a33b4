'use strict';

// Between Arrow's tables, this package's columns and plain rows.

const arrow = require('apache-arrow');
const parquet = require('parquet-wasm/node');
const { BoolArray, column, decimal, DomainError, Int128Array } = require('safe-sycl');
const { count, from, fromIPC, fromRows, toArrow, toRows } = require('safe-sycl/arrow');
const { Random, range } = require('../conformance/inputs');
const { decimalText } = require('../formulas/model/types');
const { runNodeSync } = require('../node');
const { NULLABLE_SCHEMA, ROWS_WITH_NULLS } = require('../rows/every-type');
const { chunked, nameOf, readTable, scattered } = require('./vectors');

/** Arrow has no integers of 128 bits. */
const inArrow = (row) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !name.endsWith('128')));
const [SCHEMA, ROWS] = [inArrow(NULLABLE_SCHEMA), ROWS_WITH_NULLS.map(inArrow)];
const everyType = async () => toArrow(await fromRows(ROWS, SCHEMA).select());

test('every type goes to Arrow, through IPC and back to rows', async () => {
  const table = arrow.tableFromIPC(arrow.tableToIPC(await everyType()));
  expect(toRows(table)).toEqual(ROWS);
  expect(toRows(table.batches[0])).toEqual(ROWS);
  expect(toRows(table.slice(1, 3))).toEqual(ROWS.slice(1, 3));
  expect(toRows(table.slice(0, 0))).toEqual([]);
});

test("toArrow gives Arrow's types and values", async () => {
  const table = await toArrow({
    price: column(['19.99', null], decimal(9, 2), { nullable: true }),
    total: Int128Array.of(10n ** 37n, -1n),
    paid: BoolArray.of(1, 0),
    name: ['ann', 'bob'],
  });
  const types = table.schema.fields.map(({ type }) => nameOf(type));
  expect(types).toEqual(['Decimal128(9, 2)', 'Decimal128(38, 0)', 'Bool', 'Utf8']);
  expect(readTable(table)).toEqual({
    price: [1999n, null],
    total: [10n ** 37n, -1n],
    paid: [true, false],
    name: ['ann', 'bob'],
  });
  await expect(toArrow({ a: Int128Array.of(0n, 10n ** 38n) })).rejects.toMatchObject({ index: 1 });
  await expect(toArrow(Promise.resolve({}))).rejects.toThrow('await it first');
});

test('toRows reads any chunks, widths and dictionaries', () => {
  const random = new Random('rows of vectors');
  const some = (make) => range(400, () => (random.below(4) ? make() : null));
  const cents = some(() => BigInt(random.below(2000) - 1000));
  const texts = some(() => random.pick(['', 'é', 'a long name of over twelve bytes']));
  const flags = some(() => random.below(2) === 1);
  const prices = cents.map((x) => (x === null ? null : decimalText(x, 2)));
  const coded = (type) => new arrow.Dictionary(type, new arrow.Int16());
  const days = some(() => BigInt(random.below(9)));
  const dates = days.map((day) => (day === null ? null : `1970-01-0${day + 1n}`));
  const cases = [
    [new arrow.DateDay(), days, dates],
    [new arrow.DateMillisecond(), days.map((day) => day && day * 86_400_000n), dates],
    ...[32, 64, 128, 256].map((bits) => [new arrow.Decimal(2, 9, bits), cents, prices]),
    [coded(new arrow.Decimal(2, 9, 128)), cents, prices],
    ...[new arrow.Utf8(), new arrow.LargeUtf8(), coded(new arrow.Utf8())].map((type) => [
      type,
      texts,
      texts,
    ]),
    [new arrow.Bool(), flags, flags],
  ];
  for (const [type, values, cells] of cases) {
    const rows = toRows({ x: scattered(random, type, values) });
    expect([nameOf(type), rows.map(({ x }) => x)]).toEqual([nameOf(type), cells]);
  }
});

test('toRows refuses what it could not write exactly', () => {
  const text = arrow.vectorFromArray(['ab', 'cd'], new arrow.Utf8());
  text.data[0].values[3] = 0xff;
  expect(() => toRows({ text })).toThrow(DomainError);
  expect(() => toRows({ text })).toThrow("column 'text' is not UTF-8 in row 1");
  const wide = chunked(new arrow.Decimal(0, 76, 256), [10n ** 50n]);
  expect(() => toRows({ wide })).toThrow("column 'wide' has a value of more than 38 digits");
});

test("from takes this package's columns beside vectors", async () => {
  const batch = {
    price: column(['1.50', '2.00'], decimal(9, 2)),
    units: chunked(new arrow.Int32(), [2n], [null]),
  };
  const due = (r) => ({ due: r.price.mul(r.units) });
  expect(readTable(await from(batch).select(due))).toEqual({ due: [300n, null] });
  expect(readTable(await from([batch, batch]).select(due))).toEqual({
    due: [300n, null, 300n, null],
  });
  await expect(from([{ id: 1, tags: [] }]).aggregate(() => ({ n: count() }))).rejects.toThrow(
    'fromRows',
  );
});

test("in an ES module, a Table of our columns is of that module's apache-arrow", () => {
  const script = `
    import { Table } from 'apache-arrow';
    import { from, toArrow } from 'safe-sycl/arrow';
    const columns = { a: Int32Array.of(1) };
    console.log((await toArrow(columns)) instanceof Table, (await from(columns).select()) instanceof Table);`;
  expect(runNodeSync(['--input-type=module', '-e', script]).stdout).toBe('true true\n');
});

test('every type goes through a Parquet file of several row groups', async () => {
  const settings = new parquet.WriterPropertiesBuilder()
    .setCompression(parquet.Compression.ZSTD)
    .setMaxRowGroupSize(3)
    .build();
  const ipc = arrow.tableToIPC(await everyType());
  const file = parquet.writeParquet(parquet.Table.fromIPCStream(ipc), settings);
  const table = fromIPC(parquet.readParquet(file, { batchSize: 2 }).intoIPCStream());
  expect(toRows(await table.select())).toEqual(ROWS);
  expect(toRows(await table.groupBy('flag').aggregate((r) => ({ money: r.money.sum() })))).toEqual([
    { flag: false, money: '-9999999999999.99' },
    { flag: true, money: '10000000000000.09' },
    { flag: null, money: null },
  ]);
});
