'use strict';

// Keys that reach each of the host's ways of indexing and probing, and a Map to check them against.
// host-keys.test.js runs these in processes with different threads and vector instructions.

const { column, from, nullable, Queue } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { list, range } = require('../formulas/support');

/** Several blocks of the index, the last of which ends in the middle of a word of bits. */
const ROWS = 70_001;
const ODD = 0x9e3779b97f4a7c15n;

const wrapped = (type, value) => {
  const bits = Number(type.slice(1));
  const fitted = (type[0] === 'i' ? BigInt.asIntN : BigInt.asUintN)(bits, value);
  return bits < 64 ? Number(fitted) : fitted;
};

// Each of these gives a key's type, and its value for a whole number.
const near = (type, least) => [type, (n) => wrapped(type, least + BigInt(n))];
const spread = (type, step = ODD * ODD) => [type, (n) => wrapped(type, BigInt(n) * step)];
const withNulls = ([type, value]) => [type, (n) => (n % 5 === 0 ? null : value(n)), true];

// And each of these draws such a number for a row.
const among = (count) => (random) => random.below(count);
const inRuns = (_, row) => Math.floor(row / 7);
const inShuffledRuns = (_, row) => (Math.floor(row / 7) * 7919) % 10_007;
// The rows ascend within each block of the index, and the second block repeats the first.
const inSteps = (_, row) => row % 2 ** 15;
const skewed = (random) => (random.below(10) === 0 ? random.below(ROWS) : 3);
const backwards = (_, row) => ROWS - row;

/** Each case draws a number for each row, or for each key if it has a list of ways to. */
const CASES = {
  'one value': [among(1), near('i64', 7n)],
  'a few close keys': [among(100), near('i8', -50n)],
  'keys that ascend': [inRuns, spread('i64', 1_000_003n)],
  'keys that ascend twice': [inSteps, near('u32', 0n)],
  'close keys in runs': [inShuffledRuns, near('u64', 2n ** 63n - 99n)],
  'close keys that descend': [backwards, near('i32', -1000n)],
  'close wide keys either side of zero': [among(9000), withNulls(near('i128', -4000n))],
  'wide keys either side of 2^63': [among(9000), near('u128', 2n ** 63n - 4000n)],
  'two close keys': [[among(40), among(300)], withNulls(near('u8', 0n)), near('i16', -9n)],
  'a few spread keys': [among(100), spread('u32')],
  'spread keys in runs': [inShuffledRuns, spread('i64')],
  'one popular key among many': [skewed, spread('u64')],
  'keys that differ only in their high half': [among(30_000), spread('i128', 2n ** 64n)],
  'keys of two words': [among(30_000), withNulls(spread('i64'))],
  'keys of many words': [
    [among(3), among(50), among(200)],
    spread('u128'),
    withNulls(spread('i128')),
    spread('i32'),
  ],
};

/** Columns named by their positions, and each row's keys as one text. */
function keysOf(name, rows) {
  const [[draws, ...keys], random] = [CASES[name], new Random(`${name} ${rows}`)];
  const values = keys.map(([, value], i) =>
    range(rows, (row) => value((draws[i] ?? draws)(random, row))),
  );
  const columns = (start, end) =>
    Object.fromEntries(
      keys.map(([type, , canBeNull], i) => [
        `key${i}`,
        column(values[i].slice(start, end), canBeNull ? nullable(type) : type),
      ]),
    );
  const table = (start, end) => ({
    ...columns(start, end),
    row: Int32Array.from(range(end - start, (i) => start + i)),
  });
  const texts = range(rows, (row) => values.map((own) => String(own[row])).join());
  return { names: keys.map((_, i) => `key${i}`), table, texts };
}

/** Gives the names of the steps whose rows were not the model's. */
async function wrongSteps(name, rows, queue) {
  const { names, table, texts } = keysOf(name, rows);
  const firsts = new Map();
  for (const [row, text] of texts.entries()) if (!firsts.has(text)) firsts.set(text, row);
  const whole = table(0, rows);
  const wrong = [];
  const check = async (step, rowsOf, pick, expected) => {
    const found = list((await rowsOf.select((r) => ({ x: pick(r) }), { queue })).x);
    const isRight = found.length === expected.length && found.every((x, i) => x === expected[i]);
    if (!isRight) wrong.push(`${step} of ${rows} rows with ${name}`);
  };

  const firstOfItsKey = (r) => r.row.min().over(...names.map((key) => r[key]));
  const firstOfEach = texts.map((text) => firsts.get(text));
  await check('over', from(whole), firstOfItsKey, firstOfEach);
  await check('distinct', from(whole).distinct(...names), (r) => r.row, [...firsts.values()]);

  const cuts = [0, 0, 0.001, 0.1, 0.9, 1].map((share) => Math.floor(share * rows));
  const batches = cuts.slice(1).map((end, i) => table(cuts[i], end));
  const stream = from(batches.values()).distinct(...names);
  await check('distinct in a stream', stream, (r) => r.row, [...firsts.values()]);

  // The other table has the keys of the first half, so some rows match and some do not.
  const half = Math.floor(rows / 2);
  const other = from(table(0, half))
    .distinct(...names)
    .derive((r) => ({ theirs: r.row }));
  const theirs = await other.select(
    (r) => Object.fromEntries([...names, 'theirs'].map((key) => [key, r[key]])),
    { queue },
  );
  const matches = firstOfEach.map((first, row) =>
    first < half && !texts[row].includes('null') ? first : null,
  );
  const joined = from(whole).join(theirs, { on: names, missing: 'null' });
  await check('join', joined, (r) => r.theirs, matches);
  return wrong;
}

/** Runs every case at each of the sizes. */
async function checkCases(sizes) {
  const [queue, wrong] = [new Queue('host:0'), []];
  for (const name of Object.keys(CASES))
    for (const rows of sizes) wrong.push(...(await wrongSteps(name, rows, queue)));
  return wrong;
}

module.exports = { checkCases, ROWS };
