'use strict';

// Every array class and every nullable column serialises its values.

const safe = require('safe-sycl');

const { checked, column, count, decimal, from, Int128Array, Uint128Array, when } = safe;
const viaJson = (value) => JSON.parse(JSON.stringify(value));

test('integers of 128 bits are strings, and conditions a list', async () => {
  expect(viaJson([Int128Array.of(-(2n ** 127n)), Uint128Array.of(7n)])).toEqual([
    [String(-(2n ** 127n))],
    ['7'],
  ]);
  const table = from({ k: ['a', 'b', 'a'], n: Int32Array.of(1, 2, 3) }).groupBy('k');
  const totals = await table.aggregate((r) => ({ sum: r.n.sum(), many: count().gt(1) }));
  expect(viaJson(totals)).toEqual({ k: ['a', 'b'], sum: ['4', '2'], many: [1, 0] });
});

test.each([
  [decimal(5, 2), '0', '0.00', '0.00'],
  ['i32', 0, 0, 0],
  ['i64', 2n ** 62n, 2n ** 62n, String(2n ** 62n)],
  ['u128', 5n, 5n, '5'],
  ['f64', -Infinity, -Infinity, '-Infinity'],
])('a nullable column of %s is a list with null for a null', async (type, given, element, json) => {
  const values = type === 'f64' ? Float64Array.of(0, given) : column([0, given], type);
  const { selected } = await from({ values }).select((r) => ({
    selected: when(safe.rowIndex().eq(1), r.values, null),
  }));
  const made = type === 'f64' ? [] : [column([null, given], type, { nullable: true })];
  for (const nullable of [selected, ...made]) {
    expect(Object.keys(nullable)).toEqual(['values', 'validity']);
    expect([nullable.length, ...nullable]).toEqual([2, null, element]);
    const read = [0, 1, 2, -1, -2, -3].map((i) => nullable.at(i));
    expect(read).toEqual([null, element, undefined, element, null, undefined]);
    expect(viaJson(nullable)).toEqual([null, json]);
  }
});

test('so are strings, conditions, keys and the results of checked', async () => {
  const table = from({ s: ['a', 'b'] });
  const columns = await table.select((r) => ({ s: r.s.previous(), c: r.s.previous().eq('a') }));
  expect(viaJson(columns)).toEqual({ s: [null, 'a'], c: [null, 1] });
  const groups = await from(columns)
    .groupBy('s')
    .aggregate((r) => ({ least: r.c.min() }));
  expect(viaJson(groups)).toEqual({ s: ['a', null], least: [1, null] });
  expect(viaJson(await checked.add(Int8Array.of(127, 1), 1))).toEqual([null, 2]);
});

test('a column of a stream with no batches has the members of any type', async () => {
  const { due } = await from([])
    .groupBy('k')
    .aggregate((r) => ({ due: r.price.sum() }));
  expect(due).toEqual([]);
  expect([due.toJSON(), due.values.toJSON(), [...due.unscaled], [...due.validity]]).toEqual([
    [],
    [],
    [],
    [],
  ]);
  expect(JSON.stringify({ due })).toBe('{"due":[]}');
});

test('a device array is refused, and not written as an empty object', async () => {
  const queue = new safe.Queue('host:0');
  const array = await queue.upload(Int8Array.of(1));
  expect(() => JSON.stringify({ array })).toThrow('download()');
  queue.dispose();
});
