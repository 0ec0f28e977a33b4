'use strict';

// Formulas over tables, record batches and streams of them.

const { Readable } = require('node:stream');
const arrow = require('apache-arrow');
const core = require('safe-sycl');
const { count, from, lit, lookup, when } = require('safe-sycl/arrow');
const { Random } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { decimalText } = require('../formulas/model/types');
const { chunked, nameOf, readTable, scattered } = require('./vectors');

const { Decimal, Int32, RecordBatchReader, Table, Utf8 } = arrow;

const random = new Random('tables');
const lines = Array.from({ length: 3000 }, () => ({
  flag: 'ANR'[random.below(3)],
  status: 'FO'[random.below(2)],
  shipped: BigInt(8000 + random.below(2600)),
  quantity: BigInt(100 + 100 * random.below(50)),
  price: BigInt(random.below(10_000_000)),
  discount: BigInt(random.below(11)),
  tax: BigInt(random.below(9)),
}));
const TYPES = {
  flag: new Utf8(),
  status: new arrow.Dictionary(new Utf8(), new arrow.Int8()),
  shipped: new arrow.DateDay(),
  quantity: new Decimal(2, 9, 32),
  price: new Decimal(2, 15, 128),
  discount: new Decimal(2, 15, 64),
  tax: new Decimal(2, 40, 256),
};
const vectors = Object.fromEntries(
  Object.entries(TYPES).map(([name, type]) => [
    name,
    scattered(
      random,
      type,
      lines.map((line) => line[name]),
    ),
  ]),
);
const items = new Table(vectors);
const bytes = arrow.tableToIPC(items);
const dayOf = (text) => BigInt(Date.parse(text) / 86_400_000);
const total = (rows, f) => rows.reduce((sum, row) => sum + f(row), 0n);

function* inPieces(all, size) {
  for (let start = 0; start < all.length; start += size) yield all.slice(start, start + size);
}

describe.each([
  ['a Table', () => items],
  ['vectors that are chunked differently', () => vectors],
  ['an array of batches', () => items.batches],
  ['an iterator of batches', () => items.batches.values()],
  ['a stream of tables', () => Readable.from([items.slice(0, 1001), items.slice(1001)])],
  ['a reader over memory', () => RecordBatchReader.from(bytes)],
  [
    'a reader over a Node stream',
    () => RecordBatchReader.from(Readable.from(inPieces(bytes, 5000))),
  ],
])('%s', (_, source) => {
  test('TPC-H Q1', async () => {
    const result = await from(await source())
      .filter((r) => r.shipped.le('1998-09-02'))
      .groupBy('flag', 'status')
      .aggregate((r) => ({
        charge: r.price.mul(lit(1).sub(r.discount)).mul(r.tax.add(1)).sum(),
        mean: r.quantity.mean({ scale: 4, rounding: 'floor' }),
        lines: count(),
      }));
    const kept = lines.filter(({ shipped }) => shipped <= dayOf('1998-09-02'));
    const keys = ['AF', 'AO', 'NF', 'NO', 'RF', 'RO'];
    const groups = keys.map((key) => kept.filter(({ flag, status }) => flag + status === key));
    expect(result).toBeInstanceOf(Table);
    expect(readTable(result)).toEqual({
      flag: keys.map((key) => key[0]),
      status: keys.map((key) => key[1]),
      charge: groups.map((rows) =>
        total(rows, (x) => x.price * (100n - x.discount) * (100n + x.tax)),
      ),
      mean: groups.map((rows) => total(rows, (x) => 100n * x.quantity) / BigInt(rows.length)),
      lines: groups.map((rows) => BigInt(rows.length)),
    });
    expect(nameOf(result.getChild('charge').type)).toBe('Decimal128(38, 6)');
  });

  test('TPC-H Q6', async () => {
    const { revenue } = await from(await source())
      .filter((r) => r.shipped.ge(new Date('1994-01-01')).and(r.shipped.lt('1995-01-01')))
      .filter((r) => r.discount.between('0.05', '0.07').and(r.quantity.lt(24)))
      .aggregate((r) => ({ revenue: r.price.mul(r.discount).sum() }));
    const kept = lines
      .filter(({ shipped }) => shipped >= dayOf('1994-01-01') && shipped < dayOf('1995-01-01'))
      .filter(({ discount, quantity }) => discount >= 5n && discount <= 7n && quantity < 2400n);
    expect(revenue).toBe(
      decimalText(
        total(kept, (x) => x.price * x.discount),
        4,
      ),
    );
  });

  test('select keeps the order, and carries along the rows', async () => {
    const result = await from(await source())
      .filter((r) => r.flag.isIn(['A', 'R']))
      .select((r) => ({
        open: r.status.eq('O'),
        before: r.flag.previous(),
        sum: r.price.cumsum(),
      }));
    const kept = lines.filter(({ flag }) => flag !== 'N');
    let sum = 0n;
    expect(readTable(result)).toEqual({
      open: kept.map(({ status }) => status === 'O'),
      before: kept.map((_, i) => kept[i - 1]?.flag ?? null),
      sum: kept.map(({ price }) => (sum += price)),
    });
  });

  test('failing rows are counted across batches', async () => {
    const failing = lines.flatMap(({ price }, i) => (price > 9_950_000n ? [i] : []));
    const checked = (r) => ({ rows: r.price.checkBounds(null, 99_500).count() });
    const error = await failureOf(async () => from(await source()).aggregate(checked));
    expect(error).toBeInstanceOf(core.DomainError);
    expect(error).toMatchObject({ index: failing[0], output: 'rows', file: __filename });
    const told = [];
    const { rows } = await from(await source()).aggregate(checked, {
      onError: ({ index }) => told.push(index),
    });
    expect([told, rows]).toEqual([failing, BigInt(lines.length - failing.length)]);
  });

  test('a count needs no column', async () => {
    expect(await from(await source()).aggregate(() => ({ rows: count() }))).toEqual({
      rows: 3000n,
    });
  });
});

const ints = (...values) => chunked(new Int32(), values);
const sum = (r) => ({ sum: r.n.sum() });

test('a type that is not taken is an error only if it is used', async () => {
  const table = new Table({ n: ints(1, 2), tags: arrow.vectorFromArray([[1], [2, 3]]) });
  // eslint-disable-next-line no-unused-vars
  const withoutTags = ({ tags, ...rest }) => rest;
  expect(readTable(await from(table).select(withoutTags))).toEqual({ n: [1n, 2n] });
  await expect(from(table).aggregate((r) => ({ n: r.tags.count() }))).rejects.toThrow("'tags'");
  expect(await from(table.batches[0]).aggregate(sum)).toEqual({ sum: 3n });
  await expect(from(table).select((r) => ({ x: r.tags }))).rejects.toMatchObject({
    name: 'TypeError',
    message: expect.stringContaining("column 'tags' is List<Float64>"),
  });
});

test('a sum of integers is a decimal in a Table, which can be summed again', async () => {
  const table = { key: ints(1, 1), n: chunked(new arrow.Uint64(), [2n ** 64n - 1n, 1n]) };
  const part = await from(table)
    .groupBy('key')
    .aggregate((r) => ({ n: r.n.sum() }));
  expect(nameOf(part.getChild('n').type)).toBe('Decimal128(38, 0)');
  expect(await from([part, part]).aggregate(sum)).toEqual({ sum: String(2n ** 65n) });
});

test('lookup takes a vector, and when takes a Bool column', async () => {
  const rates = chunked(new Decimal(2, 3, 32), [19n], [null, 7n]);
  const names = chunked(new Utf8(), ['full', 'none'], ['reduced']);
  const table = {
    kind: ints(2, 1, 0, null),
    due: chunked(new arrow.Bool(), [true, true, false, null]),
  };
  const result = await from(table).select((r) => ({
    rate: when(r.due, lookup(rates, r.kind), 0),
    name: lookup(names, r.kind),
  }));
  expect(readTable(result)).toEqual({
    rate: [7n, null, 0n, 0n],
    name: ['reduced', 'none', 'full', null],
  });
});

test('with no rows, results keep their types', async () => {
  const none = new Table(items.schema);
  for (const source of [none, RecordBatchReader.from(arrow.tableToIPC(none)), items.slice(0, 0)]) {
    const groups = await from(source)
      .groupBy('status')
      .aggregate((r) => ({ price: r.price.sum() }));
    expect(readTable(groups)).toEqual({ status: [], price: [] });
    expect(groups.schema.fields.map(({ type }) => nameOf(type))).toEqual([
      'Utf8',
      'Decimal128(38, 2)',
    ]);
  }
  expect(await from([]).aggregate((r) => ({ ...sum(r), rows: count() }))).toEqual({
    sum: null,
    rows: 0n,
  });
  expect((await from([]).select((r) => ({ n: r.n }))).numRows).toBe(0);
});

describe('streams', () => {
  test('the totals of one with no batches merge with any others', async () => {
    const totals = (source) =>
      from(source)
        .groupBy('key')
        .aggregate((r) => ({ n: r.n.sum() }));
    const none = arrow.tableFromIPC(arrow.tableToIPC(await totals([])));
    const some = await totals({ key: ints(7, 7), n: ints(1, 2) });
    for (const parts of [[none, some, none, some], Readable.from([none, some, none, some])]) {
      expect(readTable(await totals(parts))).toEqual({ key: [7n], n: [6n] });
    }
    expect([(await totals(none)).numRows, (await totals([none])).numRows]).toEqual([0, 0]);
  });

  test('nulls may first appear in a later batch', async () => {
    const result = await from([{ n: ints(1) }, { n: ints(null, 3) }]).select((r) => ({
      n: r.n.add(1),
    }));
    expect(readTable(result)).toEqual({ n: [2n, null, 4n] });
  });

  test('a generator may refill its arrays', async () => {
    const data = new Int32Array(500);
    function* batches() {
      for (let i = 1; i <= 4; i++) yield new Table({ n: arrow.makeVector(data.fill(i)) });
    }
    expect(await from(batches()).aggregate(sum)).toEqual({ sum: 5000n });
  });

  test('a reader serves one call', async () => {
    const table = from(RecordBatchReader.from(bytes));
    await table.aggregate(() => ({ rows: count() }));
    await expect(table.aggregate(() => ({ rows: count() }))).rejects.toThrow('read already');
  });

  test('a failure closes the source of a reader', async () => {
    const source = Readable.from(inPieces(bytes, 500), { objectMode: false });
    const reader = await RecordBatchReader.from(source);
    const call = from(reader).select((r) => ({ x: r.price.checkBounds(null, 0) }));
    await expect(call).rejects.toMatchObject({ index: 0 });
    expect(source.destroyed).toBe(true);
  });

  test('a signal ends the wait for a batch that never comes', async () => {
    const source = new Readable({ read() {} });
    source.push(bytes.subarray(0, bytes.length / 2));
    const reader = await RecordBatchReader.from(source);
    const call = from(reader).aggregate(() => ({ rows: count() }), {
      signal: AbortSignal.timeout(100),
    });
    await expect(call).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('a stream that is cut short rejects', async () => {
    const reader = RecordBatchReader.from(bytes.subarray(0, 8 * Math.floor(bytes.length / 16) + 3));
    await expect(from(reader).aggregate(() => ({ rows: count() }))).rejects.toThrow(
      /Expected to read/,
    );
  });
});

const twice = new Table(new arrow.Schema([0, 1].map(() => new arrow.Field('n', new Int32()))));
test.each([
  ['must be a Table, a RecordBatch or an object of vectors', () => from(7)],
  ["column 'n' must be an Arrow vector", () => from({ n: new Set([1]) }).aggregate(sum)],
  ['there is no column', () => from(items).aggregate(sum)],
  ["more than one column named 'n'", () => from(twice).aggregate(sum)],
  ['lengths differ', () => from({ n: ints(1), m: ints(1, 2) }).select((r) => r)],
  ['batch 1 must be', () => from([{ n: ints(1) }, 7]).aggregate(sum)],
  ["column 'n' of batch 1", () => from([{ n: ints(1) }, { m: ints(1) }]).aggregate(sum)],
  [
    'holds decimal(5, 3), and in the first batch decimal(5, 2)',
    () => from([2, 3].map((scale) => ({ n: chunked(new Decimal(scale, 5), [1n]) }))).aggregate(sum),
  ],
])('refuses: %s', async (text, call) => {
  await expect((async () => call())()).rejects.toThrow(text);
});
