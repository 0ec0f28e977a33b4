'use strict';

// Streams whose batches differ in how they store their values, or reuse their memory.

const { createReadStream } = require('node:fs');
const arrow = require('apache-arrow');
const { Queue } = require('safe-sycl');
const { count, from, lookup, rowIndex } = require('safe-sycl/arrow');
const { range } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { chunked, readTable } = require('./vectors');

const { Bool, Decimal, Dictionary, Int8, Int16, Int32, Uint64, Utf8, Utf8View } = arrow;
const counted = (source, options) =>
  from(source)
    .groupBy('k')
    .aggregate(() => ({ n: count() }), options);

function* generated(batches) {
  yield* batches;
}

const dictionaryOf = (type, Index = Int32) => new Dictionary(type, new Index());

describe.each([
  ['strings', (i) => `key ${i}`, [new Utf8(), new Utf8View(), dictionaryOf(new Utf8(), Int16)]],
  ['integers', (i) => BigInt(-i), [new Int32(), dictionaryOf(new Int32(), Uint64)]],
  ['conditions', (i) => i % 3 === 0, [new Bool(), dictionaryOf(new Bool())]],
  [
    'decimals',
    (i) => BigInt(i - 99) * 1000n,
    [32, 64, 128, 256].flatMap((bits) => [
      new Decimal(2, 9, bits),
      dictionaryOf(new Decimal(2, 9, bits)),
    ]),
  ],
])('%s', (_, value, types) => {
  test('may change their encoding from batch to batch', async () => {
    const [few, many] = [3, 300].map((n) => range(n, (i) => (i % 7 === 1 ? null : value(i))));
    for (const first of [...types, dictionaryOf(types[0], Int8)]) {
      const batches = [chunked(first, few), ...types.map((type) => chunked(type, many))];
      const result = await from(generated(batches.map((k) => ({ k })))).select((r) => r);
      expect(readTable(result)).toEqual({ k: [few, ...types.map(() => many)].flat() });
    }
  });
});

test('a later decimal that does not fit the width of the first batch is refused', async () => {
  const batches = [
    chunked(new Decimal(0, 9, 32), [1n]),
    chunked(new Decimal(0, 9), [2n ** 32n + 1n]),
  ];
  const call = from(batches.map((k) => ({ k }))).aggregate((r) => ({ sum: r.k.sum() }));
  await expect(call).rejects.toThrow("column 'k' of batch 1 does not fit");
});

test('a later index that is outside its dictionary is refused, whatever its width', async () => {
  const bad = chunked(dictionaryOf(new Utf8(), Uint64), ['a']);
  bad.data[0].values[0] = 2n ** 32n;
  for (const type of [new Utf8(), dictionaryOf(new Utf8())]) {
    await expect(counted([{ k: chunked(type, ['a']) }, { k: bad }])).rejects.toThrow(/dictionary/);
  }
});

test('UTC and Etc/UTC are one zone', async () => {
  const batches = ['UTC', 'Etc/UTC'].map((zone) => ({
    k: chunked(new arrow.TimestampSecond(zone), [5n]),
  }));
  expect(readTable(await counted(batches))).toEqual({ k: [5n], n: [2n] });
});

test.each([
  ['strings', new Utf8(), ['a'], (bytes) => bytes[0]++, ['a', 'b', 'c']],
  ['conditions', new Bool(), [false], (bytes) => (bytes[0] ^= 0xff), [false, true, false]],
])("a generator may refill a dictionary's %s", async (_, type, values, refill, wanted) => {
  const k = chunked(dictionaryOf(type), values);
  function* batches() {
    for (let i = 0; i < 3; i++, refill(k.data[0].dictionary.data[0].values)) yield { k };
  }
  expect(readTable(await from(batches()).select((r) => r))).toEqual({ k: wanted });
});

test('a RecordBatchReader that gives no batch is refused', async () => {
  const reader = await arrow.RecordBatchReader.from(createReadStream(`${__filename}.missing`));
  await expect(counted(reader)).rejects.toThrow(/gave no batch.*fromIPC/);
});

test('an empty table with a Null column keeps the types and names of its others', async () => {
  const vectors = {
    k: chunked(new Int32(), []),
    notes: arrow.vectorFromArray([], new arrow.Null()),
  };
  for (const source of [new arrow.Table(vectors), vectors, [vectors]]) {
    const result = await from(source).select((r) => ({ k: r.k, notes: r.notes }));
    expect(result.schema.fields.map(({ type }) => String(type))).toEqual(['Int32', 'Null']);
    await expect(from(source).select((r) => ({ k: r.kk }))).rejects.toThrow("no column 'kk'");
  }
  const later = { k: chunked(new Int32(), [1n]), notes: chunked(new Utf8(), ['x']) };
  const result = await from([vectors, later, vectors]).select((r) => r);
  expect(readTable(result)).toEqual({ k: [1n], notes: ['x'] });
});

describe.each([new Utf8(), new Utf8View(), dictionaryOf(new Utf8())])('text in a %s', (type) => {
  /** The `?` of each name becomes a letter of Latin-1. */
  function latin1() {
    const k = chunked(type, ['Meier', 'M?ller', 'M?ller.', '\uFFFD', '\uFEFFMeier']);
    const { values } = (k.data[0].dictionary ?? k).data[0];
    for (const letter of [0xfc, 0xf6]) values[values.indexOf('?'.charCodeAt(0))] = letter;
    return { k };
  }

  test('that is not UTF-8 is a bad row', async () => {
    const bad = { name: 'DomainError', index: 1, expression: "Invalid UTF-8 in column 'k'" };
    expect(await failureOf(() => counted(latin1()))).toMatchObject(bad);
    const matched = () => from(latin1()).select((r) => ({ is: r.k.eq('Müller') }));
    expect(await failureOf(matched)).toMatchObject(bad);

    const skipped = [];
    const groups = await counted(latin1(), { onError: ({ index }) => skipped.push(index) });
    expect([skipped, groups.numRows]).toEqual([[1, 2], 3]);
  });

  test('that is not UTF-8 can be uploaded, and fails only where it is used', async () => {
    const queue = new Queue('host:0');
    const table = await from(latin1()).upload(queue);
    expect(await table.aggregate(() => ({ n: count() }))).toEqual({ n: 5n });
    await expect(table.select((r) => r)).rejects.toMatchObject({ name: 'DomainError', index: 1 });
    queue.dispose();
  });

  test('can be filtered and grouped at once', async () => {
    const table = from({ k: chunked(type, ['a', 'b', 'a', null]) }).filter((r) => r.k.ne('b'));
    const groups = await table.groupBy('k').aggregate(() => ({ n: count() }));
    expect(readTable(groups)).toEqual({ k: ['a'], n: [2n] });
  });

  test('can be the array of a lookup', async () => {
    const names = chunked(type, ['a'], [null, 'c']);
    const result = await from({ names }).select(() => ({ name: lookup(names, rowIndex()) }));
    expect(readTable(result)).toEqual({ name: ['a', null, 'c'] });
  });
});

test('half of a surrogate pair is refused as a result, and not replaced', async () => {
  const call = from({ n: chunked(new Int8(), [0n]) }).select((r) => ({
    s: lookup(['\uD83D'], r.n),
  }));
  await expect(call).rejects.toThrow('surrogate');
});
