'use strict';

// The host's index of keys and its probes, at sizes and values that the random chains seldom reach.

const { setTimeout } = require('node:timers/promises');
const { column, from, nullable, Queue } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { list, range } = require('../formulas/support');
const { inChild } = require('../node');
const { fullTest } = require('../tier');
const { ROWS } = require('./host-key-cases');

const queue = new Queue('host:0');
afterAll(() => queue.dispose());

const wrongIn = (env, data) =>
  inChild(({ checkCases }, sizes) => checkCases(sizes), {
    tools: './test/steps/host-key-cases',
    data,
    env,
  }).value;

describe('over, distinct and join agree with a Map', () => {
  test('on many threads', () => {
    expect(wrongIn({ SAFE_SYCL_THREADS: '16' }, [ROWS])).toEqual([]);
  });

  test('on one thread with the plainest instructions, at small sizes', () => {
    const env = { SAFE_SYCL_THREADS: '1', SAFE_SYCL_VECTORS: 'baseline' };
    expect(wrongIn(env, [0, 1, 64, 65, 3000])).toEqual([]);
  });

  fullTest('with blocks enough for every thread', () => {
    expect(wrongIn({ SAFE_SYCL_THREADS: '16' }, [2 ** 15, 2 ** 19])).toEqual([]);
  });
});

test.each([Float32Array, Float64Array])(
  'countDistinct has one zero and one NaN',
  async (Floats) => {
    const x = Floats.of(0, -0, NaN, NaN, Infinity, -Infinity, 1.5, -1.5, 1.5);
    // This NaN gets the other sign, and other bits in its fraction.
    new Uint8Array(x.buffer).fill(0xff, 3 * x.BYTES_PER_ELEMENT, 4 * x.BYTES_PER_ELEMENT);
    const { n } = await from({ x }).aggregate((r) => ({ n: r.x.countDistinct() }), { queue });
    expect(n).toBe(6n);
  },
);

// Small keys are remembered as bits, until a batch has a large key or a null.
test.each([4_000_000_000, null])('distinct remembers small keys after it meets %s', async (odd) => {
  const keys = [[5, 0, 5, 64], range(900, (i) => 70 * i), [6, odd, 5, odd, 0], [6, 7, 140, odd]];
  const batches = keys.map((key) => ({ key: column(key, nullable('u32')) }));
  const { key } = await from(batches.values()).distinct('key').select({ queue });
  expect(list(key)).toEqual([...new Set(keys.flat())]);
});

test.each(['i16', 'u64', 'i128', 'f64'])(
  'asOf searches ranges of any length in %s',
  async (type) => {
    const random = new Random(type);
    const lengths = [1, 2, 3, 4, 7, 8, 9, 0, 1000];
    const theirs = lengths.flatMap((length, key) => range(length, (i) => [key, 5 + 3 * i]));
    const ours = range(3001, () => random.below(lengths.length)).map((key) => [
      key,
      random.below(3 * lengths[key] + 10),
    ]);
    const [table, other] = [ours, theirs].map((rows) => ({
      key: Uint8Array.from(rows, ([key]) => key),
      at: column(
        rows.map(([, at]) => at),
        type,
      ),
    }));
    const { row } = await from(table)
      .join(
        { ...other, row: Int32Array.from(theirs.keys()) },
        { on: 'key', asOf: { at: 'at' }, missing: 'null' },
      )
      .select((r) => ({ row: r.row }), { queue });
    const latest = ([key, at]) => theirs.findLastIndex((x) => x[0] === key && x[1] <= at);
    expect(list(row)).toEqual(ours.map(latest).map((found) => (found < 0 ? null : found)));
  },
);

test('too many different keys are an error, after which the memory is free', () => {
  async function scenario({ from, Queue }) {
    const options = { queue: new Queue('host:0') };
    const key = new BigInt64Array(3_000_000).map((_, i) => BigInt(i) * -1_000_003n);
    function* batches() {
      for (let i = 0; i < key.length; i += 100_000) yield { key: key.subarray(i, i + 100_000) };
    }
    const count = (source) =>
      from(source)
        .aggregate((r) => ({ n: r.key.countDistinct() }), options)
        .then(
          ({ n }) => Number(n),
          ({ code }) => code,
        );
    return [await count({ key }), await count(batches()), await count({ key: key.slice(0, 3e5) })];
  }
  const env = { SAFE_SYCL_MEMORY: String(24 * 2 ** 20) };
  expect(inChild(scenario, { env }).value).toEqual(['ERR_OUT_OF_MEMORY', 'ERR_OUT_OF_MEMORY', 3e5]);
});

describe.each([
  ['close', 1],
  ['spread', 4001],
])('while an index of %s keys runs', (_, step) => {
  const rows = 400_000;
  const fill = (keys) => {
    for (let i = 0; i < keys.length; i++) keys[i] = (rows - 1 - i) * step;
    return keys;
  };
  const join = (key, options) =>
    from({ key: Uint32Array.of(7 * step) })
      .join({ key, theirs: key }, { on: 'key', missing: 'null' })
      .select((r) => ({ x: r.theirs }), { queue, ...options });

  test('a signal stops the call at any moment, and the queue works on', async () => {
    const key = fill(new Uint32Array(rows));
    for (const ms of [0, 1, 2, 4, 8]) {
      const controller = new AbortController();
      const { signal } = controller;
      const ended = join(key, { signal }).catch((error) => error);
      if (ms > 0) await setTimeout(ms);
      controller.abort();
      const outcome = await ended;
      // A call may have ended before a later signal.
      if (ms === 0 || !outcome.x) expect(outcome).toBe(signal.reason);
      else expect(list(outcome.x)).toEqual([7 * step]);
    }
    expect(list((await join(key)).x)).toEqual([7 * step]);
  });

  test('changing the keys neither crashes nor hangs', async () => {
    const key = new Uint32Array(rows);
    for (const [ms, value] of [0, 2 ** 32 - 1, 5, 2 ** 31, 0, 9].entries()) {
      const ended = join(fill(key)).catch((error) => error);
      await setTimeout(ms);
      key.fill(value);
      await ended;
    }
    expect(list((await join(fill(key))).x)).toEqual([7 * step]);
  });
});
