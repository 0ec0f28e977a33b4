'use strict';

// The host runs a selective filter ahead, a block of rows at a time, and then picks out the rows that it
// keeps. These tables have several blocks, which differ in how many rows they keep.

const { BoolArray, count, from, rowIndex } = require('safe-sycl');
const { lists, range } = require('../support');

const ROWS = 150_001;
const all = range(ROWS, (i) => i);
const hashed = (i, salt) => (Math.imul(i + salt, 0x9e3779b1) >>> 9) % 1000;

function bitmap(isSet) {
  const bits = new Uint8Array(Math.ceil(ROWS / 8));
  for (const i of all) if (isSet(i)) bits[i >> 3] |= 1 << (i & 7);
  return bits;
}

// Blocks that keep a few rows, none, all, and most, under a filter of `a < 100`.
const a = Int32Array.from(all, (i) => [hashed(i, 1), 500, 7, hashed(i, 1) >> 3][(i / 20_000) & 3]);
const b = BigInt64Array.from(all, (i) => BigInt(hashed(7 * i, 2)));
const c = Uint8Array.from(all, (i) => hashed(13 * i, 3) % 5);
const [hasN, hasM] = [(i) => i % 3 !== 0 || i > 90_000, (i) => i % 7 !== 0];
const table = {
  ...{ a, b, c, flag: BoolArray.from(all, (i) => i % 2) },
  n: { values: Int16Array.from(all, (i) => hashed(5 * i, 4)), validity: bitmap(hasN) },
  m: { values: Float64Array.from(all), validity: BoolArray.from(all, (i) => (hasM(i) ? 1 : 0)) },
};
const n = (i) => (hasN(i) ? table.n.values[i] : null);

const FILTERS = {
  'one condition': [(t) => t.filter((r) => r.a.lt(100)), (i) => a[i] < 100],
  'no row': [(t) => t.filter((r) => r.a.lt(0)), () => false],
  'conditions on three columns': [
    (t) => t.filter((r) => r.a.lt(100).and(r.a.ge(3)).and(r.b.lt(600)).and(r.c.ne(2))),
    (i) => a[i] < 100 && a[i] >= 3 && b[i] < 600n && c[i] !== 2,
  ],
  'a mild filter before a strict one': [
    (t) => t.filter((r) => r.b.lt(990)).filter((r) => r.n.lt(50)),
    (i) => b[i] < 990n && n(i) !== null && n(i) < 50,
  ],
  'a nullable condition first': [
    (t) => t.filter((r) => r.n.lt(200).and(r.flag)),
    (i) => n(i) !== null && n(i) < 200 && i % 2 === 1,
  ],
  'the position of the row': [
    (t) => t.filter((r) => r.c.eq(0)).filter((r) => rowIndex().add(r.b).mod(3).eq(0)),
    (i) => c[i] === 0 && (i + Number(b[i])) % 3 === 0,
  ],
};

/** The first place at which two long lists differ, or -1. */
const difference = (found, wanted) =>
  found.length === wanted.length ? found.findIndex((x, i) => x !== wanted[i]) : found.length;

describe.each(Object.entries(FILTERS))('behind %s', (_, [filtered, keeps]) => {
  const kept = all.filter(keeps);

  test('a select has the kept rows of every kind of column', async () => {
    const found = lists(
      await filtered(from(table)).select((r) => {
        return { row: rowIndex(), b: r.b.mul(3), n: r.n, m: r.m, flag: r.flag };
      }),
    );
    const wanted = {
      row: BigInt,
      b: (i) => 3n * b[i],
      n,
      m: (i) => (hasM(i) ? i : null),
      flag: (i) => i % 2,
    };
    for (const [name, value] of Object.entries(wanted)) {
      const values = kept.map((i) => value(i));
      expect([name, difference(found[name], values)]).toEqual([name, -1]);
    }
  });

  test('totals and running sums take just those rows', async () => {
    const [sums, counts] = [range(5, () => 0n), range(5, () => 0n)];
    const running = kept.map((i) => (counts[c[i]]++, (sums[c[i]] += b[i])));
    const groups = await filtered(from(table))
      .groupBy('c')
      .aggregate((r) => ({ sum: r.b.sum(), rows: count() }));
    expect([...groups.sum]).toEqual(sums.filter((_, key) => counts[key] > 0));
    expect([...groups.rows]).toEqual(counts.filter((rows) => rows > 0));
    const { sum } = await filtered(from(table)).select((r) => ({ sum: r.b.cumsum({ by: r.c }) }));
    expect(difference([...sum], running)).toBe(-1);
  });
});

describe('bad rows', () => {
  const kept = all.filter((i) => a[i] < 100);
  const dropped = all.filter((i) => a[i] >= 100);
  const zeroAt = (rows) => Int32Array.from(all, (i) => (rows.includes(i) ? 0 : 1));
  const bad = [kept[700], kept[701], kept.at(-1)];
  const d = zeroAt([dropped[5], dropped[30_000], ...bad]);
  const rows = () => from({ a, d, n: table.n }).filter((r) => r.a.lt(100));

  const FORMS = {
    'an output': (options) => rows().select((r) => ({ x: r.a.div(r.d), n: r.n }), options),
    'a running sum': (options) => rows().select((r) => ({ x: r.a.div(r.d).cumsum() }), options),
    'a total': (options) => rows().aggregate((r) => ({ x: r.a.div(r.d).sum() }), options),
    'a later filter': (options) =>
      rows()
        .filter((r) => r.a.div(r.d).ge(0))
        .select((r) => ({ x: r.a }), options),
  };

  test.each(Object.keys(FORMS))('in %s, only the kept ones fail, in order', async (name) => {
    await expect(FORMS[name]()).rejects.toMatchObject({ index: bad[0], operands: [a[bad[0]], 0] });
    const skipped = [];
    const { x, n: nulls } = await FORMS[name]({ onError: ({ index }) => skipped.push(index) });
    expect(skipped).toEqual(bad);
    const good = kept.filter((i) => !bad.includes(i));
    let sum = 0;
    const wanted = good.map((i) => ((sum += a[i]), name === 'a running sum' ? sum : a[i]));
    expect(name === 'a total' ? Number(x) - sum : difference([...x], wanted) + 1).toBe(0);
    expect(nulls ? difference(lists({ nulls }).nulls, good.map(n)) : -1).toBe(-1);
  });

  test('a condition fails in a row that a later one would remove', async () => {
    const call = from({ a, d })
      .filter((r) => r.a.div(r.d).ge(0).and(r.a.lt(100)))
      .aggregate(() => ({ rows: count() }));
    await expect(call).rejects.toMatchObject({ index: dropped[5] });
  });

  test('a null condition does not hide the failure of the next', async () => {
    const call = from({ n: table.n, d: zeroAt([60_000]) })
      .filter((r) => r.n.lt(10).and(r.d.div(r.d).eq(1)))
      .aggregate(() => ({ rows: count() }));
    await expect(call).rejects.toMatchObject({ index: 60_000 });
  });

  test('a float total fails at the first kept value that is not finite', async () => {
    const f = Float64Array.from(all, (i) => (i === dropped[5] || bad.includes(i) ? NaN : i));
    const call = from({ a, c, f })
      .filter((r) => r.a.lt(100))
      .groupBy('c')
      .aggregate((r) => ({ sum: r.f.sum() }));
    await expect(call).rejects.toMatchObject({ index: bad[0] });
  });
});

test('a condition that is shared at every level of an AND is tested once', async () => {
  const { rows } = await from(table)
    .filter((r) => range(60, () => 0).reduce((both) => both.and(both), r.a.lt(100)))
    .aggregate(() => ({ rows: count() }));
  expect(Number(rows)).toBe(all.filter((i) => a[i] < 100).length);
});
