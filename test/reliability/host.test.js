'use strict';

// The host device when it is short of threads or memory, or may not hold JavaScript's buffers.

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { resultOf, root, useKernels } = require('./support');

useKernels();

describe('when threads cannot be started', () => {
  const shim = path.join(root, 'build/no_threads.so');
  beforeAll(() => {
    const source = path.join(__dirname, 'no_threads.cpp');
    execFileSync('g++', ['-shared', '-fPIC', source, '-o', shim, '-ldl']);
  });

  test.each([0, 1, 3])('the host does with %i', async (left) => {
    const result = await resultOf(
      async ({ Queue, add, outcome, sum }, left) => {
        const a = new Uint32Array(2 ** 24).fill(1);
        const work = (queue) =>
          Promise.all([
            add(a, a, { queue }).then((doubled) => sum(doubled, { queue })),
            outcome(add(a.slice().fill(2 ** 32 - 1, 12_345_678), 1, { queue })),
          ]).then(([total, { index }]) => [Number(total) / a.length, index]);
        // Node starts its own pool at first use, and cannot do without it.
        await require('node:fs/promises').stat('.');
        process.env.THREADS_LEFT = left;
        const short = await Promise.all([work(), work(new Queue())]);
        delete process.env.THREADS_LEFT;
        return { results: [...short, await work()], refused: process.env.THREADS_REFUSED };
      },
      { data: left, env: { LD_PRELOAD: shim, SAFE_SYCL_THREADS: '8', THREADS_REFUSED: 'no' } },
    );
    expect(result).toEqual({ results: Array(3).fill([2, 12_345_678]), refused: 'yes' });
  });
});

test('under a limit on address space, the host refuses what does not fit and runs the rest', async () => {
  const result = await resultOf(
    async ({ cast, count, from, outcome, sum }) => {
      const key = new Uint32Array(2 ** 23).map((_, i) => Math.imul(i, 2654435761));
      const groups = (key) =>
        from({ key })
          .groupBy('key')
          .aggregate(() => ({ rows: count() }));
      await groups(key.subarray(0, 9));
      const status = require('node:fs').readFileSync('/proc/self/status', 'utf8');
      // Too little for the stacks of all the threads that the host would like.
      const limit = Number(/VmSize:\s*(\d+)/.exec(status)[1]) * 1024 + 20 * 2 ** 20;
      require('node:child_process').execFileSync('prlimit', [
        `--pid=${process.pid}`,
        `--as=${limit}`,
      ]);
      const endings = [];
      for (const call of [() => groups(key), () => cast(key, 'u128'), () => sum(key)]) {
        endings.push(await outcome(call));
      }
      return endings.map((ending) => ending.code ?? ending);
    },
    { env: { SAFE_SYCL_THREADS: '8' } },
  );
  expect(result).toEqual(['ERR_OUT_OF_MEMORY', 'ERR_OUT_OF_MEMORY', 'ok']);
});

test('groups beyond SAFE_SYCL_MEMORY are refused, and their memory is given back', async () => {
  const result = await resultOf(
    async ({ Queue, count, from, outcome }) => {
      const queue = new Queue();
      const groups = async (length) => {
        const key = new Uint32Array(length).map((_, i) => Math.imul(i, 2654435761));
        const table = from({ key }).groupBy('key');
        return (await table.aggregate(() => ({ rows: count() }), { queue })).rows.length;
      };
      const codes = [];
      for (let i = 0; i < 3; i++) codes.push((await outcome(groups(2 ** 22))).code);
      queue.alloc('u8', queue.device.memoryBytes / 2).dispose();
      return { codes, later: await groups(1000) };
    },
    { env: { SAFE_SYCL_MEMORY: 2 ** 25 } },
  );
  expect(result).toEqual({ codes: Array(3).fill('ERR_OUT_OF_MEMORY'), later: 1000 });
});

describe('with SAFE_SYCL_COPY_BUFFERS', () => {
  const env = { SAFE_SYCL_COPY_BUFFERS: '1' };

  test('a call works on copies, and writes its results back', async () => {
    const result = await resultOf(
      async ({ Queue, devices, held }) => {
        // With the driver started, the copies are made at once.
        devices();
        // Were the gate used where it lies, closing it would keep the kernel waiting for ever.
        const [gate, from, to] = [Int32Array.of(0, 1), Uint32Array.of(5), new Uint32Array(1)];
        const launch = new Queue().launch(held, { gate, from, to });
        gate[1] = from[0] = 0;
        await launch;
        return [...gate, ...to];
      },
      { env },
    );
    expect(result).toEqual([1, 1, 6]);
  });

  test('each call sees what the calls before it wrote, past failed and dropped ones', async () => {
    const scenario = async ({ Queue, add, max, mul, offset, outcome }) => {
      const results = [];
      for (const length of [3, 2 ** 21]) {
        const [queue, controller] = [new Queue(), new AbortController()];
        const out = new Uint32Array(length);
        const calls = [
          queue.launch(offset, { from: out, to: out, amount: 1 }, { range: length }),
          mul(out, 3, { queue, out }),
          max(out, { queue }),
          add(out, 100, { queue, out, signal: controller.signal }).catch((reason) => reason),
          outcome(add(out, 2 ** 32 - 3, { queue })).then(({ code }) => code),
          add(out.subarray(1), 4, { queue, out: out.subarray(1) }),
          queue.upload(out).then((array) => array.download()),
        ];
        controller.abort('dropped');
        const [, , most, dropped, failed, , copy] = await Promise.all(calls);
        queue.dispose();
        results.push([most, dropped, failed, copy[0], copy.at(-1), out.at(-1)]);
      }
      return results;
    };
    const wanted = Array(2).fill([3, 'dropped', 'ERR_OVERFLOW', 3, 7, 7]);
    expect(await resultOf(scenario, { env })).toEqual(wanted);
  });

  test('a call fails if its `out` is transferred before or while it runs', async () => {
    const result = await resultOf(
      async ({ add, collect, outcome, sum }) => {
        const arrays = [1, 2].map(() => new Uint32Array(2 ** 24));
        const calls = arrays.map((out) => outcome(add(out, 1, { out })));
        for (const { buffer } of arrays) structuredClone(buffer, { transfer: [buffer] });
        await collect();
        const codes = (await Promise.all(calls)).map((ending) => ending.code ?? ending);
        return [...codes, Number(await sum(Uint8Array.of(1, 2)))];
      },
      { env },
    );
    expect(result).toEqual(['ERR_INVALID_ARG_TYPE', 'ERR_INVALID_ARG_TYPE', 3]);
  });
});
