'use strict';

// Values that one step makes and another uses, when a step that needs all the rows lies between.

const { count, from, fromCsv, fromRows, timestamp, toRows } = require('safe-sycl');
const { lists } = require('../formulas/support');
const { i32 } = require('./support');

const table = from({ name: ['a', 'b', 'c'], n: i32(3, 2, 1), key: i32(1, 1, 2) });

describe.each([
  ['columns', table],
  ['CSV', fromCsv(Buffer.from('name,n\na,3\nb,2\nc,1\n'), { name: 'string', n: 'i32' })],
])('isIn finds strings of %s that nothing else uses', (_, source) => {
  const isListed = (r) => r.name.isIn(['a', 'c']);

  test('after orderBy', async () => {
    const kept = source.orderBy('n').filter(isListed);
    expect(lists(await kept.select((r) => ({ n: r.n })))).toEqual({ n: [1, 3] });
  });

  test('beside a window', async () => {
    const result = await source.select((r) => ({ rows: count().over(), listed: isListed(r) }));
    expect(lists(result).listed).toEqual([1, 0, 1]);
  });
});

describe('an expression that two steps share has the values of the first', () => {
  test('a window', async () => {
    let most;
    const result = await table
      .derive((r) => ({ isLarge: (most = r.n.max().over(r.key)).gt(2) }))
      .orderBy('n')
      .derive(() => ({ most }))
      .select();
    expect(lists(result)).toMatchObject({ isLarge: [0, 1, 1], most: [1, 3, 3] });
  });

  test('a running value', async () => {
    let soFar;
    const filtered = table.filter((r) => (soFar = r.n.cumsum()).gt(3));
    const beside = await filtered.select(() => ({ soFar, rows: count().over() }));
    expect(lists(beside).soFar).toEqual([5, 6]);
    const derived = table.derive((r) => ({ isLate: (soFar = r.n.cumsum()).gt(3) }));
    expect(lists(await derived.orderBy('n').select(() => ({ soFar }))).soFar).toEqual([6, 5, 3]);
  });
});

test.each([{ on: 'key' }, { asOf: 'key' }])(
  'a column joined by %j has a value for each row, even in groups of its key',
  async (options) => {
    const groups = table.join({ key: i32(1, 2), price: i32(10, 20) }, options).groupBy('key');
    await expect(groups.aggregate((r) => ({ due: r.n.max().mul(r.price) }))).rejects.toThrow(
      "'due' has a value for each row",
    );
  },
);

test("a window's time zone may be a total too", async () => {
  const rows = [
    { zone: 'America/New_York', at: '2026-03-01T02:00:00Z' },
    { zone: 'Asia/Tokyo', at: '2026-03-01T02:00:00Z' },
    { zone: 'America/New_York', at: '1990-01-01T05:00:00Z' },
  ];
  const events = fromRows(rows, { zone: 'string', at: timestamp('ms', 'UTC') });
  const result = await events.select((r) => ({
    hour: r.at.max().extract('hour', { timeZone: r.zone.first() }).over(r.zone),
  }));
  expect(toRows(result).map(({ hour }) => hour)).toEqual([21, 11, 21]);
});
