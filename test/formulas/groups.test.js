'use strict';

const { column, count, decimal, from } = require('safe-sycl');
const { pack } = require('../conformance/arrays');
const { Random } = require('../conformance/inputs');
const { totalOf } = require('./model/totals');
const { TYPES } = require('./model/types');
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

test('float totals within groups are compensated', async () => {
  const x = Float64Array.from({ length: 90_000 }, (_, i) => [2 ** 60, 0.25, -(2 ** 60)][i % 3]);
  const g = Uint8Array.from(x, (_, i) => Math.floor(i / 3) % 2);
  const totals = await from({ g, x })
    .groupBy('g')
    .aggregate((r) => ({ sum: r.x.sum(), mean: r.x.mean() }));
  expect(lists(totals)).toEqual({ g: [0, 1], sum: [3750, 3750], mean: [1 / 12, 1 / 12] });
});

test.each(['f32', 'f64'])(
  'sums and means of %s within groups keep to their bound',
  async (name) => {
    const [type, random] = [TYPES[name], new Random(`grouped ${name}`)];
    // Each large value comes with its opposite, so what is left is small beside the sums on the way.
    const groups = range(200, () => {
      const size = random.value(name) / 64;
      const large = range(20, () => type.round(size / (1 + random.below(1000))));
      const small = range(random.below(9), () => type.round(size / 1.5 ** random.below(120)));
      return random.shuffle([...large, ...large.map((x) => -x), ...small]);
    });
    const rows = random.shuffle(groups.flatMap((values, g) => values.map((x) => ({ g, x }))));
    const totals = await from({
      g: Uint8Array.from(rows, ({ g }) => g),
      x: pack(
        name,
        rows.map(({ x }) => x),
      ),
    })
      .groupBy('g')
      .aggregate((r) => ({ sum: r.x.sum(), mean: r.x.mean() }));

    const beyond = groups.flatMap((values, g) => {
      const lost = 2 ** -104 * values.reduce((sum, x) => sum + Math.abs(x), 0);
      const forms = [
        ['sum', type, lost * values.length],
        ['mean', TYPES.f64, lost],
      ];
      return forms.flatMap(([op, result, slack]) => {
        const [got, wanted] = [
          totals[op][g],
          totalOf({ op, args: [{ type }], type: result }, values),
        ];
        const ulp = Math.abs(wanted) * 2 ** (1 - result.precision) + result.tiny;
        return Math.abs(got - wanted) <= ulp + slack ? [] : [{ op, got, wanted }];
      });
    });
    expect(beyond).toEqual([]);
  },
);

test('keys with no totals are the distinct values', async () => {
  const table = from({ a: Int8Array.of(3, -1, 3, 0) }).groupBy('a');
  expect(await table.aggregate(() => ({}))).toEqual({ a: Int8Array.of(-1, 0, 3) });
});
