'use strict';

// The layouts that Arrow makes: padding, many small chunks, odd addresses and growing dictionaries.

const arrow = require('apache-arrow');
const ops = require('safe-sycl/arrow');
const { runNodeSync } = require('../node');
const { Random } = require('../conformance/inputs');
const { chunked, read, readSound, readTable } = require('./vectors');

const { Decimal, Dictionary, Int32, makeData, Table, Utf8, Vector } = arrow;
const range = (length, f = BigInt) => Array.from({ length }, (_, i) => f(i));
const nulls = (length) => range(length, () => null);
const copyOf = async (source) => readTable(await ops.from(source).select((r) => r));

describe.each([
  [new Int32(), [1n, null, 3n]],
  [new arrow.Float64(), [1, 2, 3]],
  [new Decimal(2, 9, 32), [1n, null, -3n]],
  [new Decimal(2, 20, 128), [1n, 2n, -3n]],
  [new Decimal(2, 50, 256), [1n, null, -3n]],
  [new arrow.TimestampSecond(), [1n, null, 3n]],
  [new arrow.Bool(), [true, null, false]],
  [new Utf8(), ['a', null, 'c']],
  [new Dictionary(new Utf8(), new Int32()), ['a', null, 'c']],
])('chunks of %s that hold no values', (type, values) => {
  const short = chunked(type, values);

  test.each([5, 300])('padded to %i rows by assign', async (rows) => {
    const table = new Table({ n: chunked(new Int32(), range(rows)) }).assign(new Table({ short }));
    expect((await copyOf(table)).short).toEqual([...values, ...nulls(rows - 3)]);
  });

  test('padded within a record batch', async () => {
    const batch = new arrow.RecordBatch({
      n: chunked(new Int32(), range(600)).data[0],
      short: short.data[0],
    });
    expect((await copyOf(batch)).short).toEqual([...values, ...nulls(597)]);
  });

  test('made all null', async () => {
    const none = (length, nullBitmap) => makeData({ type, length, nullCount: length, nullBitmap });
    const v = new Vector([none(2), short.data[0], none(200, new Uint8Array(25))]);
    expect((await copyOf({ v })).v).toEqual([...nulls(2), ...values, ...nulls(200)]);
  });
});

test('the eager functions take uneven columns', async () => {
  const table = new Table({
    a: chunked(new Int32(), [1, 2], [3, 4]),
    b: chunked(new Int32(), [10]),
  });
  const [a, b] = [table.getChild('a'), table.getChild('b')];
  expect(readSound(await ops.add(a, b))).toEqual([11n, null, null, null]);
  expect(readSound(await ops.cumsum(b))).toEqual([10n, null, null, null]);
  expect([await ops.sum(b), await ops.dot(a, b), await ops.min(b)]).toEqual([10n, 10n, 10]);
});

describe.each([3, 300])('a chunk of %i rows is refused', (length) => {
  const type = new Int32();
  const spoilt = (fields) => {
    const chunk = Object.assign(makeData({ type, data: new Int32Array(length) }), fields);
    return ops.sum(new Vector([chunk, makeData({ type, data: Int32Array.of(1) })]));
  };
  test.each([
    ['with 1 values', { values: new Int32Array(1) }],
    ['does not hold i32', { values: new Float32Array(length) }],
    ['validity bits', { nullBitmap: new Uint8Array(1), offset: 7, _nullCount: 1 }],
  ])('%s', (text, fields) => expect(spoilt(fields)).rejects.toThrow(text));

  test('once its buffer has been transferred', () => {
    const values = new Int32Array(length);
    structuredClone(values.buffer, { transfer: [values.buffer] });
    return expect(spoilt({ values })).rejects.toThrow('has lost its memory');
  });
});

test.each([64, 128, 256])('a Decimal%i is read from any multiple of four bytes', async (bits) => {
  const values = range(1000, (i) => BigInt(i - 400) * 10n ** 14n);
  const [{ type, values: words }] = chunked(new Decimal(0, 18, bits), values).data;
  const data = Uint32Array.of(0, ...words).subarray(1);
  const v = new Vector([makeData({ type, length: 1000, data })]);
  expect(await ops.sum(v)).toBe(String(values.reduce((a, b) => a + b)));
  expect(read(await ops.add(v, v))).toEqual(values.map((x) => 2n * x));
});

test('a result has a boundary wherever an operand has one', async () => {
  const [a, b] = [
    chunked(new Int32(), [1], [], [2, 3, 4]),
    chunked(new Int32(), [1, 2, 3], [null]),
  ];
  expect((await ops.add(a, b)).data.map(({ length }) => length)).toEqual([1, 2, 1]);
});

test('100,000 chunks of 3 rows take little memory, and fail at the right row', () => {
  const script = `
    const { Int32, makeData, Vector } = require('apache-arrow');
    const { add, mul, sum } = require('safe-sycl/arrow');
    const type = new Int32();
    const chunk = (i) => makeData({ type, data: Int32Array.of(i, 1, 2), nullBitmap: Uint8Array.of(5) });
    const v = new Vector(Array.from({ length: 100_000 }, (_, i) => chunk(i)));
    (async () => {
      await sum(v.slice(0, 1));
      const before = process.memoryUsage.rss();
      const total = String(await sum(await add(v, v)));
      const { index } = await mul(v, 2 ** 15).catch((error) => error);
      console.log(JSON.stringify({ total, index, MB: (process.memoryUsage.rss() - before) / 1e6 }));
    })();`;
  const { stdout, stderr } = runNodeSync(['-e', script]);
  expect(stderr).toBe('');
  const { total, index, MB } = JSON.parse(stdout);
  expect([total, index]).toEqual([String(99_999 * 100_000 + 400_000), 3 * 2 ** 16]);
  expect(MB).toBeLessThan(200);
});

describe('dictionaries', () => {
  const type = new Dictionary(new Utf8(), new Int32());
  const indexing = (dictionary, ...indices) =>
    makeData({ type, data: Int32Array.from(indices), dictionary });

  test('may grow from batch to batch, as the deltas of a stream do', async () => {
    const random = new Random('words');
    const words = range(3000, (i) => (i % 11 ? `word ${random.below(i + 1)}` : null));
    const builder = arrow.makeBuilder({ type, nullValues: [null] });
    const chunks = range(20, (i) => {
      for (const word of words.slice(150 * i, 150 * (i + 1))) builder.append(word);
      return builder.flush();
    });
    expect(chunks[19].dictionary.data.length).toBeGreaterThan(10);
    const v = new Vector(chunks);
    const reader = arrow.RecordBatchReader.from(arrow.tableToIPC(new Table({ v })));
    expect((await copyOf({ v })).v).toEqual(words);
    expect((await copyOf(reader)).v).toEqual(words);
  });

  test('an index is judged by the dictionary of its own chunk', async () => {
    const first = chunked(new Utf8(), ['a'], ['b']);
    const v = new Vector([
      indexing(first, 1, 2),
      indexing(first.concat(chunked(new Utf8(), ['c'])), 2),
    ]);
    await expect(copyOf({ v })).rejects.toMatchObject({ name: 'InvalidArgumentError', index: 1 });
  });

  test('a value that is in one twice is one key', async () => {
    const v = new Vector([indexing(chunked(new Utf8(), ['b', 'a', 'b', 'unused']), 0, 1, 2)]);
    const groups = await ops
      .from({ v })
      .groupBy('v')
      .aggregate(() => ({ n: ops.count() }));
    expect(readTable(groups)).toEqual({ v: ['a', 'b'], n: [1n, 2n] });
  });
});

test('thousands of different strings stay apart', async () => {
  const random = new Random('many words');
  const words = range(20_000, () => random.below(5000).toString(3));
  const v = chunked(new Utf8(), words);
  expect((await copyOf({ v })).v).toEqual(words);
  expect(read(await ops.eq(v, words[7]))).toEqual(words.map((word) => word === words[7]));
});

test('a string outside its text is refused', async () => {
  const chunk = makeData({
    type: new Utf8(),
    valueOffsets: Int32Array.of(0, 9),
    data: Uint8Array.of(65),
  });
  await expect(copyOf({ v: new Vector([chunk]) })).rejects.toThrow('a string outside its text');
});
