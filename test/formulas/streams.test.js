'use strict';

const { Readable } = require('node:stream');
const { column, count, decimal, DecimalArray, from, Int128Array } = require('safe-sycl');
const { failureOf } = require('../failure');
const { lists } = require('./support');

const batch = (...values) => ({ v: Int8Array.from(values) });
const doubled = (r) => ({ sum: r.v.mul(2).sum() });

/** Each gives a source that repeats its last batch for ever, and a way to see that it was closed. */
const SOURCES = {
  'a generator'(next) {
    let closed = false;
    function* batches() {
      try {
        for (let i = 0; ; i++) yield next(i);
      } finally {
        closed = true;
      }
    }
    return [batches(), () => closed];
  },
  'an async generator'(next) {
    const [inner, isClosed] = SOURCES['a generator'](next);
    async function* batches() {
      yield* inner;
    }
    return [batches(), isClosed];
  },
  'a Readable'(next) {
    const stream = Readable.from(SOURCES['a generator'](next)[0], { highWaterMark: 1 });
    return [stream, () => stream.destroyed];
  },
};

describe.each(Object.entries(SOURCES))('%s without end', (_, open) => {
  test('is closed when a row fails, which is counted across batches', async () => {
    const [source, isClosed] = open((i) => batch(1, i < 3 ? 2 : 100));
    const error = await failureOf(() => from(source).aggregate(doubled));
    expect(error).toMatchObject({ code: 'ERR_OVERFLOW', index: 7 });
    expect(isClosed()).toBe(true);
  });

  test('is closed when the call is aborted', async () => {
    const controller = new AbortController();
    const [source, isClosed] = open((i) => {
      if (i === 5) controller.abort();
      return batch(1);
    });
    const error = await failureOf(() =>
      from(source).aggregate(doubled, { signal: controller.signal }),
    );
    expect(error.name).toBe('AbortError');
    expect(isClosed()).toBe(true);
  });

  test('is closed when onError throws', async () => {
    const [source, isClosed] = open(() => batch(100));
    const enough = new Error('enough');
    const onError = () => {
      throw enough;
    };
    expect(await failureOf(() => from(source).aggregate(doubled, { onError }))).toBe(enough);
    expect(isClosed()).toBe(true);
  });

  test('is closed when the callback is at fault', async () => {
    const [source, isClosed] = open(() => batch(1));
    const error = await failureOf(() => from(source).aggregate((r) => ({ x: r.w.sum() })));
    expect(error.name).toBe('TypeError');
    expect(isClosed()).toBe(true);
  });

  test.each([
    ['has another type', { v: Int16Array.of(1) }],
    ['has a decimal for an integer', { v: column(['1'], decimal(5, 2)) }],
    ['lacks the column', { w: Int8Array.of(1) }],
  ])('is closed when a batch %s', async (_, odd) => {
    const [source, isClosed] = open((i) => (i < 2 ? batch(1) : odd));
    const error = await failureOf(() => from(source).aggregate(doubled));
    expect(error).toMatchObject({ name: 'TypeError', message: expect.stringMatching(/\bv\b/) });
    expect(isClosed()).toBe(true);
  });
});

test('an abort ends the wait for a batch that never comes', async () => {
  const source = new Readable({ objectMode: true, read() {} });
  source.push(batch(1));
  const error = await failureOf(() =>
    from(source).aggregate(doubled, { signal: AbortSignal.timeout(20) }),
  );
  expect(['AbortError', 'TimeoutError']).toContain(error.name);
  expect(source.destroyed).toBe(true);
});

test('a signal that is already aborted stops a table too', async () => {
  const error = await failureOf(() =>
    from(batch(1)).aggregate(doubled, { signal: AbortSignal.abort() }),
  );
  expect(error.name).toBe('AbortError');
});

test("the source's own error is passed on, unless an earlier row failed", async () => {
  const broken = new Error('the disk is gone');
  async function* source(value) {
    yield batch(value);
    throw broken;
  }
  expect(await failureOf(() => from(source(1)).aggregate(doubled))).toBe(broken);
  expect(await failureOf(() => from(source(100)).aggregate(doubled))).toMatchObject({ index: 0 });
});

test('a source may fill the same array again for each batch', async () => {
  const v = new Int32Array(100_000);
  function* source() {
    for (let i = 1; i <= 20; i++) yield { v: v.fill(i) };
  }
  expect(await from(source()).aggregate(doubled)).toEqual({ sum: 420n * 100_000n });
});

test('a change of scale between batches is refused', async () => {
  const batches = [2, 3].map((scale) => ({ v: column(['1'], decimal(9, scale)) }));
  expect(await failureOf(() => from(batches).aggregate(doubled))).toMatchObject({
    name: 'TypeError',
  });
});

test('streams that are read at once keep their own totals', async () => {
  async function* source(step) {
    for (let i = 0; i < 30; i++) yield batch(step, i % 2);
  }
  const run = (step) =>
    from(source(step))
      .groupBy('v')
      .aggregate(() => ({ n: count() }));
  const results = await Promise.all([5, 6, 7].map(run));
  expect(results.map(lists)).toEqual(
    [5, 6, 7].map((step) => ({ v: [0, 1, step], n: [15n, 15n, 30n] })),
  );
});

test('a timer can abort a generator that never waits', async () => {
  const [source, isClosed] = SOURCES['a generator'](() => batch(0));
  const signal = AbortSignal.timeout(20);
  expect(await failureOf(() => from(source).aggregate(doubled, { signal }))).toBe(signal.reason);
  expect(isClosed()).toBe(true);
});

test('a large table can be aborted as it runs, and the queue goes on', async () => {
  const controller = new AbortController();
  const table = from({ v: new Int8Array(20_000_000).fill(1) });
  const aborted = table.aggregate(doubled, { signal: controller.signal });
  const next = table.aggregate(doubled);
  controller.abort();
  expect(await failureOf(() => aborted)).toBe(controller.signal.reason);
  expect(await next).toEqual({ sum: 40_000_000n });
});

const READ_ALREADY = { name: 'LogicError', message: expect.stringContaining('read already') };

describe.each([
  ['an iterator', (batches) => batches.values()],
  [
    'an async generator',
    async function* (batches) {
      yield* batches;
    },
  ],
  ['a Readable', (batches) => Readable.from(batches)],
  ['a web stream', (batches) => Readable.toWeb(Readable.from(batches))],
])('%s serves one call', (_, open) => {
  const four = () => open([batch(1), batch(2), batch(3), batch(4)]);

  test('and a second at the same time takes nothing from it', async () => {
    const source = four();
    const [first, second] = [0, 1].map(() => from(source).aggregate(doubled));
    expect(await failureOf(() => second)).toMatchObject(READ_ALREADY);
    expect(await first).toEqual({ sum: 20n });
  });

  test('and is not taken for an empty stream afterwards', async () => {
    const source = four();
    await from(source).aggregate(doubled);
    expect(await failureOf(() => from(source).aggregate(doubled))).toMatchObject(READ_ALREADY);
  });

  test('even if that call fails', async () => {
    const table = from(open([batch(100), batch(1)]));
    await expect(table.aggregate(doubled)).rejects.toMatchObject({ kind: 'overflow' });
    expect(await failureOf(() => table.aggregate(doubled))).toMatchObject(READ_ALREADY);
  });
});

test('an iterable serves any number of calls, unless it hides a spent iterator', async () => {
  const again = from(new Set([batch(1)]));
  expect([await again.aggregate(doubled), await again.aggregate(doubled)]).toEqual([
    { sum: 2n },
    { sum: 2n },
  ]);
  const spent = [batch(1)].values();
  const hiding = from({ [Symbol.iterator]: () => ({ next: () => spent.next() }) });
  expect(await hiding.aggregate(doubled)).toEqual({ sum: 2n });
  expect(await failureOf(() => hiding.aggregate(doubled))).toMatchObject(READ_ALREADY);
});

test.each([
  ['a Readable', (stream) => stream],
  ['a web stream', Readable.toWeb],
])('%s that other code has drained is refused', async (_, convert) => {
  const source = convert(Readable.from([batch(1)]));
  for await (const drained of source) expect(drained).toEqual(batch(1));
  expect(await failureOf(() => from(source).aggregate(doubled))).toMatchObject(READ_ALREADY);
});

test.each([1, 100])(
  'a web stream of the value %i is unlocked when its call has ended',
  async (n) => {
    const source = Readable.toWeb(Readable.from([batch(n)]));
    await Promise.allSettled([from(source).aggregate(doubled)]);
    expect(source.locked).toBe(false);
  },
);

test('an abort cancels a web stream that is waiting for a batch', async () => {
  const [cancel, controller] = [jest.fn(), new AbortController()];
  const call = from(new ReadableStream({ cancel })).aggregate(doubled, {
    signal: controller.signal,
  });
  controller.abort();
  expect(await failureOf(() => call)).toBe(controller.signal.reason);
  expect(cancel).toHaveBeenCalledTimes(1);
});

test('a web stream is cancelled when a row fails', async () => {
  let cancelled = false;
  const source = new ReadableStream({
    pull: (controller) => controller.enqueue(batch(100)),
    cancel: () => void (cancelled = true),
  });
  expect(await failureOf(() => from(source).aggregate(doubled))).toMatchObject({ index: 0 });
  expect(cancelled).toBe(true);
});

test('a later batch may bring nulls, or hold its decimals in the other width', async () => {
  const type = decimal(9, 2);
  const wide = (x) => new DecimalArray(Int128Array.of(x), type);
  const batches = [column(['1'], type), column([null], type, { nullable: true }), wide(-250n)];
  const copy = (columns) => from(columns.map((v) => ({ v }))).select((r) => ({ v: r.v }));
  expect(lists(await copy(batches))).toEqual({ v: ['1.00', null, '-2.50'] });
  expect(lists(await copy(batches.toReversed()))).toEqual({ v: ['-2.50', null, '1.00'] });
  expect(await failureOf(() => copy([batches[0], wide(2n ** 64n)]))).toMatchObject({
    name: 'RangeError',
  });
});
