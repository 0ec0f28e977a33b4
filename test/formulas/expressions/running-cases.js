'use strict';

// Running values over rows enough for several threads, and plain loops to check them against.
// running.test.js runs these in a process that has many threads.

const { column, from, nullable, Queue } = require('safe-sycl');
const { Random } = require('../../conformance/inputs');
const { list, range } = require('../support');

/** Three shares of the rows, the last of which is short. */
const ROWS = 100_003;
const MOST = 2 ** 31 - 1;

/** Each gives the keys of a row. */
const KEYS = {
  none: () => [],
  close: (random) => [random.below(500)],
  spread: (random) => [random.below(9) ? random.below(500) * 4_000_037 : null],
  'two that widen': (random, row) => [row >> 12, random.below(1 + (row >> 13)) * -99_999],
  unique: (_, row) => [row],
};

/** Each changes some terms, which are otherwise from -9 to 9. */
const TERMS = {
  small: () => {},
  'null in the whole middle': (x) => x.fill(null, 20_000, 90_000),
  'too much only with the earlier shares': (x) =>
    x.fill(MOST >> 1, 30_000, 30_001).fill(MOST, 95_000, 96_000),
  'too much only without them': (x) => x.fill(-2e9, 5, 6).fill(2e9, 50_000, 50_002),
};

/** The running sums of the rows that are kept and fit, the terms before them, and the bad rows. */
function model(x, groups, isKept) {
  const [sums, befores, bad, held] = [[], [], [], new Map()];
  for (const [row, term] of x.entries()) {
    if (!isKept(row)) continue;
    const [sum, before] = held.get(groups[row]) ?? [0, null];
    if (sum + term > MOST || sum + term < -MOST - 1) {
      bad.push(row);
      continue;
    }
    held.set(groups[row], [sum + term, term]);
    sums.push(term === null ? null : sum + term);
    befores.push(before);
  }
  return { sums, befores, bad };
}

async function wrongIn(keyName, termName, queue) {
  const random = new Random(keyName);
  const keys = range(ROWS, (row) => KEYS[keyName](random, row));
  const x = range(ROWS, () => random.below(19) - 9);
  TERMS[termName](x);
  const part = (start, end) => ({
    row: Int32Array.from({ length: end - start }, (_, i) => start + i),
    x: column(x.slice(start, end), nullable('i32')),
    ...keys[0].map((_, i) =>
      column(
        keys.slice(start, end).map((own) => own[i]),
        nullable('i32'),
      ),
    ),
  });
  const [table, groups] = [part(0, ROWS), keys.map(String)];
  const by = (r) => ({ by: keys[0].map((_, i) => r[i]) });
  const both = (r) => ({ sums: r.x.cumsum(by(r)), befores: r.x.previous(by(r)) });

  const wrong = [];
  const check = (what, found, expected) => {
    if (JSON.stringify(found) !== JSON.stringify(expected))
      wrong.push(`${what}, with keys ${keyName} and terms ${termName}`);
  };
  const skipping = async (rows) => {
    const bad = [];
    const { sums, befores } = await rows.select(both, { queue, onError: (e) => bad.push(e.index) });
    return { sums: list(sums), befores: list(befores), bad };
  };
  const all = model(x, groups, () => true);
  check('a table', await skipping(from(table)), all);
  const batches = [part(0, 1000), part(1000, ROWS - 999), part(ROWS - 999, ROWS)];
  check('a stream', await skipping(from(batches.values())), all);
  const ends = from(table).filter((r) => r.row.lt(9000).or(r.row.gt(80_000)));
  check(
    'a filter',
    await skipping(ends),
    model(x, groups, (row) => row < 9000 || row > 80_000),
  );

  const total = (options) =>
    from(table)
      .aggregate((r) => ({ total: r.x.cumsum(by(r)).sum() }), { queue, ...options })
      .then(
        (result) => Number(result.total),
        ({ index }) => ({ index }),
      );
  const sumOfSums = all.sums.reduce((a, b) => a + b);
  check('a total', await total(), all.bad.length > 0 ? { index: all.bad[0] } : sumOfSums);
  check('a total with onError', await total({ onError: () => {} }), sumOfSums);
  return wrong;
}

/** Formulas whose shares cannot be worked out apart, each with its value in a row. */
async function wrongChains(queue) {
  const x = new Int32Array(ROWS).fill(1);
  const big = x.slice().fill(MOST - 40_000, 0, 1);
  const table = from({ x, big });
  const firstRows = table.filter((r) => r.x.cumsum().le(50_000));
  const cases = {
    'a sum of sums': [table, (r) => r.x.cumsum().cast('i64').cumsum(), (n) => (n * (n + 1)) / 2],
    'a hidden overflow': [table, (r) => r.big.cumsum().orNull().isNull(), (n) => +(n > 40_001)],
    'a filter by a sum': [firstRows, (r) => r.x.add(1).cumsum(), (n) => 2 * n, 50_000],
  };
  const wrong = [];
  for (const [name, [rows, make, valueAt, length = ROWS]] of Object.entries(cases)) {
    const found = list((await rows.select((r) => ({ y: make(r) }), { queue })).y);
    if (found.length !== length || found.some((y, row) => Number(y) !== valueAt(row + 1)))
      wrong.push(name);
  }
  return wrong;
}

/** Names the cases that go wrong. Unless `isFull`, only some pairs of keys and terms are tried. */
async function checkCases(isFull) {
  const queue = new Queue('host:0');
  const wrong = await wrongChains(queue);
  for (const [i, keys] of Object.keys(KEYS).entries()) {
    for (const [j, terms] of Object.keys(TERMS).entries())
      if (isFull || i === 0 || j === (i + 1) % 3)
        wrong.push(...(await wrongIn(keys, terms, queue)));
  }
  return wrong;
}

module.exports = { checkCases };
