'use strict';

const assert = require('node:assert');
const { inspect } = require('node:util');
const { add, column, count, from, lookup, StringArray, toRows } = require('safe-sycl');
const { toArrow } = require('safe-sycl/arrow');
const { lists, range } = require('../formulas/support');

const NAMES = ['west', 'east', '', 'west', '\ud800', '😀'];

test('it reads as the list that it was made of', async () => {
  const names = column(NAMES, 'string');
  expect(names).toBeInstanceOf(StringArray);
  expect([names.type, names.length, names.at(-2), names.at(6)]).toEqual([
    'string',
    6,
    '\ud800',
    undefined,
  ]);
  expect([[...names], JSON.parse(JSON.stringify(names))]).toEqual([NAMES, NAMES]);
  expect([[...names.slice(1, 3)], [...names.subarray(-1)]]).toEqual([['east', ''], ['😀']]);
  expect(inspect(names.slice(0, 2))).toBe("StringArray(2) [ 'west', 'east' ]");
  expect(toRows({ names }).map((row) => row.names)).toEqual(NAMES);
  const table = await toArrow({ names: names.slice(0, 4) });
  expect([...table.getChild('names')]).toEqual(NAMES.slice(0, 4));
});

test('two are deeply equal only if their strings are', () => {
  const [a, b] = [column(['a'], 'string'), column(['b', 'a'], 'string')];
  assert.deepStrictEqual(a, b.slice(1));
  assert.notDeepStrictEqual(a, b.slice(0, 1));
});

test('it cannot be changed, made with new, or computed with', async () => {
  const names = column(NAMES, 'string');
  expect(() => (names[0] = 'north')).toThrow('not extensible');
  expect(() => new StringArray(NAMES)).toThrow("column(values, 'string')");
  await expect(add(names, 1)).rejects.toThrow('StringArray');
});

test.each([255, 256, 257, 65_535, 65_536])('%i different strings stay apart', async (length) => {
  const keys = range(length, (i) => `${(i * 7919) % length}`);
  const k = column(keys, 'string');
  const groups = await from({ k })
    .groupBy('k')
    .aggregate(() => ({ n: count() }));
  expect([k.toJSON().join(), groups.k.join()]).toEqual([keys.join(), keys.toSorted().join()]);
});

test('it is a key beside plain strings, is named in errors, and serves a lookup', async () => {
  const region = column(['west', 'east', 'west'], 'string');
  const table = from({ region, city: ['b', 'west', 'a'], units: Int8Array.of(1, 0, 2) });
  const grouped = table.groupBy('region', 'city');
  expect(
    lists(await grouped.aggregate((r) => ({ again: r.region, same: r.city.eq('west') }))),
  ).toEqual({
    region: ['east', 'west', 'west'],
    city: ['west', 'a', 'b'],
    again: ['east', 'west', 'west'],
    same: [1, 0, 0],
  });
  await expect(
    grouped.aggregate((r) => ({ ratio: r.units.max().div(r.units.min()) })),
  ).rejects.toMatchObject({ group: { region: 'east', city: 'west' } });
  expect(await table.select((r) => ({ name: lookup(region, r.units) }))).toEqual({
    name: ['east', 'west', 'west'],
  });
});
