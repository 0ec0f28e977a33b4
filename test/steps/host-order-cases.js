'use strict';

// Keys that reach each of the host's ways of sorting, and Array's own sort to check them against.
// host-order.test.js runs these in processes with different threads and vector instructions.

const { column, desc, from, lit, nullable, Queue } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { list, range } = require('../formulas/support');

/** More than twice the rows that one thread sorts alone. */
const ROWS = 70_001;

const bitsIn = (random, words) =>
  range(words, () => BigInt(random.below(2 ** 32))).reduce((high, low) => (high << 32n) | low);

// Each of these gives a key's type, and a function that draws its value for a row.
const among = (type, count, least = 0) => [type, (random) => least + random.below(count)];
const anyOf = (type, values) => [type, (random) => values[random.below(values.length)]];
const spread = (type) => {
  const [bits, wrap] = [Number(type.slice(1)), type[0] === 'i' ? BigInt.asIntN : BigInt.asUintN];
  return [type, (random) => wrap(bits, bitsIn(random, bits / 32))];
};
const inRuns = (length) => ['u32', (_, row) => Math.floor(row / length)];
const withNulls = ([type, draw]) => [type, (r, row) => (r.below(4) ? draw(r, row) : null), true];
const down = ([type, draw, canBeNull]) => [type, draw, canBeNull, true];

const EDGES = [0n, 2n ** 63n, 2n ** 64n, 2n ** 127n - 2n ** 63n].flatMap((x) => [x - 1n, x]);
const SIGNED_EDGES = [...EDGES, ...EDGES.map((x) => -x), -(2n ** 127n), 2n ** 127n - 1n];
const UNSIGNED_EDGES = SIGNED_EDGES.map((x) => BigInt.asUintN(128, x));

const ORDERS = {
  'keys that fit one word': [among('i8', 200, -100), down(among('u16', 999))],
  'one value': [among('i64', 1)],
  'only nulls': [['i32', () => null, true], among('u8', 3)],
  'a key that ascends already': [inRuns(9), down(spread('i64'))],
  'a key that ascends but for the last rows': [['u32', (_, row) => row % 69_999]],
  'a key that descends': [down(inRuns(3))],
  'a few values far from the rest': [
    ['u64', (random) => (random.below(9999) ? random.below(50_000) : 2n ** 64n - 1n)],
  ],
  'long ties in wide keys': [anyOf('u128', [5n, 2n ** 127n]), withNulls(spread('i128'))],
  'short ties in a wide key': [
    ['i64', (random) => BigInt(random.below(9000)) * 2n ** 49n + BigInt(random.below(3))],
    down(withNulls(among('i128', 4, -2))),
  ],
  'the edges of wide keys': [
    down(withNulls(anyOf('i128', SIGNED_EDGES))),
    anyOf('u128', UNSIGNED_EDGES),
  ],
  floats: [
    down(anyOf('f32', [-0, 0, 1.5, -(2 ** -140)])),
    withNulls(['f64', (random) => (random.below(2001) - 1000) * 2 ** (random.below(99) - 50)]),
  ],
};

/** Each gives a row's group, and its weight. */
const ALLOCATIONS = {
  'short runs': [inRuns(10)[1], (random) => 1 + random.below(1e6)],
  'short runs of equal weights': [inRuns(33)[1], (random) => 1 + random.below(2)],
  'short runs of huge weights': [inRuns(7)[1], (random) => 1n + bitsIn(random, 3)],
  'some long runs': [(_, row) => (row % 9000 < 700 ? -(row - (row % 9000)) : row >> 2), () => 1],
  'groups in no order': [(random) => random.below(300), (random) => 1 + random.below(999)],
  'one group': [() => 0, (random) => 1 + random.below(999)],
};

const isSame = (a, b) => a.length === b.length && a.every((x, i) => x === b[i]);

async function wrongOrders(name, rows, queue) {
  const random = new Random(name);
  const keys = ORDERS[name].map(([type, draw, canBeNull, descends], i) => {
    const values = range(rows, (row) => draw(random, row));
    return {
      key: `k${i}`,
      values,
      descends,
      made: column(values, canBeNull ? nullable(type) : type),
    };
  });
  const expected = range(rows, (row) => row).sort((i, j) => {
    for (const { values, descends } of keys) {
      const [a, b] = [values[i], values[j]];
      if ((a === null) !== (b === null)) return a === null ? 1 : -1;
      if (a < b || a > b) return a < b === !descends ? -1 : 1;
    }
    return 0;
  });
  const columns = Object.fromEntries(keys.map(({ key, made }) => [key, made]));
  const table = from({ ...columns, row: Int32Array.from(expected.keys()) }).orderBy(
    ...keys.map(({ key, descends }) => (descends ? desc(key) : key)),
  );
  const wrong = [];
  for (const most of [rows, 1, 20, rows >> 4, rows >> 1]) {
    const { row } = await table.limit(most).select((r) => ({ row: r.row }), { queue });
    if (!isSame(row, expected.slice(0, most))) wrong.push(`${most} of ${rows} rows with ${name}`);
  }
  return wrong;
}

async function wrongShares(name, rows, queue) {
  const [random, amount] = [new Random(name), 12_345n];
  const [by, weights] = ALLOCATIONS[name].map((draw) => range(rows, (row) => draw(random, row)));
  const groups = new Map(by.map((key) => [key, []]));
  for (const [row, key] of by.entries()) groups.get(key).push(row);
  const expected = Array(rows);
  for (const members of groups.values()) {
    const total = members.reduce((sum, row) => sum + BigInt(weights[row]), 0n);
    const parts = members.map((row) => [row, amount * BigInt(weights[row])]);
    const left = parts.reduce((sum, [, part]) => sum - part / total, amount);
    parts.sort(([, a], [, b]) => Number((b % total) - (a % total)));
    for (const [rank, [row, part]] of parts.entries())
      expected[row] = Number(part / total) + (rank < left ? 1 : 0);
  }
  const { share } = await from({ by: Int32Array.from(by), weight: column(weights, 'i128') }).select(
    (r) => ({ share: lit(amount, 'i64').allocate(r.weight, { by: r.by, unit: 1 }) }),
    { queue },
  );
  return isSame(list(share).map(Number), expected) ? [] : [`shares of ${rows} rows in ${name}`];
}

/** Runs every case at each of the sizes, and names those that go wrong. */
async function checkCases(sizes) {
  const [queue, wrong] = [new Queue('host:0'), []];
  for (const rows of sizes) {
    for (const name of Object.keys(ORDERS)) wrong.push(...(await wrongOrders(name, rows, queue)));
    for (const name of Object.keys(ALLOCATIONS))
      wrong.push(...(await wrongShares(name, rows, queue)));
  }
  return wrong;
}

module.exports = { checkCases, ROWS };
