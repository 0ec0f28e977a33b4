'use strict';

// The host packs keys into as few bits as their values need, and packs them anew when one outgrows that.

const { column, count, from, Int128Array, Uint128Array } = require('safe-sycl');
const { lists, range } = require('../support');

const ROWS = 60_000;
const LATE = ROWS - 700;

const SHAPES = {
  'two small keys': [
    [Int32Array, (i) => (i % 7) - 3],
    [BigInt64Array, (i) => BigInt((i * 31) % 200) + 5n * 10n ** 9n],
  ],
  'keys that climb and fall': [
    [Uint32Array, (i) => i >> 6],
    [Int16Array, (i) => -(i >> 9) * (i % 3)],
  ],
  'keys at the ends of their types': [
    [Int8Array, (i) => (i < LATE ? 127 - (i % 3) : -128)],
    [BigUint64Array, (i) => (i < LATE ? 2n ** 64n - 1n - BigInt(i % 5) : 0n)],
    [BigInt64Array, (i) => BigInt(i % 2) - 2n ** 63n],
  ],
  'keys that outgrow 32 bits, and then a word': [
    [BigInt64Array, (i) => BigInt(i % 9) << BigInt(Math.floor(i / 1100))],
    [Int32Array, (i) => (i % 4) * (i < ROWS / 2 ? 1 : -(2 ** 29))],
  ],
  'short keys at the top of 32 bits': [
    [Uint32Array, (i) => (i < LATE ? 2 ** 32 - 1 - (i % 9) : 3)],
  ],
  'a signed 128-bit key that is small at first': [
    [Int128Array, (i) => BigInt((i % 11) - 5) << (i < LATE ? 0n : 100n)],
  ],
  'an unsigned one, after another key': [
    [Uint8Array, (i) => i % 2],
    [Uint128Array, (i) => BigInt(i % 11) << (i < LATE ? 0n : 63n)],
  ],
  'keys that are null at first': [
    [BigInt64Array, (i) => (i < 3000 || i % 5 === 0 ? null : BigInt(i % 40) - 2n ** 40n)],
    [Int32Array, (i) => (i % 3 === 0 ? null : i >> 12)],
  ],
  'a string and a number': [
    [String, (i) => `name ${(i * 7) % (i < LATE ? 20 : 300)}`],
    [Int32Array, (i) => i % 3],
  ],
};

/** Under each null lies a value that is far from the others. */
function columnOf(Type, values) {
  if (Type === String) return values;
  if (!values.includes(null)) return Type.from(values);
  const far = Type === BigInt64Array ? 2n ** 62n : 2 ** 30;
  const present = values.map((x) => (x === null ? 0 : 1));
  return { values: Type.from(values, (x) => x ?? far), validity: column(present, 'bool') };
}

function ascending(a, b) {
  const at = a.findIndex((x, i) => x !== b[i]);
  return a[at] !== null && (b[at] === null || a[at] < b[at]) ? -1 : 1;
}

describe.each(Object.entries(SHAPES))('%s', (_, keys) => {
  const values = keys.map(([, make]) => range(ROWS, make));
  const names = keys.map((_, k) => `k${k}`);
  const columns = Object.fromEntries(
    keys.map(([Type], k) => [names[k], columnOf(Type, values[k])]),
  );
  columns.v = Int32Array.from(range(ROWS, (i) => i));

  // The filter removes the late keys, but keeps too many rows for the others to be picked out.
  test.each([
    ['all rows', (table) => table, () => true],
    ['most rows', (table) => table.filter((r) => r.v.mod(4).ne(0)), (i) => i % 4 !== 0],
    ['the early rows', (table) => table.filter((r) => r.v.lt(LATE)), (i) => i < LATE],
  ])('group %s', async (_, filtered, keeps) => {
    const groups = new Map();
    for (let i = 0; i < ROWS; i++) {
      if (!keeps(i)) continue;
      const key = values.map((list) => list[i]);
      const group = groups.get(key.join()) ?? { key, sum: 0, rows: 0 };
      groups.set(key.join(), { key, sum: group.sum + i, rows: group.rows + 1 });
    }
    const wanted = [...groups.values()].sort((a, b) => ascending(a.key, b.key));
    const found = lists(
      await filtered(from(columns))
        .groupBy(...names)
        .aggregate((r) => ({ sum: r.v.sum(), rows: count() })),
    );
    expect(
      found.sum.map((_, g) =>
        Object.values(found)
          .map((list) => list[g])
          .join(),
      ),
    ).toEqual(wanted.map(({ key, sum, rows }) => [...key, sum, rows].join()));
  });
});
