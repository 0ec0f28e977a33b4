'use strict';

// A running value must never go on as if a row that it could not take in had not been there.

const { from, Queue, rowIndex, when } = require('safe-sycl');
const { syclCpu } = require('../../conformance/sycl-cpu');
const { failureOf } = require('../../failure');
const { inChild } = require('../../node');
const { FULL } = require('../../tier');
const { list } = require('../support');

describe.each(['host:0', syclCpu()])('on %s', (device) => {
  let queue;
  beforeAll(() => {
    queue = new Queue(device);
  });
  afterAll(() => queue.dispose());

  const each = async (source, make, options) =>
    list((await from(source).select((r) => ({ x: make(r) }), { queue, ...options })).x);
  const a = Int32Array.of(2e9, 2e9, 5);
  const onlyLast = (r) => when(rowIndex().eq(2), r.a.cumsum(), null);
  const quotients = { n: Int32Array.of(1, 2, 3, 4, 5), d: Int32Array.of(1, 0, 1, 1, 1) };

  test('a sum that overflows in a branch not taken fails where it is next used', async () => {
    expect(await failureOf(() => each({ a }, onlyLast))).toMatchObject({
      name: 'OverflowError',
      index: 2,
      operands: [2e9, 2e9],
    });
  });

  test('orNull gives null from the failure on', async () => {
    expect(await each({ a }, (r) => r.a.cumsum().orNull())).toEqual([2e9, null, null]);
    const sums = await each(quotients, (r) => r.n.div(r.d).cumsum().orNull());
    expect(sums).toEqual([1, null, null, null, null]);
    const floats = { x: Float64Array.of(1, NaN, 2) };
    expect(await each(floats, (r) => r.x.cumsum().orNull())).toEqual([1, null, null]);
  });

  test('a term that is made null first is only left out', async () => {
    const sums = await each(quotients, (r) => r.n.div(r.d).orNull().cumsum());
    expect(sums).toEqual([1, null, 4, 8, 13]);
  });

  test('onError leaves the row out and goes on, but only if it hears of that row', async () => {
    const heard = [];
    const onError = ({ index }) => heard.push(index);
    expect(await each({ a }, (r) => r.a.cumsum(), { onError })).toEqual([2e9, 2e9 + 5]);
    expect(await each({ a }, onlyLast, { onError })).toEqual([null, null]);
    expect(heard).toEqual([1, 2]);
  });

  test('previous passes a failure on to one row', async () => {
    const before = await each(quotients, (r) => r.n.div(r.d).previous().orNull());
    expect(before).toEqual([null, null, null, 3, 4]);
  });

  test('a failure stays within its group, unless it is the key that failed', async () => {
    const table = { ...quotients, key: Int32Array.of(0, 1, 0, 1, 2) };
    const own = await each(table, (r) => r.n.div(r.d).cumsum({ by: r.key }).orNull());
    expect(own).toEqual([1, null, 4, null, 5]);
    const all = await each(table, (r) => r.n.cumsum({ by: r.key.div(r.d) }).orNull());
    expect(all).toEqual([1, null, null, null, null]);
    const next = await each(quotients, (r) => r.n.previous({ by: r.d.div(r.d) }).orNull());
    expect(next).toEqual([null, null, null, 3, 4]);
  });

  test('a failure stays with its key when later keys change how groups are numbered', async () => {
    const batch = (keys, bad) => {
      const key = Int32Array.from(keys);
      return { key, d: key.map((own) => (own === bad ? 0 : 1)) };
    };
    const keys = [9, 8, 7, 6, 5, 4, 3];
    const batches = [batch(keys, 8), batch(keys), batch([2e9]), batch(keys)];
    const sums = await each(batches.values(), (r) => r.d.div(r.d).cumsum({ by: r.key }).orNull());
    const after = (times) => keys.map((key) => (key === 8 ? null : times));
    expect(sums).toEqual([...after(1), ...after(2), 1, ...after(3)]);
  });

  test('a failure is carried across tiles and batches', async () => {
    const ones = () => new Int32Array(5000).fill(1);
    function* batches() {
      yield { n: ones(), d: ones().fill(0, 4999) };
      yield { n: ones(), d: ones() };
      yield { n: ones(), d: ones() };
    }
    const usedIn = (row, running) => (r) => when(rowIndex().eq(row), running(r.n.div(r.d)), null);
    for (const [index, running] of [
      [14_999, (x) => x.cumsum()],
      [5000, (x) => x.previous()],
    ]) {
      const error = await failureOf(() => each(batches(), usedIn(index, running)));
      expect(error).toMatchObject({ name: 'DomainError', index, operands: [1, 0] });
    }
    const later = await each(
      batches(),
      usedIn(10_000, (x) => x.previous()),
    );
    expect(later[10_000]).toBe(1);
  });
});

test('threads that share the rows give the values and the bad rows of a plain loop', () => {
  const { value } = inChild(({ checkCases }, isFull) => checkCases(isFull), {
    tools: './test/formulas/expressions/running-cases',
    data: FULL,
    env: { SAFE_SYCL_THREADS: '16' },
  });
  expect(value).toEqual([]);
});
