'use strict';

const { fullTest } = require('../tier');
const { SMALL_DEVICE, onEachCpu, useKernels } = require('./support');

useKernels();

const OUT_OF_MEMORY = { name: 'RuntimeError', code: 'ERR_OUT_OF_MEMORY' };

onEachCpu(({ resultOf }) => {
  test('a size beyond a limit is refused, and the queue still works', async () => {
    const [errors, stillWorks] = await resultOf(async (tools) => {
      const { Queue, groupsOfFour, offset, outcome, works } = tools;
      const queue = new Queue();
      const to = new Uint32Array(1);
      const wide = 2 * queue.device.maxWorkGroupSize;
      const calls = [
        () => queue.alloc('u8', queue.device.memoryBytes + 1),
        () => queue.alloc('i128', Number.MAX_SAFE_INTEGER),
        () => queue.alloc('u8', 2 ** 53),
        () => queue.launch(offset, { from: to, to, amount: 0 }, { range: 2 ** 40 + 1 }),
        () => queue.launch(groupsOfFour, { to }, { range: wide, localRange: wide }),
      ];
      return [await Promise.all(calls.map(outcome)), await works(queue)];
    });
    const tooLarge = { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' };
    expect(errors).toMatchObject([OUT_OF_MEMORY, OUT_OF_MEMORY, tooLarge, tooLarge, tooLarge]);
    expect(stillWorks).toBe(true);
  });

  test('a full device refuses arrays, results and copies, until there is room again', async () => {
    const result = await resultOf(async ({ Queue, add, max, outcome, works }) => {
      const queue = new Queue();
      const length = Math.floor(queue.device.memoryBytes / 3) - 2 ** 22;
      const arrays = [1, 2, 3].map(() => queue.alloc('u8', length));
      const host = new Uint8Array(length + 1);
      const errors = [
        await outcome(() => queue.alloc('u8', length)),
        await outcome(queue.upload(host)),
        await outcome(add(arrays[0], 1)),
        // The overlap calls for a copy, and that is only made once the call has its turn.
        await outcome(add(host.subarray(1), 1, { queue, out: host.subarray(0, -1) })),
      ];
      const whileFull = await works(queue);
      arrays[2].dispose();
      return { errors, whileFull, afterwards: await max(await add(arrays[0], 1)) };
    }, SMALL_DEVICE);
    expect(result).toMatchObject({
      errors: Array(4).fill(OUT_OF_MEMORY),
      whileFull: true,
      afterwards: 1,
    });
  });

  test('memory that was just disposed of can be had again, while it is still being freed', async () => {
    const outcomes = await resultOf(async ({ Queue, outcome }) => {
      const queue = new Queue();
      const outcomes = [];
      for (let round = 0; round < 8; round++) {
        const use = async () => {
          const array = queue.alloc('u8', queue.device.memoryBytes / 2 + (round + 1) * 2 ** 22);
          await queue.wait();
          array.dispose();
        };
        outcomes.push(await outcome(use));
        // Just long enough for the queue's thread to have begun.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
      }
      return outcomes;
    }, SMALL_DEVICE);
    expect(outcomes).toEqual(Array(8).fill('ok'));
  });

  test('the device leaves the system some memory', async () => {
    const bytes = await resultOf(({ Queue }) => new Queue().device.memoryBytes);
    expect(bytes).toBeLessThanOrEqual(0.75 * require('node:os').totalmem());
  });

  test.each([
    ['as it is submitted', /^groupsOfFour: .*work.group size/i],
    ['asynchronously', /^faultLater: the device was lost/],
  ])('a kernel that the back end fails %s rejects that call alone', async (when, message) => {
    const result = await resultOf(
      async (tools, when) => {
        const { Queue, DeviceErrorContext, faultLater, groupsOfFour, offset, outcome, works } =
          tools;
        const queue = new Queue();
        const [from, to] = [new Uint32Array(8).fill(1), new Uint32Array(8)];
        const good = [offset, { from, to, amount: 1 }, { range: 8 }];
        // This one also fails a check, which must not be left for the next call to find.
        const bad =
          when === 'asynchronously'
            ? [faultLater, { from, to, amount: 2 ** 32 - 1 }, { range: 8 }]
            : [groupsOfFour, { to }, { range: 8, localRange: 8 }];
        const launched = await Promise.all(
          [good, bad, good].map((x) => outcome(queue.launch(...x))),
        );

        const context = new DeviceErrorContext(queue);
        for (const launch of [good, bad, good]) queue.submit(...launch);
        return [...launched, await outcome(context.synchronize()), await works(queue)];
      },
      { data: when },
    );
    const fault = {
      name: 'RuntimeError',
      code: 'ERR_BACKEND',
      message: expect.stringMatching(message),
    };
    expect(result).toMatchObject(['ok', fault, 'ok', fault, true]);
  });

  fullTest('more than 2^31 elements work, with the right failing index', async () => {
    const length = 2 ** 31 + 1000;
    const result = await resultOf(
      async ({ add, outcome, sum }, length) => {
        const values = new Uint8Array(length);
        values[2 ** 31 + 7] = values[length - 1] = 254;
        await add(values, 1, { out: values });
        const total = Number(await sum(values));
        return { total, error: await outcome(add(values, 1, { out: values })) };
      },
      { data: length },
    );
    expect(result).toMatchObject({
      total: length + 2 * 254,
      error: { name: 'OverflowError', index: 2 ** 31 + 7 },
    });
  });
});
