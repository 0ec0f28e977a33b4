'use strict';

// The options `onError` and `onTiming`.

const safe = require('safe-sycl');
const { failureOf } = require('../failure');
const { list, range } = require('./support');

const { count, from, Queue } = safe;
const doubled = (r) => ({ twice: r.a.mul(2) });
const allBad = (length) => from({ a: new Int8Array(length).fill(100) });

let queue;
beforeAll(() => {
  queue = new Queue('opencl:0');
});
afterAll(() => queue.dispose());

describe('onError', () => {
  test('stops the work when it throws, however many rows are bad', async () => {
    const stop = new Error('enough');
    const onError = jest.fn(() => {
      throw stop;
    });
    const before = process.memoryUsage().rss;
    expect(await failureOf(() => allBad(20e6).select(doubled, { onError }))).toBe(stop);
    expect(onError).toHaveBeenCalledTimes(1);
    // The failures of all the rows would take 2 GB.
    expect(process.memoryUsage().rss - before).toBeLessThan(400e6);
  });

  test('is awaited, and stops the call when it rejects', async () => {
    const [heard, stop] = [[], new Error('the log is full')];
    const onError = async ({ index }) => {
      heard.push(`begin ${index}`);
      await new Promise(setImmediate);
      if (index === 1) throw stop;
      heard.push(`end ${index}`);
    };
    expect(await failureOf(() => allBad(9).select(doubled, { onError }))).toBe(stop);
    expect(heard).toEqual(['begin 0', 'end 0', 'begin 1']);
  });

  test('does not keep an aborted call waiting', async () => {
    const controller = new AbortController();
    const onError = () => new Promise(() => controller.abort());
    const call = () => allBad(2).select(doubled, { onError, signal: controller.signal });
    expect(await failureOf(call)).toBe(controller.signal.reason);
  });

  test('lets the event loop turn between failures', async () => {
    let [heard, heardBeforeTurn] = [0, undefined];
    const onError = () => heard++ === 0 && void setImmediate(() => (heardBeforeTurn = heard));
    await allBad(20_000).select(doubled, { onError });
    expect(heard).toBe(20_000);
    expect(heardBeforeTurn).toBeLessThan(heard);
  });

  test.each(['host', 'uploaded', 'streamed'])(
    'keeps rows, keys and running sums of a long %s table',
    async (place) => {
      const length = 600_000;
      const bad = [0, 2 ** 18 - 1, 2 ** 18, 599_999];
      const a = Int32Array.from(range(length, (i) => (bad.includes(i) ? 2 ** 30 : i % 3)));
      const columns = { a, name: range(length, (i) => (i < 500_000 ? 'late' : 'early')) };
      const plain = from(place === 'streamed' ? new Set([columns]) : columns);
      const table = place === 'uploaded' ? await plain.upload(queue) : plain;
      const good = [...a].filter((x) => x < 3);
      const total = 2 * good.reduce((x, y) => x + y);

      const heard = [];
      const onError = ({ index }) => heard.push(index);
      const { sums } = await table.select((r) => ({ sums: r.a.mul(2).cumsum() }), { onError });
      const onHost = place === 'uploaded' ? await sums.download() : sums;
      expect([onHost.length, onHost.at(-1), heard]).toEqual([good.length, total, bad]);

      const totals = (r) => ({ sum: r.a.mul(2).sum(), n: count() });
      const { name, sum, n } = await table.groupBy('name').aggregate(totals, { onError });
      expect([name, list(n)]).toEqual([
        ['early', 'late'],
        [99_999n, 499_997n],
      ]);
      expect(sum.at(0) + sum.at(1)).toBe(BigInt(total));
    },
  );
});

test.each([
  ['a few', 3],
  ['more than a job describes', 2 ** 18 + 1],
])('with %s bad rows, a call keeps its place in the queue', async (_, bad) => {
  const a = new Int8Array(300_000).fill(10).fill(100, 0, bad);
  const heard = [];
  const onError = ({ index }) => heard.push(index);
  const totals = from({ a }).aggregate((r) => ({ sum: r.a.mul(2).sum() }), { onError });
  await safe.add(a, 1, { out: a });
  expect(await totals).toEqual({ sum: 20n * BigInt(300_000 - bad) });
  expect([heard.length, heard.every((index, i) => index === i)]).toEqual([bad, true]);
});

test('a table whose bad rows change while they are reported is refused', async () => {
  const a = new Int8Array(300_000).fill(100);
  const call = from({ a }).select(doubled, { onError: () => {} });
  await safe.mul(a, 0, { out: a });
  await expect(call).rejects.toThrow('changed before the call had settled');
});

test('a call with onError outlives its table and its queue', async () => {
  const own = new Queue('opencl:0');
  const table = await from({ a: Int8Array.of(1, 100, 3) }).upload(own);
  const totals = table.aggregate((r) => ({ sum: r.a.mul(2).sum().add(1) }), { onError: () => {} });
  table.dispose();
  own.dispose();
  expect(await totals).toEqual({ sum: 9n });
});

describe('onTiming', () => {
  const a = Int32Array.from(range(50_000));
  const revenue = (r) => ({ sum: r.a.mul(3).add(r.a).sum(), n: count() });
  const stage = (device, compiled = false) => ({
    kind: 'program',
    device,
    compiled,
    ms: expect.any(Number),
  });

  async function stagesOf(call, options) {
    const onTiming = jest.fn();
    await call({ ...options, onTiming }).catch((error) => expect(error.kind).toBe('overflow'));
    expect(onTiming).toHaveBeenCalledTimes(1);
    const [[{ stages }]] = onTiming.mock.calls;
    for (const { ms } of stages) expect(ms).toBeGreaterThan(0);
    return stages;
  }

  test('hears of the host, once for all the batches of a stream', async () => {
    const batches = (function* () {
      yield* [{ a }, { a }, { a }];
    })();
    for (const table of [from({ a }), from(batches)]) {
      const stages = await stagesOf((options) => table.aggregate(revenue, options));
      expect(stages).toEqual([stage('host:0')]);
    }
  });

  test('shows that a device takes a formula, and orders its groups', async () => {
    const table = (await from({ a }).upload(queue)).filter((r) => r.a.gt(9));
    const stages = await stagesOf((options) => table.aggregate(revenue, options));
    expect(stages).toEqual([stage('opencl:0')]);
    const grouped = await stagesOf((options) => table.groupBy('a').aggregate(revenue, options));
    expect(grouped).toEqual([stage('opencl:0'), { ...stage('opencl:0', true), kind: 'sort' }]);
  });

  test('calls no pass compiled for a stream whose last job has no rows', async () => {
    const table = from([{ a }, { a }].values());
    const stages = await stagesOf((options) => table.aggregate(revenue, options), { queue });
    expect(stages.filter(({ kind }) => kind === 'program')).toEqual([stage('opencl:0')]);
  });

  test("shows that one operation has its own kernel, and that the host explains a device's failure", async () => {
    const add = (options) => from({ a }).select((r) => ({ x: r.a.add(1) }), options);
    expect(await stagesOf(add, { queue })).toEqual([stage('opencl:0', true)]);
    const failing = (options) =>
      from({ a }).aggregate((r) => ({ x: r.a.mul(r.a).add(1).sum() }), options);
    expect(await stagesOf(failing, { queue })).toContainEqual(stage('host:0'));
  });

  test("is awaited, and its error gives way to the call's own", async () => {
    const onTiming = () => Promise.reject(new Error('no metrics'));
    await expect(from({ a }).aggregate(revenue, { onTiming })).rejects.toThrow('no metrics');
    await expect(allBad(1).select(doubled, { onTiming })).rejects.toThrow('Overflow');
  });

  test('must be a function', async () => {
    const call = from({ a }).aggregate(revenue, { onTiming: true });
    await expect(call).rejects.toThrow('aggregate: onTiming must be a function');
  });
});
