'use strict';

const { from, when } = require('safe-sycl');
const { inChild } = require('../node');
const { failureOf } = require('../failure');
const { list, range } = require('./support');

const v = BigInt64Array.from(range(5000, (i) => BigInt((i % 3) - 1)));
const repeat = (times, start, step) => range(times).reduce(step, start);
const run = async (make) => list((await from({ v }).select((r) => ({ x: make(r.v) }))).x).join();
const wanted = (make) => Array.from(v, make).join();
const TOO_LARGE = { code: 'ERR_OUT_OF_RANGE', message: expect.stringContaining('16384') };

describe('the size of a formula', () => {
  test('a value that is used twice is computed once', async () => {
    const double = (times) => run((x) => repeat(times, x, (y) => y.add(y)));
    expect(await double(60)).toBe(wanted((x) => x * 2n ** 60n));
    const error = await failureOf(() => double(64));
    expect(error).toMatchObject({
      code: 'ERR_UNDERFLOW',
      index: 0,
      operands: [-(2n ** 63n), -(2n ** 63n)],
    });
  });

  test('so is one that both branches use', async () => {
    const step = (y) => when(y.gt(0), y.add(1), y.sub(1));
    expect(await run((x) => repeat(60, x, step))).toBe(wanted((x) => x + (x > 0n ? 60n : -60n)));
  });

  test('a thousand operations may nest to the left or to the right', async () => {
    expect(await run((x) => repeat(1000, x, (y, i) => y.add(i)))).toBe(wanted((x) => x + 499_500n));
    expect(await run((x) => repeat(500, x, (y, i) => x.mul(i).add(y)))).toBe(
      wanted((x) => x * 124_751n),
    );
  });

  test('a thousand outputs', async () => {
    const totals = await from({ v }).aggregate((r) =>
      Object.fromEntries(range(1000, (i) => [`x${i}`, r.v.add(i).max()])),
    );
    expect(Object.values(totals)).toEqual(range(1000, (i) => BigInt(i + 1)));
  });

  test('a chain that is too long is refused as soon as it passes the limit', async () => {
    let length = 0;
    const endless = (x) => {
      for (let y = x; ; length++) y = y.add(x);
    };
    expect(await failureOf(() => run(endless))).toMatchObject(TOO_LARGE);
    expect(length).toBeLessThan(16_384);
  });

  test('so is a formula that is too wide', async () => {
    const wide = (r) => Object.fromEntries(range(9000, (i) => [`x${i}`, r.v.add(i).max()]));
    expect(await failureOf(() => from({ v }).aggregate(wide))).toMatchObject(TOO_LARGE);
  });

  test('the longest chain runs', async () => {
    expect(await run((x) => repeat(16_380, x, (y) => y.add(x)))).toBe(wanted((x) => x * 16_381n));
  });
});

describe('memory', () => {
  const MEGABYTE = 2 ** 20;
  const env = { SAFE_SYCL_MEMORY: String(32 * MEGABYTE), SAFE_SYCL_THREADS: '2' };

  test('follows the groups, so a stream far beyond the limit can be totalled', () => {
    async function scenario({ count, from }) {
      const key = BigInt64Array.from({ length: 100_000 }, (_, i) => BigInt(i % 1000) << 40n);
      const peaks = [];
      function* batches() {
        for (let i = 0; i < 400; i++) {
          if (i === 40) peaks.push(process.resourceUsage().maxRSS);
          yield { key, v: new BigInt64Array(key.length).fill(BigInt(i)) };
        }
      }
      const { sum, n } = await from(batches())
        .groupBy('key')
        .aggregate((r) => ({ sum: r.v.sum(), n: count() }));
      const growth = (process.resourceUsage().maxRSS - peaks[0]) * 1024;
      return {
        groups: n.length,
        sums: [...new Set(sum)].map(String),
        growth,
      };
    }
    const { value: result } = inChild(scenario, { env });
    expect(result).toMatchObject({ groups: 1000, sums: [String(100 * 79_800)] });
    // The later batches take 275 MB, and some wait for the garbage collector.
    expect(result.growth).toBeLessThan(140 * MEGABYTE);
  });

  test('stays small when every row fails', () => {
    async function scenario({ from, lit }) {
      let reported = 0;
      const onError = ({ index }) => (reported += Number(index === reported));
      const table = from({ zero: new Int32Array(400_000) });
      await table.aggregate((r) => ({ x: lit(1).div(r.zero).sum() }), { onError });
      return reported;
    }
    const small = { NODE_OPTIONS: '--max-old-space-size=48' };
    expect(inChild(scenario, { env: small }).value).toBe(400_000);
  });

  test('too many groups are an error, after which the memory is free and the queue works', () => {
    async function scenario({ Queue, count, from }) {
      const queue = new Queue('cpu');
      const key = new BigInt64Array(3_000_000).map((_, i) => BigInt(i) * 1_000_003n);
      let closed = false;
      function* batches() {
        try {
          for (let i = 0; i < key.length; i += 100_000) yield { key: key.subarray(i, i + 100_000) };
        } finally {
          closed = true;
        }
      }
      const group = (source) =>
        from(source)
          .groupBy('key')
          .aggregate(() => ({ n: count() }), { queue });
      const calls = [
        () => group({ key }),
        () => group(batches()),
        () => from({ key }).aggregate((r) => ({ x: r.key.cumsum({ by: r.key }).max() }), { queue }),
      ];
      const outcomes = [];
      for (const call of calls) {
        outcomes.push(
          await call().then(
            () => 'no error',
            (error) => `${error.name} ${error.code}`,
          ),
        );
        outcomes.push((await group({ key: key.subarray(0, 50_000) })).n.length);
      }
      return { outcomes, closed };
    }
    expect(inChild(scenario, { env }).value).toEqual({
      outcomes: range(3).flatMap(() => ['RuntimeError ERR_OUT_OF_MEMORY', 50_000]),
      closed: true,
    });
  });
});
