'use strict';

// A call whose strings take several turns of the event loop still behaves as any other call does.

const arrow = require('apache-arrow');
const { add, count, from, lookup, Queue } = require('safe-sycl');
const safeArrow = require('safe-sycl/arrow');
const { syclCpu } = require('../conformance/sycl-cpu');
const { range } = require('../formulas/support');
const { inChild } = require('../node');

const ROWS = 100_000;
const ones = () => new Int32Array(ROWS).fill(1);
const totals = (table, options) =>
  table.groupBy('k').aggregate((r) => ({ total: r.v.sum() }), options);

/** Its first string takes longer to read than a turn may last. `onLast` hears of the last one's reading. */
function slowKeys(onLast = () => {}) {
  const keys = range(ROWS, (i) => (i % 2 ? 'odd' : 'even'));
  return new Proxy(keys, {
    get(_, name) {
      if (name === '1') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6);
      if (name === String(ROWS - 1)) onLast();
      return keys[name];
    },
  });
}

test('the event loop turns while the strings are read', async () => {
  const events = [];
  setImmediate(() => events.push('turn'));
  const { k } = await totals(from({ k: slowKeys(() => events.push('last row')), v: ones() }));
  expect([k, events]).toEqual([
    ['even', 'odd'],
    ['turn', 'last row'],
  ]);
});

describe.each(['host:0', syclCpu()])('on %s', (device) => {
  test('it keeps its place in the queue, and its arrays, though they are disposed of', async () => {
    const queue = new Queue(device);
    const v = await queue.upload(ones());
    const calls = [
      add(v, 1, { out: v }),
      totals(from({ k: slowKeys(), v })),
      add(v, 1, { out: v }),
      totals(from({ k: slowKeys(), v })),
      add(v, 1, { out: v }),
    ];
    v.dispose();
    queue.dispose();
    const [, first, , second] = await Promise.all(calls);
    expect([first, second].map(({ total }) => Number(total.at(0)))).toEqual([ROWS, 1.5 * ROWS]);
  });
});

test('a signal stops the reading, and the calls behind it go on', async () => {
  const [controller, reason, onLast] = [new AbortController(), new Error('enough'), jest.fn()];
  const stopped = totals(from({ k: slowKeys(onLast), v: ones() }), { signal: controller.signal });
  const behind = add(Int32Array.of(1), 1);
  controller.abort(reason);
  await expect(stopped).rejects.toBe(reason);
  expect([[...(await behind)], onLast.mock.calls]).toEqual([[2], []]);
});

test('an element that is no string is named, however late, and the calls behind go on', async () => {
  const k = slowKeys();
  k[ROWS - 5] = 7;
  const [refused, behind] = [totals(from({ k, v: ones() })), add(Int32Array.of(1), 1)];
  await expect(refused).rejects.toThrow(`column 'k': element ${ROWS - 5} must be a string`);
  expect([...(await behind)]).toEqual([2]);
});

test('a list that is emptied in flight is an error', async () => {
  const k = slowKeys();
  const call = totals(from({ k, v: ones() }));
  k.length = 0;
  await expect(call).rejects.toThrow("column 'k' was changed before the call had settled");
});

test('a long list serves as the array of a lookup', async () => {
  const at = Int32Array.of(ROWS - 1, 0);
  const names = slowKeys();
  expect(await from({ at }).select((r) => ({ name: lookup(names, r.at) }))).toEqual({
    name: ['odd', 'even'],
  });
});

test("a stream's bad row comes before the fault of a batch that was read ahead", async () => {
  const batch = (rows, value) => ({ v: arrow.makeVector(new Int32Array(rows).fill(value)) });
  const batches = [batch(2 ** 17, 2 ** 31 - 1), batch(1, 0), { w: batch(1, 0).v }];
  const call = safeArrow.from(batches.values()).aggregate((r) => ({ most: r.v.add(1).max() }));
  await expect(call).rejects.toMatchObject({ name: 'OverflowError', index: 0 });
});

test('keys that differ only after a long prefix, or only in length, are ordered', async () => {
  const prefix = 'x'.repeat(20_000);
  const k = range(600, (i) => (i % 2 ? prefix + ((i * 37) % 601) : prefix + '\0'.repeat(i)));
  const groups = await from({ k })
    .groupBy('k')
    .aggregate(() => ({ n: count() }));
  const ends = (keys) => keys.map((key) => key.slice(prefix.length));
  expect(ends(groups.k)).toEqual(ends(k.toSorted()));
});

test('a stream keeps no strings that it only compares, and runs out of memory cleanly', () => {
  const scenario = async ({ count, from }) => {
    function* batches() {
      for (let i = 0; i < 40; i++)
        yield { k: Array.from({ length: 2000 }, (_, j) => `${i} ${j}`.padEnd(400)) };
    }
    const wanted = (r) => r.k.eq('39 7'.padEnd(400));
    const counting = () => ({ n: count() });
    const kept = await from(batches())
      .groupBy('k')
      .aggregate(counting)
      .catch((error) => error);
    const { n } = await from(batches()).filter(wanted).aggregate(counting);
    return [kept.code, Number(n)];
  };
  const env = { SAFE_SYCL_MEMORY: String(16 * 2 ** 20), SAFE_SYCL_THREADS: '2' };
  expect(inChild(scenario, { env }).value).toEqual(['ERR_OUT_OF_MEMORY', 1]);
});

test.each([
  { SAFE_SYCL_COPY_BUFFERS: '1' },
  { SAFE_SYCL_THREADS: '1' },
  { SAFE_SYCL_THREADS: '7' },
])('many keys are grouped, in order with other calls, under %j', (env) => {
  const scenario = async ({ add, from }) => {
    const k = Array.from({ length: 200_000 }, (_, i) => `key ${(i * 7919) % 50_000}`);
    const v = new Int32Array(k.length);
    const [, groups] = await Promise.all([
      add(v, 1, { out: v }),
      from({ k, v })
        .groupBy('k')
        .aggregate((r) => ({ total: r.v.sum() })),
      add(v, 1, { out: v }),
    ]);
    const isOrdered = groups.k.join() === [...new Set(k)].sort().join();
    return [isOrdered, [...new Set(groups.total)].map(Number)];
  };
  expect(inChild(scenario, { env }).value).toEqual([true, [4]]);
});
