'use strict';

const { column, count, decimal, from } = require('safe-sycl');
const { list, lists, range } = require('./support');

const ROWS = 100_000;
const scrambled = (i) => BigInt.asIntN(64, BigInt(i) * 0x9e3779b97f4a7c15n);
const v = Int32Array.from({ length: ROWS }, (_, i) => (i % 1999) - 700);

const sumBy = (key) =>
  from({ key, v })
    .groupBy('key')
    .aggregate((r) => ({ sum: r.v.sum(), n: count() }));

const KEYS = Object.fromEntries(
  Object.entries({
    'sparse, one to a row': scrambled,
    'dense, one to a row': (i) => BigInt((i * 7919) % ROWS),
    'a thousand': (i) => BigInt((i * 7919) % 1000) - 500n,
    'all the same': () => -(2n ** 63n),
    skewed: (i) => (i % 10 ? 7n : scrambled(i)),
    'multiples of 2^32': (i) => BigInt((i * 7919) % ROWS) << 32n,
    'different only in the top bits': (i) => BigInt.asIntN(64, BigInt(i) << 46n),
    'dense until one is far away': (i) => (i === ROWS - 5 ? 2n ** 63n - 1n : BigInt(i % 5000)),
    'ever lower': (i) => BigInt(-3 * i),
    'spreading both ways': (i) => BigInt(i % 2 ? i : -i) / 4n,
    'climbing to the greatest value': (i) => 2n ** 63n - BigInt(ROWS - i),
    'falling to the least value': (i) => BigInt(ROWS - 1 - i) - 2n ** 63n,
    'dense, too far apart, and dense again': (i) => BigInt(i === 3000 ? 60_000 : i >> 1),
    'in two dense runs that are far apart': (i) =>
      BigInt(i % 700) + (i < ROWS / 2 ? 0n : 2n ** 40n),
    'close but thin, and climbing': (i) => BigInt((i >> 5) * 100),
    'thin, far apart, and then many': (i) =>
      BigInt(i === 9000 ? 700_000 : i < 9000 ? (i % 90) * 900 : i * 7),
    'dense, and then only one': (i) => BigInt(i < 3000 ? i % 700 : 5),
  }).map(([name, make]) => [name, BigInt64Array.from(range(ROWS, make))]),
);

test.each(Object.keys(KEYS))('keys that are %s', async (name) => {
  const groups = new Map();
  KEYS[name].forEach((key, i) => {
    const [sum, n] = groups.get(String(key)) ?? [0, 0];
    groups.set(String(key), [sum + v[i], n + 1]);
  });
  const keys = BigInt64Array.from(groups.keys()).sort();
  const { key, sum, n } = lists(await sumBy(KEYS[name]));
  expect(key.length).toBe(keys.length);
  const isWrong = (own, i) =>
    key[i] !== own || `${sum[i]},${n[i]}` !== groups.get(String(own)).join();
  expect(keys.findIndex(isWrong)).toBe(-1);
});

// A running sum by key numbers its keys as the groups do, but on one thread.
test.each(Object.keys(KEYS))('a running sum by keys that are %s', async (name) => {
  const key = KEYS[name];
  const sums = new Map();
  const wanted = v.map((x, i) => {
    const own = String(key[i]);
    return sums.set(own, (sums.get(own) ?? 0) + x).get(own);
  });
  const { sum } = await from({ key, v }).select((r) => ({ sum: r.v.cumsum({ by: r.key }) }));
  expect(sum.findIndex((x, i) => x !== wanted[i])).toBe(-1);
});

test('every kind of total follows its group when a stream changes how groups are numbered', async () => {
  const batch = (keys, wide, float) => ({
    key: Int32Array.from(keys),
    wide: new BigInt64Array(keys.length).fill(wide),
    float: new Float64Array(keys.length).fill(float),
  });
  const first = range(50, (i) => 49 - i);
  const most = 2n ** 63n - 1n;
  // After three batches each group has outgrown its 64-bit sum and its pair of doubles.
  const batches = [
    ...[1e40, 1e20, 1].map((float) => batch(first, most, float)),
    batch([-300], 1n, 0),
    batch(first, -1n, -1e40),
    batch([2e9], 1n, 0),
    batch(first, 0n, -1e20),
  ];
  const totals = await from(batches.values())
    .groupBy('key')
    .aggregate(({ wide, float }) => ({
      sum: wide.sum(),
      min: wide.min(),
      x: float.sum(),
      n: count(),
    }));
  const between = (other, each) => [other, ...first.map(() => each), other];
  expect(lists(totals)).toEqual({
    key: [-300, ...first.toReversed(), 2e9],
    sum: between(1n, 3n * most - 1n),
    min: between(1n, -1n),
    x: between(0, 1),
    n: between(1n, 5n),
  });
});

test('keys of every kind come out ascending, with null last', async () => {
  const columns = {
    name: ['b', 'a', 'b', 'a', '', 'b', 'b'],
    rate: column(['0.5', null, '-2', '10', '0', '0.50', '0.5'], decimal(20, 2), { nullable: true }),
    n: Int8Array.of(1, 2, 3, 4, 5, 6, -7),
  };
  const totals = await from(columns)
    .groupBy((r) => ({ name: r.name, rate: r.rate, positive: r.n.gt(0) }))
    .aggregate((r) => ({ sum: r.n.sum() }));
  expect(lists(totals)).toEqual({
    name: ['', 'a', 'a', 'b', 'b', 'b'],
    rate: ['0.00', '10.00', null, '-2.00', '0.50', '0.50'],
    positive: [1, 1, 1, 1, 0, 1],
    sum: [5n, 4n, 2n, 3n, -7n, 7n],
  });
});

test('many string keys, met in a different order in each batch', async () => {
  const names = range(30_000, (i) => `customer ${(i * 7919) % 30_000}`);
  const batch = (name, amount) => ({ name, v: new Int32Array(name.length).fill(amount) });
  const totals = await from([batch(names.slice(0, 10_000), 1), batch(names.toReversed(), 2)])
    .groupBy('name')
    .aggregate((r) => ({ sum: r.v.sum() }));
  const early = new Set(names.slice(0, 10_000));
  const sorted = names.toSorted();
  expect(list(totals.name).join()).toBe(sorted.join());
  expect(list(totals.sum).join()).toBe(sorted.map((name) => (early.has(name) ? 3 : 2)).join());
});

test('keys with no totals are the distinct values', async () => {
  const table = from({ a: Int8Array.of(3, -1, 3, 0) }).groupBy('a');
  expect(await table.aggregate(() => ({}))).toEqual({ a: Int8Array.of(-1, 0, 3) });
});
