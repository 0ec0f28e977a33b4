'use strict';

const { Readable } = require('node:stream');
const { column, count, decimal, from } = require('safe-sycl');
const { failureOf, lists } = require('./support');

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
