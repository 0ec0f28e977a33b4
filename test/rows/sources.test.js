'use strict';

// The kinds of source that fromRows reads, and how it leaves them.

const assert = require('node:assert');
const { Readable } = require('node:stream');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { count, decimal, fromRows, LogicError, nullable, timestamp, toRows } = require('safe-sycl');
const { decimalText } = require('../formulas/model/types');

const SCHEMA = { key: nullable('string'), amount: decimal(15, 2) };
const counted = () => ({ n: count() });
const total = (r) => ({ total: r.amount.sum() });
const row = (amount) => ({ key: 'a', amount });

function* generated(rows) {
  yield* rows;
}

async function* awaited(rows) {
  yield* rows;
}

const ONE_WAY = {
  generator: generated,
  'async generator': awaited,
  'Node stream': (rows) => Readable.from(rows),
  'web stream': (rows) => ReadableStream.from(rows),
};

describe('rows that fill several slices', () => {
  // Slices and blocks end at powers of two, so each of their ends has a bad row on both sides.
  const isBad = (i) => i % 1024 === 0 || i % 1024 === 1023;
  const keyOf = (i) => (i % 7 === 0 ? null : `key ${i % 5}`);
  const cents = (i) => BigInt(i) * 1001n - 5000n;
  const indices = Array.from({ length: 2 ** 16 + 1030 }, (_, i) => i);
  const rows = indices.map((i) => ({
    key: keyOf(i),
    amount: isBad(i) ? '?' : decimalText(cents(i), 2),
  }));
  const totals = new Map([0, 1, 2, 3, 4].map((n) => [`key ${n}`, 0n])).set(null, 0n);
  for (const i of indices) if (!isBad(i)) totals.set(keyOf(i), totals.get(keyOf(i)) + cents(i));

  test.each([
    ['array', (all) => all],
    ['generator', generated],
    ['async generator', awaited],
  ])('in an %s give the totals and the bad rows of a loop', async (_, make) => {
    const bad = [];
    const groups = await fromRows(make(rows), SCHEMA)
      .groupBy('key')
      .aggregate(total, { onError: ({ index }) => bad.push(index) });
    expect(toRows(groups)).toEqual(
      [...totals].map(([key, sum]) => ({ key, total: decimalText(sum, 2) })),
    );
    expect(bad).toEqual(indices.filter(isBad));
  });

  test('are selected in order', async () => {
    const selected = toRows(await fromRows(rows, SCHEMA).select({ onError() {} }));
    expect(JSON.stringify(selected) === JSON.stringify(rows.filter((_, i) => !isBad(i)))).toBe(
      true,
    );
  });
});

test.each([
  ['array', (rows) => rows],
  ['Set', (rows) => new Set(rows)],
  ["query's result", (rows) => ({ rows, fields: [{ name: 'amount' }] })],
])('an %s serves any number of calls', async (_, make) => {
  const table = fromRows(make([row('1'), row(2)]), SCHEMA);
  const answers = await Promise.all([table.aggregate(total), table.aggregate(counted)]);
  expect([...answers, await table.aggregate(total)]).toEqual([
    { total: '3.00' },
    { n: 2n },
    { total: '3.00' },
  ]);
});

test.each(Object.entries(ONE_WAY))('a %s serves one call', async (_, make) => {
  const source = make([row('1'), row('2')]);
  expect(await fromRows(source, SCHEMA).aggregate(total)).toEqual({ total: '3.00' });
  await expect(fromRows(source, SCHEMA).aggregate(total)).rejects.toThrow(LogicError);
});

test('a block of long strings lies between blocks of short ones', async () => {
  const keyOf = (i) => (i % 9 === 0 ? null : i === 3001 ? 'é'.repeat(300_000) : `key ${i % 3}`);
  const rows = Array.from({ length: 5000 }, (_, i) => ({ key: keyOf(i), amount: '1.00' }));
  expect(toRows(await fromRows(rows, SCHEMA).select())).toEqual(rows);
});

test("a getter's error comes after a bad row of an earlier slice", async () => {
  const thrown = new Error('not loaded');
  const rows = Array(2 ** 17 + 1).fill(row(1));
  rows[2 ** 17] = Object.defineProperty({}, 'amount', { get: () => assert.fail(thrown) });
  await expect(fromRows(rows, SCHEMA).aggregate(total)).rejects.toThrow('not loaded');
  rows[5] = row('?');
  await expect(fromRows(rows, SCHEMA).aggregate(total)).rejects.toMatchObject({ index: 5 });
});

test('an iterable that hides a spent iterator serves one call', async () => {
  const inner = generated([row('1')]);
  const table = fromRows({ [Symbol.iterator]: () => generated(inner) }, SCHEMA);
  expect(await table.aggregate(counted)).toEqual({ n: 1n });
  for (let i = 0; i < 2; i++) await expect(table.aggregate(counted)).rejects.toThrow(LogicError);
});

test('a generator may reuse its row, and the Date in it', async () => {
  function* days() {
    const same = { day: new Date(0), n: 0 };
    for (; same.n < 3; same.n++, same.day.setUTCDate(same.n + 1)) yield same;
  }
  expect(toRows(await fromRows(days(), { day: 'date', n: 'u8' }).select())).toEqual(
    [0, 1, 2].map((n) => ({ day: `1970-01-0${n + 1}`, n })),
  );
});

test('the error for a reused row lists the properties that it had then', async () => {
  function* growing() {
    const same = { key: 'a' };
    yield same;
    yield Object.assign(same, { amount: '1' });
  }
  await expect(fromRows(growing(), SCHEMA).aggregate(total)).rejects.toThrow('(it has key)');
});

describe("a source's own error", () => {
  const lost = new Error('the connection was lost');
  async function* failing(...rows) {
    yield* rows;
    throw lost;
  }

  test('rejects the call, with onError too', async () => {
    const call = fromRows(failing(row('1')), SCHEMA).aggregate(total, { onError() {} });
    await expect(call).rejects.toBe(lost);
  });

  test('waits for the call, if a Node stream fails before there is one', async () => {
    const stream = new Readable({ objectMode: true, read() {} });
    const table = fromRows(stream, SCHEMA);
    stream.destroy(lost);
    await nextTurn();
    await expect(table.aggregate(total)).rejects.toBe(lost);
  });

  test('comes after a bad row that was before it', async () => {
    const call = fromRows(failing(row('1'), row('?')), SCHEMA).aggregate(total);
    await expect(call).rejects.toMatchObject({ index: 1, column: 'amount' });
  });
});

describe('an endless source', () => {
  let isClosed;
  function* endless(first) {
    isClosed = false;
    try {
      for (yield first; ;) yield row('1');
    } finally {
      isClosed = true;
    }
  }

  test('is closed at a bad row', async () => {
    await expect(fromRows(endless(row('?')), SCHEMA).aggregate(total)).rejects.toMatchObject({
      index: 0,
    });
    expect(isClosed).toBe(true);
  });

  test('lets a timer abort the call, and is closed', async () => {
    const signal = AbortSignal.timeout(5);
    const call = fromRows(endless(row('1')), SCHEMA).aggregate(counted, { signal });
    await expect(call).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(isClosed).toBe(true);
  });
});

describe('a stream that has gone quiet', () => {
  function quietAfter(first) {
    const stream = new Readable({ objectMode: true, read() {} });
    stream.push(first);
    return stream;
  }

  test('is destroyed when the call is aborted', async () => {
    const [stream, controller] = [quietAfter(row('1')), new AbortController()];
    setTimeout(() => controller.abort('stop'), 5);
    await expect(
      fromRows(stream, SCHEMA).aggregate(total, { signal: controller.signal }),
    ).rejects.toBe('stop');
    expect(stream.destroyed).toBe(true);
  });

  test('is destroyed when the call is aborted while it learns a zone', async () => {
    const [stream, controller] = [quietAfter({ at: '2026-01-01' }), new AbortController()];
    const table = fromRows(stream, { at: timestamp('s', 'Asia/Tehran') });
    const call = table.select({ signal: controller.signal });
    controller.abort('stop');
    await expect(call).rejects.toBe('stop');
    expect(stream.destroyed).toBe(true);
  });

  test('is closed later if it is a generator, and the call does not wait for that', async () => {
    let wake;
    let isClosed = false;
    async function* quiet() {
      try {
        yield row('?');
        yield await new Promise((resolve) => (wake = resolve));
      } finally {
        isClosed = true;
      }
    }
    await expect(fromRows(quiet(), SCHEMA).aggregate(total)).rejects.toMatchObject({ index: 0 });
    wake(row('1'));
    await nextTurn();
    expect(isClosed).toBe(true);
  });

  test('does not keep back the error of a row that it gave', async () => {
    const stream = quietAfter(row('?'));
    await expect(fromRows(stream, SCHEMA).aggregate(total)).rejects.toMatchObject({ index: 0 });
    expect(stream.destroyed).toBe(true);
  });
});

test.each([
  ['array', (rows) => rows],
  ['async generator', awaited],
])('the event loop turns while an %s of slow rows is read', async (_, make) => {
  let [turns, timer] = [0];
  const turn = () => (timer = setImmediate(() => turn(turns++)));
  const seen = new Set();
  const slow = {
    get amount() {
      seen.add(turns);
      for (const began = performance.now(); performance.now() - began < 0.003;);
      return 1;
    },
  };
  turn();
  const totals = await fromRows(make(Array(12_000).fill(slow)), SCHEMA).aggregate(total);
  clearImmediate(timer);
  expect(totals).toEqual({ total: '12000.00' });
  expect(seen.size).toBeGreaterThan(3);
});
