'use strict';

const { resultOf, useKernels } = require('./support');

useKernels();

test('large results show nothing of earlier ones, and can be transferred', async () => {
  const outcome = await resultOf(async () => {
    const { add, checked, cumsum } = require('safe-sycl');
    const length = 2 ** 23 + 3;
    const zeros = new Uint32Array(length);
    const validity = new Uint8Array(Math.ceil(length / 8));
    const isBlank = (array) => Buffer.from(array.buffer).equals(Buffer.from(zeros.buffer));
    const calls = [
      () => add(zeros, 7, { validity }),
      () => cumsum(zeros),
      async () => (await checked.div(zeros, 0)).values,
    ];
    const blank = [];
    let most = 0;
    for (let round = 0; round < 30; round++) {
      await add(zeros, 0xdeadbeef);
      globalThis.gc();
      blank.push(isBlank(await calls[round % calls.length]()));
      if (round === 5) most = process.memoryUsage.rss() + 300 * 2 ** 20;
    }
    const result = await add(zeros, 9);
    const moved = structuredClone(result, { transfer: [result.buffer] });
    globalThis.gc();
    await add(zeros, 1);
    const bounded = process.memoryUsage.rss() < most;
    return { blank: blank.every(Boolean), bounded, left: result.length, last: moved.at(-1) };
  });
  expect(outcome).toEqual({ blank: true, bounded: true, left: 0, last: 9 });
});

test('a result takes the memory of a collected one of about its size', async () => {
  const leftOver = await resultOf(async ({ add, collect }) => {
    const { newResultArray } = require('../../dist/runtime/results');
    const found = [];
    for (const length of [2 ** 13 + 3, 2 ** 23 + 3]) {
      await add(new Uint32Array(length), 0xdeadbeef).then(() => {});
      await collect();
      // Before a job has written it. Memory that is new from the system holds zeros.
      found.push(newResultArray('test', 'u32', length - 1).at(-1));
    }
    return found;
  });
  expect(leftOver).toEqual([0xdeadbeef, 0xdeadbeef]);
});

test('results that are dropped at once need no full collections', async () => {
  const full = await resultOf(async ({ add }) => {
    const a = new Uint32Array(2 ** 18);
    const profiler = new (require('node:v8').GCProfiler)();
    profiler.start();
    for (let i = 0; i < 1000; i++) await add(a, a);
    return profiler.stop().statistics.filter(({ gcType }) => gcType === 'MarkSweepCompact').length;
  });
  // Left to pile up, they would cause one for every 64 MiB.
  expect(full).toBeLessThan(5);
});
