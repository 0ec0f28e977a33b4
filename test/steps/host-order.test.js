'use strict';

// The host's sort, at sizes and values that the random chains seldom reach.

const { setTimeout } = require('node:timers/promises');
const { from, Queue } = require('safe-sycl');
const { inChild } = require('../node');
const { fullTest } = require('../tier');
const { ROWS } = require('./host-order-cases');

const wrongIn = (env, data) =>
  inChild(({ checkCases }, sizes) => checkCases(sizes), {
    tools: './test/steps/host-order-cases',
    data,
    env,
  }).value;

describe('orderBy, limit and allocate agree with a plain sort', () => {
  test('on many threads', () => {
    expect(wrongIn({ SAFE_SYCL_THREADS: '16' }, [ROWS])).toEqual([]);
  });

  test('on one thread with the plainest instructions, at small sizes', () => {
    const env = { SAFE_SYCL_THREADS: '1', SAFE_SYCL_VECTORS: 'baseline' };
    expect(wrongIn(env, [1, 2, 33, 34, 512, 513, 1100])).toEqual([]);
  });

  fullTest('with rows enough for every thread', () => {
    expect(wrongIn({ SAFE_SYCL_THREADS: '16' }, [2 ** 15, 2 ** 19 + 1])).toEqual([]);
  });
});

test('a sort that does not fit is an error, and the first rows need little memory', () => {
  async function scenario({ from, Queue }) {
    const options = { queue: new Queue('host:0') };
    const key = new Uint32Array(2_000_000).map((_, i) => Math.imul(i + 1, 2654435761) >>> 8);
    const sorted = (rows) => from({ key: key.subarray(0, rows) }).orderBy('key');
    const length = (table) =>
      table.select(options).then(
        (result) => result.key.length,
        ({ code }) => code,
      );
    const tables = [sorted(), sorted(), sorted().limit(20), sorted(400_000)];
    const endings = [];
    for (const table of tables) endings.push(await length(table));
    return endings;
  }
  const { value } = inChild(scenario, { env: { SAFE_SYCL_MEMORY: String(24 * 2 ** 20) } });
  expect(value).toEqual(['ERR_OUT_OF_MEMORY', 'ERR_OUT_OF_MEMORY', 20, 400_000]);
});

describe.each([400_000, 20])('while the first %i rows are being found', (most) => {
  const queue = new Queue('host:0');
  afterAll(() => queue.dispose());

  const rows = 400_000;
  const shuffled = new Float64Array(rows).map((_, i) => (i * 7919) % rows);
  const sort = (key, signal) => from({ key }).orderBy('key').limit(most).select({ queue, signal });
  const countsUp = ({ key }) => key.length === most && key.every((x, i) => x === i);

  test('a signal stops the call at any moment, and the queue works on', async () => {
    for (const ms of [0, 1, 2, 4]) {
      const controller = new AbortController();
      const ended = sort(shuffled, controller.signal).catch((error) => error);
      if (ms > 0) await setTimeout(ms);
      controller.abort();
      const outcome = await ended;
      // A call may have ended before a later signal.
      if (ms === 0 || !outcome.key) expect(outcome).toBe(controller.signal.reason);
      else expect(countsUp(outcome)).toBe(true);
    }
    expect(countsUp(await sort(shuffled))).toBe(true);
  });

  test('changing the keys neither crashes nor hangs', async () => {
    const key = shuffled.slice();
    let isOver = false;
    const ended = sort(key).finally(() => (isOver = true));
    for (let turn = 0; !isOver; turn++) {
      key.fill([NaN, -1e300, 0, turn][turn % 4], (turn * 99_991) % rows);
      await setTimeout(0);
      key.set(shuffled);
    }
    expect((await ended).key).toHaveLength(most);
  });
});
