'use strict';

// Strings of every form, on every CPU device, against a Map and Array.prototype.sort.

const arrow = require('apache-arrow');
const fc = require('fast-check');
const safe = require('safe-sycl');
const safeArrow = require('safe-sycl/arrow');
const { bitmap } = require('../conformance/arrays');
const { syclCpu } = require('../conformance/sycl-cpu');
const { list, range } = require('../formulas/support');
const { FULL } = require('../tier');
const { ARROW_FORMS } = require('./forms');

const WHOLE = ['a', 'b', 'A', '\0', '\x7f', 'é', 'ÿ', '퀀', '\ue000', '\uffff', '😀', '\u{10000}'];
const HALVES = ['\ud800', '\ud83d', '\udbff', '\udc00', '\ude00'];
const PREFIXES = ['', '', '', 'abcdef', 'abcdefg', 'fifteen letters', 'x'.repeat(40)];

const stringsOf = (units) =>
  fc
    .tuple(fc.constantFrom(...PREFIXES), fc.array(fc.constantFrom(...units), { maxLength: 3 }))
    .map(([prefix, rest]) => prefix + rest.join(''));

/** Two columns of one length, the rows at which to cut them into batches, and some literals. */
const tablesOf = (units) =>
  fc.record({
    rows: fc.array(fc.tuple(fc.option(stringsOf(units), { freq: 12 }), stringsOf(units)), {
      minLength: 1,
      maxLength: 250,
      size: 'max',
    }),
    cuts: fc.array(fc.nat(250), { maxLength: 4 }),
    literals: fc.array(stringsOf([...WHOLE, ...HALVES]), { minLength: 1, maxLength: 4 }),
  });

function cut(rows, cuts) {
  const ends = [0, ...cuts.toSorted((a, b) => a - b), Infinity];
  return ends.slice(1).map((end, i) => rows.slice(ends[i], end));
}

function groupsOf(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0n) + 1n);
  const sorted = [...counts.keys()].filter((key) => key !== null).sort();
  if (counts.has(null)) sorted.push(null);
  return { a: sorted, n: sorted.map((key) => counts.get(key)) };
}

const cells = (result, name) => (result.getChild ? [...result.getChild(name)] : list(result[name]));

async function check(api, open, { rows, literals }, options) {
  const [a, b] = [0, 1].map((i) => rows.map((row) => row[i]));
  const wanted = [...literals, b[0]];
  const groups = await (
    await open()
  )
    .groupBy('a')
    .aggregate((r) => ({ n: api.count(), isFirst: r.a.eq(b[0]) }), options);
  const expected = groupsOf(a);
  expect({ a: cells(groups, 'a'), n: cells(groups, 'n') }).toEqual(expected);
  expect(cells(groups, 'isFirst').map(Boolean)).toEqual(expected.a.map((key) => key === b[0]));

  const same = await (await open()).filter((r) => r.a.ne(r.b)).select((r) => ({ b: r.b }), options);
  expect(cells(same, 'b')).toEqual(b.filter((text, i) => a[i] !== null && a[i] !== text));

  const listed = (await open()).filter((r) => r.b.isIn(wanted));
  const { n } = await listed.aggregate(() => ({ n: api.count() }), options);
  expect(Number(n)).toBe(b.filter((text) => wanted.includes(text)).length);
}

function plainBatch(rows, make = (values) => values) {
  const values = make(rows.map(([a]) => a ?? ''));
  const validity = bitmap(rows.length, (i) => rows[i][0] !== null);
  return { a: { values, validity }, b: make(rows.map(([, b]) => b)) };
}

const asStringArray = (values) => safe.column(values, 'string');

function arrowBatch(rows, form) {
  const data = (i) => ARROW_FORMS[form](rows.map((row) => row[i]));
  return { a: arrow.makeVector(data(0)), b: arrow.makeVector(data(1)) };
}

const forAll = (arbitrary, numRuns, body) =>
  fc.assert(fc.asyncProperty(arbitrary, body), { seed: 21, numRuns: numRuns * (FULL ? 20 : 1) });

describe.each([
  ['the host', () => 'host:0', 25],
  ['the SYCL CPU device', () => syclCpu(), 4],
])('on %s', (_, device, runs) => {
  let queue;
  beforeAll(() => void (queue = new safe.Queue(device())));
  afterAll(() => queue.dispose());

  test('lists and StringArrays, whole, streamed and uploaded', () =>
    forAll(tablesOf([...WHOLE, ...HALVES]), runs, async (table) => {
      const { rows, cuts } = table;
      const mixed = cut(rows, cuts).map((part, i) =>
        plainBatch(part, (i + cuts.length) % 2 ? asStringArray : undefined),
      );
      for (const source of [plainBatch(rows), plainBatch(rows, asStringArray), mixed]) {
        await check(safe, () => safe.from(source), table, { queue });
        const uploaded = await safe.from(source).upload(queue);
        await check(safe, () => uploaded, table);
        uploaded.dispose();
      }
    }));

  test("Arrow's forms, whole, and mixed in a stream", () =>
    forAll(fc.tuple(tablesOf(WHOLE), fc.nat(3)), runs, async ([table, first]) => {
      const formAt = (i) => Object.keys(ARROW_FORMS)[(first + i) % 4];
      const whole = arrowBatch(table.rows, formAt(0));
      await check(safeArrow, () => safeArrow.from(whole), table, { queue });
      const batches = cut(table.rows, table.cuts).map((part, i) => arrowBatch(part, formAt(i)));
      await check(safeArrow, () => safeArrow.from(batches.values()), table, { queue });
    }));
});

describe('enough rows for slices, rounds and threads', () => {
  const ROWS = FULL ? 1_000_000 : 70_000;
  const scattered = (i, count) => (Math.imul(i, 0x9e3779b1) >>> 0) % count;
  const unit = (i) => WHOLE[scattered(i, WHOLE.length)];
  const SHAPES = {
    letters: (i) => (i % 20_011 === 9000 ? 'é' : 'ANR'[scattered(i, 3)]),
    'a few names': (i) => `meter ${scattered(i, 40)} hours`,
    'many keys': (i) => `${unit(i % 9973)}${scattered(i, ROWS / 4).toString(16)}`,
    'runs that change their kind': (i) => [unit(i), `${i}`, `${i >> 9}`, 'F'][(i >> 13) % 4],
  };

  test.each(Object.keys(SHAPES))('%s', async (shape) => {
    const a = range(ROWS, SHAPES[shape]);
    const expected = JSON.stringify(groupsOf(a), (_, x) => (typeof x === 'bigint' ? `${x}` : x));
    const vector = arrow.vectorFromArray(a, new arrow.Utf8());
    const batches = range(Math.ceil(ROWS / 2048), (i) => ({
      a: vector.slice(2048 * i, Math.min(2048 * (i + 1), ROWS)),
    }));
    const tables = [{ a }, { a: asStringArray(a) }].map((columns) => safe.from(columns));
    tables.push(safeArrow.from({ a: vector }), safeArrow.from(batches.values()));
    for (const table of tables) {
      const groups = await table.groupBy('a').aggregate(() => ({ n: safe.count() }));
      const found = { a: cells(groups, 'a'), n: cells(groups, 'n').map(String) };
      expect(JSON.stringify(found) === expected).toBe(true);
    }
    const selected = await tables[0].select();
    expect(selected.a.findIndex((text, i) => text !== a[i])).toBe(-1);
  });
});

describe.each(Object.keys(ARROW_FORMS))('bytes in %s', (form) => {
  const EDGES = [0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0];
  const LEADS = [0x80, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff];
  const TAILS = [[], [0x80], [0xbf, 0xbf], [0x80, 0x41], [0x80, 0x80, 0x80]];
  const sequences = LEADS.flatMap((lead) => [
    [lead],
    ...EDGES.flatMap((second) => TAILS.map((tail) => [lead, second, ...tail])),
  ]).flatMap((bytes) => [bytes, [...Buffer.from('a long start of ASCII '), ...bytes]]);

  test('are a bad row exactly if they are not UTF-8, even beside a literal with those bytes', async () => {
    const table = safeArrow.from({ a: arrow.makeVector(ARROW_FORMS[form](sequences)) });
    const isValid = sequences.map((bytes) => require('node:buffer').isUtf8(Buffer.from(bytes)));
    const bad = range(sequences.length, (i) => i).filter((i) => !isValid[i]);
    // The first is kept as the bytes ED A0 80, and the second formula keeps no strings.
    for (const results of [(r) => ({ a: r.a }), (r) => ({ same: r.a.eq('A') })]) {
      const heard = [];
      const onError = ({ index, message }) => heard.push(/Invalid UTF-8/.test(message) && index);
      const { numRows } = await table.filter((r) => r.a.ne('\ud800')).select(results, { onError });
      expect([heard, numRows]).toEqual([bad, sequences.length - bad.length]);
    }
  });
});
