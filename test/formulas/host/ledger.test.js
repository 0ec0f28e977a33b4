'use strict';

// With few groups, the host adds a row's totals as one vector of 64-bit sums, which it must empty in time.

const { count, from, Int128Array, Uint128Array } = require('safe-sycl');
const { range } = require('../support');

const ROWS = 150_000;
const all = range(ROWS, (i) => i);

function sumsBy(key, term, zero = 0n) {
  const sums = [];
  for (const i of all) sums[key[i]] = (sums[key[i]] ?? zero) + term(i);
  return sums;
}

const KEYS = {
  'one group': new Uint16Array(ROWS),
  'three groups': Uint16Array.from(all, (i) => i % 3),
  'groups that grow too many': Uint16Array.from(all, (i) => (i < 70_000 ? i % 300 : i % 5000)),
};

describe.each(Object.entries(KEYS))('with %s', (_, key) => {
  const summed = async (x) => [
    ...(
      await from({ key, x })
        .groupBy('key')
        .aggregate((r) => ({ sum: r.x.sum() }))
    ).sum,
  ];

  test.each([
    ['the least that it takes', BigInt64Array, () => -(2n ** 46n)],
    ['the greatest that it takes', BigInt64Array, () => 2n ** 46n - 1n],
    ['small and then large', BigInt64Array, (i) => (i < 9000 ? 5n : 2n ** 62n)],
    ['beyond i64', BigUint64Array, (i) => (i % 2000 ? 1n : 2n ** 64n - 1n)],
    ['beyond 128 bits on the way', Int128Array, (i) => (i < ROWS / 2 ? 1n : -1n) * 2n ** 112n],
    ['wide and unsigned', Uint128Array, (i) => (i === 5 ? 2n ** 126n : 2n ** 100n)],
  ])('values that are %s add up exactly', async (_, Type, term) => {
    expect(await summed(Type.from(all, term))).toEqual(sumsBy(key, term));
  });

  // Each term is a whole number of 2^-200, so the model adds integers and rounds once.
  test.each([
    ['of one size', (i) => (i * 7919) / 3],
    ['ever larger', (i) => ((i % 2 ? 1 : -1.1) * 2 ** Math.floor(i / 1000)) / 7],
    ['now and then tiny', (i) => (i % 5003 === 0 ? 2 ** -140 / 3 : i % 2 ? 1e9 / 7 : -1e9 / 7)],
  ])('floats that are %s are rounded once', async (_, term) => {
    const exact = sumsBy(key, (i) => BigInt(term(i) * 2 ** 200));
    expect(await summed(Float64Array.from(all, term))).toEqual(
      exact.map((sum) => Number(sum) / 2 ** 200),
    );
  });
});

test.each([1, 2, 3, 4, 5, 6, 7])('%i sums and a count each keep their own place', async (sums) => {
  const [key, x] = [KEYS['three groups'].subarray(0, 5003), Int32Array.from(range(5003, (i) => i))];
  const found = await from({ key, x })
    .groupBy('key')
    .aggregate((r) => ({
      ...Object.fromEntries(range(sums, (k) => [`s${k}`, r.x.mul(k - 3).sum()])),
      rows: count(),
    }));
  const early = (term) => sumsBy(KEYS['three groups'], (i) => (i < 5003 ? BigInt(term(i)) : 0n));
  for (let k = 0; k < sums; k++) expect([...found[`s${k}`]]).toEqual(early((i) => i * (k - 3)));
  expect([...found.rows]).toEqual(early(() => 1));
});

test('a bad float is found before a later failure of another total in its tile', async () => {
  const f = Float32Array.from(all, (i) => (i === 70_003 ? Infinity : 1));
  const d = Int32Array.from(all, (i) => (i === 70_005 ? 0 : 1));
  const call = from({ key: KEYS['three groups'], f, d })
    .groupBy('key')
    .aggregate((r) => ({ quotient: r.d.div(r.d).sum(), sum: r.f.sum() }));
  await expect(call).rejects.toMatchObject({ index: 70_003, output: 'sum' });
});

test('a late least or greatest value still counts, and one under a null does not', async () => {
  const key = KEYS['three groups'];
  const values = Float64Array.from(all, (i) => (i % 2 ? 0 : 1 + (i % 50)));
  values.set([-0, 77, -5, -1e9, 1e9], ROWS - 6);
  const validity = new Uint8Array(ROWS / 8).fill(255);
  validity[ROWS / 8 - 1] = 0b10011111;
  const { least, most } = await from({ key, x: { values, validity } })
    .groupBy('key')
    .aggregate((r) => ({ least: r.x.min(), most: r.x.max() }));
  expect([...least.values]).toEqual([-0, 0, -5]);
  expect([...most.values]).toEqual([49, 77, 49]);
});
