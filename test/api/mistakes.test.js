'use strict';

// Slips that would otherwise give a wrong answer, or none, in silence.

const assert = require('node:assert');
const arrow = require('apache-arrow');
const safe = require('safe-sycl');
const onArrow = require('safe-sycl/arrow');
const { failureOf } = require('../failure');

const { column, decimal, from, Int128Array, mul, Queue } = safe;
const array = Uint32Array.of(1, 2);
const vector = arrow.makeVector(array);
const prices = column(['1.50', '2.25'], decimal(5, 2));
test('128-bit arrays are deeply equal only if their values are', () => {
  assert.deepStrictEqual(Int128Array.of(1n, 2n).subarray(1), Int128Array.of(2n));
  assert.notDeepStrictEqual(Int128Array.of(1n), Int128Array.of(2n));
  expect(Int128Array.of(1n, 2n).subarray(1)).toEqual(Int128Array.of(2n));
});

test('a scalar that f32 would round to zero is refused', async () => {
  await expect(mul(Float32Array.of(1e30), 1e-50)).rejects.toThrow('does not fit f32');
});

describe('an argument after the options is refused', () => {
  const refuses = async (call) =>
    expect((await failureOf(call)).message).toMatch(/too many arguments/);
  const extra = { bounds: [0, 1] };

  test.each([
    ['safe-sycl', safe, array],
    ['safe-sycl/arrow', onArrow, vector],
  ])('by every function of %s', async (_, api, a) => {
    const functions = Object.values(api)
      .flatMap((value) => (typeof value === 'function' ? value : Object.values(value)))
      .filter(({ name }) => /^[a-z]/.test(name) && !/^(devices|defaultQueue|decimal)$/.test(name));
    expect(functions.length).toBeGreaterThan(150);
    for (const call of functions) await refuses(() => call(a, a, a, undefined, extra));
    await refuses(() => api.add(a, 1, undefined, extra));
    await refuses(() => api.sum(a, undefined, extra));
    await refuses(() => api.dot(a, a, undefined, extra));
    await refuses(() => api.cast(a, 'u8', undefined, extra));
  });

  test('on decimals', async () => {
    await refuses(() => safe.add(prices, prices, undefined, extra));
    await refuses(() => safe.round(prices, 1, 'floor', undefined, extra));
  });

  test('by tables, queues and device arrays', async () => {
    const [queue, table] = [new Queue('cpu'), from({ array })];
    const totals = (r) => ({ total: r.array.sum() });
    await refuses(() => from({ array }, extra));
    await refuses(() => table.filter((r) => r.array.gt(0), extra));
    await refuses(() => table.select((r) => ({ a: r.array }), undefined, extra));
    await refuses(() => table.aggregate(totals, undefined, extra));
    await refuses(() => table.groupBy('array').aggregate(totals, undefined, extra));
    await refuses(() => table.upload(queue, undefined, extra));
    await refuses(() => queue.upload(array, undefined, extra));
    await refuses(() => queue.wait(undefined, extra));
    await refuses(() => queue.alloc('u8', 1).download(undefined, extra));
    queue.dispose();
  });

  test('unless it is undefined', async () => {
    expect(await safe.sum(array, undefined, undefined)).toBe(3n);
  });
});

describe('a huge bigint makes a short message', () => {
  const huge = 10n ** 30_000n;

  test.each([
    ['an operand', () => mul(array, huge)],
    ['a float operand', () => mul(Float64Array.of(1), huge)],
    ['a bound', () => safe.checkBounds(array, [0, huge])],
    ['the options', () => mul(array, 1, huge)],
    ['an element', () => Int128Array.of(huge)],
    ['a value of a column', () => column([huge], 'i64')],
    ['a literal', () => from({ array }).select((r) => ({ a: r.array.add(huge) }))],
    ['a literal beside decimals', () => mul(prices, String(huge))],
    ['an operand beside a vector', () => onArrow.mul(vector, huge)],
  ])('as %s', async (_, call) => {
    expect((await failureOf(call)).message.length).toBeLessThan(300);
  });
});

test.each([
  ['add', () => safe.add(vector, 1)],
  ['add, beside decimals', () => safe.add(prices, vector)],
  ['sum', () => safe.sum(vector)],
  ['from, as a column', () => from({ vector }).select((r) => ({ a: r.vector }))],
  ['from, as the table', () => from(new arrow.Table({ vector }))],
  [
    'from, as a stream',
    () => from(arrow.RecordBatchReader.from(arrow.tableToIPC(new arrow.Table({ vector })))),
  ],
  ['from, as a batch', () => from(new arrow.Table({ vector }).batches[0])],
])('Arrow data given to the main %s is pointed to safe-sycl/arrow', async (_, call) => {
  expect((await failureOf(call)).message).toContain("use the functions of 'safe-sycl/arrow'");
});
