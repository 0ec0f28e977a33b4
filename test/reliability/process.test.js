'use strict';

const { endingOf, onEachCpu, resultOf, useKernels } = require('./support');

useKernels();

onEachCpu(({ resultOf }) => {
  test('worker threads load the package at the same time, and each gets its own verdicts', async () => {
    const indexes = await resultOf(({ inWorker }) => {
      const work = async ({ add, outcome, post }, index) => {
        const values = new Uint8Array(10).fill(255, index);
        const calls = Array.from({ length: 200 }, () => outcome(add(values, 1)));
        post([...new Set((await Promise.all(calls)).map((error) => error.index))]);
      };
      const { once } = require('node:events');
      return Promise.all([3, 5, 7].map((index) => once(inWorker(work, index), 'message')));
    });
    expect(indexes.flat()).toEqual([[3], [5], [7]]);
  });

  test('a worker can be terminated mid-kernel, and leaves no error for the next queue', async () => {
    const result = await resultOf(async ({ Queue, Gate, inWorker, sleep, works }) => {
      const gate = new Gate();
      const worker = inWorker(({ Queue, Gate }, flags) => {
        const queue = new Queue();
        // Large enough to be unmapped if it went with the worker's heap. The kernel then overflows.
        const from = new Uint32Array(2 ** 24).fill(2 ** 32 - 1, -1);
        for (let i = 0; i < 10; i++) void new Gate(flags).hold(queue, from, from);
      }, gate.flags);
      await gate.entered();
      const terminated = worker.terminate();
      await sleep(100);
      gate.open();
      return [await terminated, await works(new Queue())];
    });
    expect(result).toEqual([1, true]);
  });

  test('a worker can be terminated at any point of a stream of calls', async () => {
    const result = await resultOf(async ({ Queue, inWorker, sleep, works }) => {
      const work = ({ add, defaultQueue, outcome, post }) => {
        const chain = async () => {
          for (;;) {
            await outcome(add(await defaultQueue().upload(Uint8Array.of(1, 255)), 1));
            await outcome(() => defaultQueue().alloc('u8', 2 ** 50));
            post('running');
          }
        };
        for (let i = 0; i < 50; i++) void chain();
      };
      const codes = new Set();
      for (let round = 0; round < 12; round++) {
        const worker = inWorker(work);
        await require('node:events').once(worker, 'message');
        await sleep(round);
        codes.add(await worker.terminate());
      }
      return [[...codes], await works(new Queue())];
    });
    expect(result).toEqual([[1], true]);
  });
});

describe('an endless call on the host', () => {
  const work = ({ endless, post }) => {
    void endless();
    setTimeout(post, 50, 'running');
  };

  test('ends with its worker', async () => {
    const result = await resultOf(
      async ({ inWorker, sum }, work) => {
        const worker = inWorker(work);
        await require('node:events').once(worker, 'message');
        return [await worker.terminate(), Number(await sum(new Uint8Array(2 ** 24).fill(1, -3)))];
      },
      { data: String(work) },
    );
    expect(result).toEqual([1, 3]);
  });

  test.each(['this thread', 'a worker'])(
    'on %s does not keep process.exit waiting',
    async (where) => {
      const ending = await endingOf(
        async ({ endless, inWorker, sleep }, { where, work }) => {
          if (where === 'a worker') await require('node:events').once(inWorker(work), 'message');
          else await Promise.race([endless(), sleep(50)]);
          process.exit(7);
        },
        { data: { where, work: String(work) } },
      );
      expect(ending).toEqual({ status: 7, stderr: '' });
    },
  );
});

describe('the process', () => {
  test('is not kept alive by an idle queue, its arrays or its context', async () => {
    const total = await resultOf(async ({ Queue, DeviceErrorContext, sum }) => {
      const queue = new Queue();
      const array = await queue.upload(Uint8Array.of(1, 2));
      globalThis.kept = [queue, array, new DeviceErrorContext(queue), new Queue()];
      return Number(await sum(array));
    });
    expect(total).toBe(3);
  });

  test('is kept alive by a call in flight', async () => {
    const to = await resultOf(async ({ Queue, Gate }) => {
      const [gate, to] = [new Gate(), new Uint32Array(1)];
      setTimeout(() => gate.open(), 200).unref();
      await gate.hold(new Queue(), Uint32Array.of(41), to);
      return [...to];
    });
    expect(to).toEqual([42]);
  });

  test.each([
    ['process.exit', 7],
    ['an uncaught exception', 1],
    ['an earlier exit listener that exits', 9],
    ['process.exit while a worker has the work', 7],
  ])('ends with its own status on %s, mid-kernel', async (how, expected) => {
    const { status } = await endingOf(
      async (tools, how) => {
        const { Gate, inWorker } = tools;
        if (how.includes('listener')) process.on('exit', () => process.exit(9));
        const gate = new Gate();
        const work = ({ Queue, Gate, add }, flags) => {
          const queue = new Queue();
          const values = new Uint32Array(2 ** 26);
          void new Gate(flags).hold(queue, values, values);
          for (let i = 0; i < 1000; i++) void add(new Int32Array(1000), 1, { queue });
        };
        if (how.includes('worker')) inWorker(work, gate.flags);
        else work(tools, gate.flags);
        await gate.entered();

        // The exit waits for the kernel, which still has its long loop to run.
        gate.open();
        if (how.includes('exception')) throw new Error('on purpose');
        process.exit(7);
      },
      { data: how },
    );
    expect(status).toBe(expected);
  });

  test('lets an exit listener dispose of things, and tells it that no work can start', async () => {
    const { status, stderr } = await endingOf(({ Queue }) => {
      const [queue, other] = [new Queue(), new Queue()];
      const array = queue.alloc('u8', 8);
      process.on('exit', () => {
        array.dispose();
        queue.dispose();
        try {
          other.alloc('u8', 8);
        } catch (error) {
          console.error(error.message);
        }
      });
    });
    expect(stderr).toBe('alloc: no work can start, since the program is exiting\n');
    expect(status).toBe(0);
  });

  test('can load the package afresh, as test runners do, and use both copies', async () => {
    const totals = await resultOf(async (first) => {
      const values = Uint8Array.of(1, 2);
      await first.sum(values);
      for (const file of Object.keys(require.cache)) {
        if (!file.endsWith('.node')) delete require.cache[file];
      }
      const second = require('./tools');
      return [
        first.sum === second.sum,
        `${await Promise.all([first, second].map(({ sum }) => sum(values)))}`,
      ];
    });
    expect(totals).toEqual([false, '3,3']);
  });

  test('keeps its floating-point behaviour and its signal handlers', async () => {
    const [before, after] = await resultOf(async ({ mul, works, Queue }) => {
      const x = Float64Array.of(2 ** -1022, 5e-324, 1, 2 ** -53, 2 ** -140);
      const observe = () => ({
        subnormals: [x[0] / 2, x[1] * 2 ** 100, Math.fround(x[4])],
        ties: [x[2] + x[3], x[2] + 3 * x[3], -x[2] - x[3]],
        signals: require('node:fs')
          .readFileSync('/proc/self/status', 'utf8')
          .match(/Sig(Cgt|Ign).*/g),
      });
      const before = observe();
      await mul(Float32Array.of(1.5), 2);
      await works(new Queue());
      return [before, observe()];
    });
    expect(before.subnormals).toEqual([2 ** -1023, 2 ** -974, 2 ** -140]);
    expect(before.ties).toEqual([1, 1 + 2 ** -51, -1]);
    expect(after).toEqual(before);
  });
});
