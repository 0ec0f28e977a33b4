'use strict';

// Keys and names that JavaScript's own maps and objects treat in ways of their own.

const { count, from } = require('safe-sycl');
const { lists, range } = require('./support');

const counting = () => ({ n: count() });

test('keys are sorted in the order they are named, even if a name is a number', async () => {
  const table = from({ region: ['b', 'a', 'a'], 2024: Int8Array.of(1, 3, 2) });
  expect(lists(await table.groupBy('region', '2024').aggregate(counting))).toEqual({
    region: ['a', 'a', 'b'],
    2024: [2, 3, 1],
    n: [1n, 1n, 1n],
  });
  const reordered = table.groupBy((r) => ({ region: r.region, 2024: r[2024] }));
  await expect(reordered.aggregate(counting)).rejects.toThrow("order of a key named '2024'");
});

test('very long keys of one length are told apart without comparing them all', async () => {
  const key = (i) => `${'x'.repeat(17_000)}${String(i).padStart(4, '0')}`;
  const table = from({ k: range(3000, (i) => key(i % 1500)) }).filter((r) => r.k.ne(key(7)));
  const { k, n } = await table.groupBy('k').aggregate(counting);
  expect([k.length, k[7] === key(8), new Set(n)]).toEqual([1499, true, new Set([2n])]);
});

test('a count alone refuses columns of different lengths', async () => {
  const table = { a: new Int8Array(3), note: 'no column', b: ['x', 'y'] };
  await expect(from(table).aggregate(counting)).rejects.toThrow(
    "lengths differ (column 'a' 3, column 'b' 2)",
  );
  expect(await from({ ...table, b: ['x', 'y', 'z'] }).aggregate(counting)).toEqual({ n: 3n });
  const hidden = Object.create({ a: table.a });
  await expect(from(hidden).aggregate(counting)).rejects.toThrow('no columns of its own');
});
