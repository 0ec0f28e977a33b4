'use strict';

// Steps over streams and over no rows, and how a call with steps ends early.

const { setImmediate: nextTurn } = require('node:timers/promises');
const { Readable } = require('node:stream');
const { count, from, fromCsv, fromRows } = require('safe-sycl');
const { failureOf } = require('../failure');
const { lists, range } = require('../formulas/support');
const { STEPS, columnsIn, counted, i32, rowsIn } = require('./support');

const batch = (i) => ({ key: i32(0, 1, 2), v: i32(i + 1, 2, 3) });

/** A stream of `length` items that counts those that were `taken`, and says whether it `isClosed`. */
function watched(next = batch, length = Infinity) {
  const state = { taken: 0, isClosed: false };
  async function* items() {
    try {
      while (state.taken < length) yield next(state.taken++);
    } finally {
      state.isClosed = true;
    }
  }
  return Object.assign(state, { stream: items() });
}

describe.each(Object.entries(STEPS))('%s', (_, step) => {
  const total = (r) => ({ sum: r.v.sum(), different: r.v.countDistinct(), rows: count() });

  test.each([
    ['columns with no rows', () => from({ key: i32(), v: i32() })],
    ['no objects', () => fromRows([], { key: 'i32', v: 'i32' })],
    ['rows that are all filtered', () => from(batch(0)).filter((r) => r.v.lt(0))],
    ['a stream with no batches', () => from(watched(batch, 0).stream)],
  ])('over %s gives no rows', async (_, open) => {
    expect(await step(open()).aggregate(total)).toEqual({ sum: null, different: 0n, rows: 0n });
    expect(lists(await step(open()).select((r) => ({ v: r.v })))).toEqual({ v: [] });
    const grouped = await step(open()).groupBy('key').aggregate(counted);
    expect(lists(grouped)).toEqual({ key: [], rows: [] });
  });

  test('takes a stream that refills its arrays, and whose nulls come late', async () => {
    const [shared, note] = [batch(0), ['', '', '']];
    const next = (i, own = { ...batch(0), note: [...note] }) => ({
      key: own.key,
      v: own.v.fill(9 - i, 0, 1),
      note: i < 2 ? own.note.fill(`${i}`) : { values: own.note, validity: Uint8Array.of(0) },
    });
    const refilled = watched((i) => next(i, { ...shared, note }), 4).stream;
    const wanted = await rowsIn(step(from(range(4, next))));
    expect(await rowsIn(step(from(refilled)))).toEqual(wanted);
  });

  test.each([
    ['a row fails', (table) => step(table.derive((r) => ({ v: r.v.cast('i8').cast('i32') })))],
    ['a later callback is at fault', (table) => step(table).filter((r) => r.absent.gt(0))],
  ])('closes an endless stream when %s', async (_, steps) => {
    const source = watched();
    const error = await failureOf(() => steps(from(source.stream)).aggregate(total));
    expect(['DomainError', 'TypeError']).toContain(error.name);
    expect(source.isClosed).toBe(true);
  });

  test("passes on the stream's own error", async () => {
    const broken = new Error('the disk is gone');
    const { stream } = watched((i) => (i < 3 ? batch(i) : Promise.reject(broken)));
    expect(await failureOf(() => step(from(stream)).select())).toBe(broken);
  });

  test('stops reading an endless stream at the signal', async () => {
    const controller = new AbortController();
    const source = watched((i) => (i === 5 && controller.abort('enough'), batch(i)));
    const { signal } = controller;
    expect(await failureOf(() => step(from(source.stream)).select({ signal }))).toBe('enough');
    expect(source).toMatchObject({ taken: 6, isClosed: true });
  });

  test('heeds a signal that comes in any turn of the event loop', async () => {
    const length = 100_000;
    const key = Int32Array.from({ length }, (_, i) => i % 3);
    const table = step(from({ key, v: Int32Array.from({ length }, (_, i) => i + 1) }));
    const wanted = await table.aggregate(total);
    let outcome = 'enough';
    for (let turns = 0; outcome === 'enough'; turns = turns * 2 + 1) {
      const controller = new AbortController();
      const call = table.aggregate(total, { signal: controller.signal }).catch((reason) => reason);
      for (let turn = 0; turn < turns; turn++) await nextTurn();
      controller.abort('enough');
      outcome = await call;
      if (turns === 0) expect(outcome).toBe('enough');
    }
    expect(outcome).toEqual(wanted);
  });

  test('runs no later step once the signal has come', async () => {
    const controller = new AbortController();
    const onError = jest.fn(() => controller.abort('enough'));
    const checked = (r) => ({ checked: r.key.checkBounds(0, 1) });
    const table = step(from(batch(0)).derive(checked)).orderBy('v');
    const failing = table.derive((r) => ({ x: r.key.div(r.key.sub(r.key)) }));
    const options = { onError, signal: controller.signal };
    expect(await failureOf(() => failing.select(options))).toBe('enough');
    expect(onError).toHaveBeenCalledTimes(1);
  });
});

describe('limit closes an endless stream', () => {
  test.each([
    [0, 1],
    [3, 1],
    [7, 3],
  ])('of batches once it has %d rows, from %d of them at most', async (rows, most) => {
    const source = watched();
    expect((await columnsIn(from(source.stream).limit(rows))).v).toHaveLength(rows);
    expect(source.isClosed).toBe(true);
    expect(source.taken).toBeLessThanOrEqual(most);
  });

  test.each(['join', 'distinct'])('after a filter and a %s, before an orderBy', async (name) => {
    const source = watched();
    const table = STEPS[name](from(source.stream).filter((r) => r.key.eq(0)));
    expect((await columnsIn(table.limit(3).orderBy('key'))).v).toEqual([1, 2, 3]);
    expect(source).toMatchObject({ taken: 3, isClosed: true });
  });

  test('of objects', async () => {
    const source = watched((v) => ({ v }));
    expect(await columnsIn(fromRows(source.stream, { v: 'i32' }).limit(2))).toEqual({ v: [0, 1] });
    expect(source.isClosed).toBe(true);
  });

  test('of CSV', async () => {
    const source = watched((i) => Buffer.from(i === 0 ? 'v\n' : '7\n'.repeat(50_000)));
    expect(await columnsIn(fromCsv(source.stream, { v: 'i32' }).limit(2))).toEqual({ v: [7, 7] });
    expect(source.isClosed).toBe(true);
  });

  test('without waiting for a batch that never comes', async () => {
    const source = new Readable({ objectMode: true, read() {} });
    source.push(batch(0));
    expect(await from(source).limit(3).aggregate(counted)).toEqual({ rows: 3n });
    expect(source.destroyed).toBe(true);
  });
});

describe("a join's other table", () => {
  const prices = (i) => ({ key: i32(i), price: i32(10 * i) });
  const readable = (next) => Readable.from(watched(next).stream, { highWaterMark: 1 });

  test('may be a stream, which serves one call', async () => {
    const joined = from(batch(0)).join(from(watched(prices, 3).stream), { on: 'key' });
    expect((await columnsIn(joined)).price).toEqual([0, 10, 20]);
    expect(await failureOf(() => joined.select())).toMatchObject({ name: 'LogicError' });
  });

  test('matches nothing if it is a stream with no batches', async () => {
    const joined = (missing) => from(batch(0)).join(from([]), { on: 'key', missing });
    expect(await joined('skip').aggregate(counted)).toEqual({ rows: 0n });
    await expect(joined('null').select()).rejects.toThrow(/types of its nulls/);
    expect(await failureOf(() => joined().select())).toMatchObject({
      name: 'DomainError',
      index: 0,
    });
  });

  test('leaves neither stream open if it fails', async () => {
    const [ours, theirs] = [readable(batch), readable(prices)];
    const other = from(theirs).derive((r) => ({ price: r.price.cast('i8') }));
    const error = await failureOf(() => from(ours).join(other, { on: 'key' }).select());
    expect(error).toMatchObject({ name: 'DomainError', index: 13 });
    expect([ours.destroyed, theirs.destroyed]).toEqual([true, true]);
  });

  test('leaves no stream open if the signal comes while it is read', async () => {
    const controller = new AbortController();
    const aborting = (i) => (i === 5 && controller.abort('enough'), prices(i));
    const streams = [readable(batch), readable(aborting), readable((i) => ({ v: i32(i) }))];
    const [ours, first, second] = streams.map((stream) => from(stream));
    const joined = ours.join(first, { on: 'key' }).join(second, { on: 'v' });
    expect(await failureOf(() => joined.select({ signal: controller.signal }))).toBe('enough');
    expect(streams.map(({ destroyed }) => destroyed)).toEqual([true, true, true]);
  });
});

describe.each([
  ['objects', (stream) => fromRows(stream, { key: 'i32' })],
  ['CSV', (stream) => fromCsv(stream, { key: 'i32' })],
  ['batches', from],
])('a stream of %s that the call never gets to', (kind, open) => {
  const broken = new Error('the disk is gone');
  const silent = () => new Readable({ objectMode: true, read() {} });
  const failing = () => from(watched(() => nextTurn().then(() => Promise.reject(broken))).stream);

  test('is closed if the table that it is joined to fails', async () => {
    const stream = silent();
    const joined = failing().join(open(stream), { on: 'key' });
    expect(await failureOf(() => joined.select())).toBe(broken);
    expect(stream.destroyed).toBe(true);
  });

  test('keeps its own error, which would otherwise end the process', () => {
    const stream = silent();
    open(stream);
    expect(() => stream.emit('error', broken)).not.toThrow();
  });

  if (kind === 'batches') return;

  test('is closed if the other table has a bad row', async () => {
    const stream = silent();
    const joined = open(stream).join({ key: i32(1, 1) }, { on: 'key' });
    expect(await failureOf(() => joined.select())).toMatchObject({ name: 'DomainError' });
    expect(stream.destroyed).toBe(true);
  });

  test('is closed by limit(0)', async () => {
    const stream = silent();
    expect(await columnsIn(open(stream).limit(0))).toEqual({ key: [] });
    expect(stream.destroyed).toBe(true);
  });
});
