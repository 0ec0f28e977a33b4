'use strict';

// Every call takes a signal. test/reliability/signals.test.js has the calls that wait or run long.

const { getEventListeners } = require('node:events');
const { Readable } = require('node:stream');
const safe = require('safe-sycl');
const { TABLE } = require('../../dist/core/operations');
const { ARRAYS } = require('../conformance/arrays');

const queue = new safe.Queue('cpu');
afterAll(() => queue.dispose());

const one = (type) => new ARRAYS[type](1).fill(1);
const u32 = one('u32');
const money = safe.column(['1.50'], safe.decimal(9, 2));

const operations = Object.entries(TABLE)
  .filter(([, row]) => !row.internal && !row.formulaOnly)
  .flatMap(([name, { types, operands, policies = [] }]) => {
    const args = operands.map((_, i) => (i === 0 ? one(types[0]) : 1));
    return [safe, ...policies.map((policy) => safe[policy])].map(({ [name]: operation }) => [
      operation.name,
      (options) => operation(...args, options),
    ]);
  });

const others = Object.entries({
  'widening.mul': (options) => safe.widening.mul(u32, 2, options),
  cast: (options) => safe.cast(u32, 'f32', options),
  checkBounds: (options) => safe.checkBounds(u32, [0, 9], options),
  removeTrailingZeros: (options) => safe.removeTrailingZeros(u32, options),
  dot: (options) => safe.dot(u32, u32, options),
  ...Object.fromEntries(
    ['sum', 'mean', 'min', 'max', 'cumsum'].map((name) => [name, (o) => safe[name](u32, o)]),
  ),
  'add of decimals': (options) => safe.add(money, money, options),
  'sum of decimals': (options) => safe.sum(money, options),
  'a call on no elements': (options) => safe.add(new Int8Array(0), 1, options),
  select: (options) => safe.from({ u32 }).select((r) => ({ x: r.u32 }), options),
  upload: (options) => queue.upload(u32, options),
  download: (options) => queue.alloc('u8', 1).download(options),
  wait: (options) => queue.wait(options),
});

test("a call whose signal is aborted rejects with the signal's reason", async () => {
  const reason = Symbol('reason');
  const outcomes = {};
  const wanted = {};
  for (const [name, call] of [...operations, ...others]) {
    outcomes[name] = await call({ signal: AbortSignal.abort(reason) }).catch((error) => error);
    wanted[name] = reason;
  }
  expect(outcomes).toEqual(wanted);
});

test.each(others)('%s is as usual with a signal that is not aborted', async (_, call) => {
  expect(await call({ signal: new AbortController().signal })).toEqual(await call());
});

test('with no reason given, it is an AbortError', async () => {
  const call = safe.sum(u32, { signal: AbortSignal.abort() });
  await expect(call).rejects.toMatchObject({ name: 'AbortError' });
});

test('aborting after a call has ended changes nothing', async () => {
  const controller = new AbortController();
  const kept = await queue.upload(new Uint32Array(2 ** 22), { signal: controller.signal });
  const result = await safe.add(kept, 1, { signal: controller.signal });
  controller.abort();
  expect(await safe.sum(result)).toBe(2n ** 22n);
});

test('any number of calls share one listener on a signal', async () => {
  const { signal } = new AbortController();
  const a = new Uint32Array(2 ** 22);
  const calls = Array.from({ length: 30 }, () => safe.sum(a, { queue, signal }));
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  expect(await Promise.all(calls)).toEqual(Array(30).fill(0n));
});

test.each([
  ...others,
  ['a call that fails', (options) => safe.sub(u32, 2, options).catch(() => {})],
  ['a long call', (options) => safe.sum(new Uint32Array(2 ** 22), { ...options, queue })],
  [
    'a stream',
    (options) => safe.from(Readable.from([{ u32 }])).select((r) => ({ x: r.u32 }), options),
  ],
])('%s leaves no listener on its signal', async (_, call) => {
  const { signal } = new AbortController();
  await call({ signal });
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('a signal is heard after earlier calls, and past a listener that stops the event', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  const total = (batches) => safe.from(batches).aggregate((r) => ({ x: r.u32.sum() }), { signal });
  await total(Readable.from([{ u32 }]));
  const stalled = new Readable({
    objectMode: true,
    read: () => setImmediate(() => controller.abort('enough')),
  });
  await expect(total(stalled)).rejects.toBe('enough');
});
