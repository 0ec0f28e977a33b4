'use strict';

// Arrays here take 64 MiB, which the allocator unmaps once they are freed. A kernel that outlived
// its memory would therefore crash the process.

const { fullTest } = require('../tier');
const { SMALL_DEVICE, onEachCpu, useKernels } = require('./support');

useKernels();

onEachCpu(({ resultOf }) => {
  test('device arrays that are disposed or collected mid-kernel keep their memory', async () => {
    const result = await resultOf(async ({ Queue, Gate, collect, sum }) => {
      const [queue, length, totals] = [new Queue(), 2 ** 24, []];
      for (const letGo of [(array) => array.dispose(), () => {}]) {
        const [gate, to] = [new Gate(), queue.alloc('u32', length)];
        let from = await queue.upload(new Uint32Array(length).fill(2));
        const ended = gate.hold(queue, from, to);
        await gate.entered();
        letGo(from);
        from = undefined;
        await collect();
        // It would be given the same memory, if that had been freed.
        const other = queue.upload(new Uint32Array(length).fill(9));
        gate.open();
        await ended;
        totals.push(Number(await sum(to)) / length, Number(await sum(await other)) / length);
      }
      return totals;
    });
    expect(result).toEqual([3, 9, 3, 9]);
  });

  test('typed arrays may be collected, transferred, shrunk or regrown mid-kernel', async () => {
    const result = await resultOf(async ({ Queue, Gate, collect }) => {
      const [queue, length, bytes] = [new Queue(), 2 ** 24, 2 ** 26];
      const memory = new WebAssembly.Memory({ initial: bytes / 2 ** 16 });
      const ways = {
        collected: [() => new ArrayBuffer(bytes), () => {}],
        transferred: [
          () => new ArrayBuffer(bytes),
          (buffer) => void structuredClone(buffer, { transfer: [buffer] }),
        ],
        shrunk: [
          () => new ArrayBuffer(bytes, { maxByteLength: bytes }),
          (buffer) => buffer.resize(0),
        ],
        grown: [
          () => new SharedArrayBuffer(bytes, { maxByteLength: 2 * bytes }),
          (buffer) => buffer.grow(2 * bytes),
        ],
        webAssembly: [() => memory.buffer, () => memory.grow(1)],
      };
      const right = {};
      for (const [name, [make, disturb]] of Object.entries(ways)) {
        const [gate, to] = [new Gate(), new Uint32Array(length)];
        let buffer = make();
        const ended = gate.hold(queue, new Uint32Array(buffer).fill(2), to);
        await gate.entered();
        disturb(buffer);
        buffer = undefined;
        await collect();
        gate.open();
        await ended;
        right[name] = [to[0], to[length / 2], to[length - 1]].join();
      }
      return right;
    });
    expect(Object.values(result)).toEqual(Array(5).fill('3,3,3'));
  });

  test('an output that is transferred mid-kernel is still written, even with no owner left', async () => {
    const last = await resultOf(async ({ Queue, Gate, collect }) => {
      const [queue, gate, from] = [new Queue(), new Gate(), new Uint32Array(2 ** 24)];
      const [kept, dropped] = [from.slice(), from.slice()];
      const ended = [gate.hold(queue, from, kept), gate.hold(queue, from, dropped)];
      await gate.entered();
      const moved = structuredClone(kept, { transfer: [kept.buffer] });
      structuredClone(dropped, { transfer: [dropped.buffer] });
      await collect();
      gate.open();
      await Promise.all(ended);
      return moved.at(-1);
    });
    expect(last).toBe(1);
  });

  test('a queue that is disposed or collected mid-kernel finishes its calls', async () => {
    const result = await resultOf(async ({ Queue, Gate, add, collect, outcome }) => {
      const results = [];
      for (const letGo of [(queue) => queue.dispose(), () => {}]) {
        const gate = new Gate();
        const start = async (queue) => {
          const array = queue.alloc('u32', 2 ** 24);
          const calls = [
            gate.hold(queue, array, array),
            array.download().then((values) => values.at(-1)),
            outcome(add(Uint8Array.of(0, 255), 1, { queue })),
          ];
          await gate.entered();
          letGo(queue);
          return calls;
        };
        const calls = await start(new Queue());
        await collect();
        gate.open();
        const [, last, error] = await Promise.all(calls);
        results.push([last, error.index]);
      }
      return results;
    });
    expect(result).toEqual(Array(2).fill([1, 1]));
  });

  test('typed arrays may be transferred and collected while built-in calls use them', async () => {
    const totals = await resultOf(async ({ Queue, add, collect, sum }) => {
      const [queue, length] = [new Queue(), 2 ** 24];
      const start = () => {
        const out = new Uint32Array(length);
        const calls = [1, 2, 3, 4].map((x) => add(out, x, { queue, out }));
        calls.push(sum(out, { queue }));
        structuredClone(out, { transfer: [out.buffer] });
        return calls;
      };
      const calls = [start(), start()];
      await collect();
      return (await Promise.all(calls.map((own) => own.at(-1)))).map((x) => Number(x) / length);
    });
    expect(totals).toEqual([10, 10]);
  });

  // The JavaScript objects are far too small to start a full collection by themselves.
  test('the collector knows the size of device arrays: 4 GiB of garbage passes through 1', async () => {
    const total = await resultOf(async ({ Queue, add, max }) => {
      let array = new Queue().alloc('u32', 2 ** 21);
      for (let i = 0; i < 500; i++) array = await add(array, 1);
      return max(array);
    }, SMALL_DEVICE);
    expect(total).toBe(500);
  });

  fullTest('memory is flat over 100,000 mixed calls with no dispose', async () => {
    const [early, late] = await resultOf(async (tools) => {
      const { Queue, add, checked, collect, offset, outcome, sum } = tools;
      const queue = new Queue();
      const values = new Uint32Array(1024).fill(1);
      const tenCalls = async () => {
        const [from, to] = [await queue.upload(values), queue.alloc('u32', 1024)];
        await Promise.all([
          queue.launch(offset, { from, to, amount: 1 }, { range: 1024 }),
          add(from, to),
          add(values, values, { queue }),
          checked.add(from, 2 ** 32 - 1),
          sum(to),
          to.download(),
          outcome(add(from, 2 ** 32 - 1)),
          outcome(add(from, -1)),
        ]);
      };
      const after = async (calls) => {
        for (let done = 0; done < calls; done += 100) {
          await Promise.all(Array.from({ length: 10 }, tenCalls));
        }
        await collect();
        await queue.wait();
        return process.memoryUsage();
      };
      return [await after(30_000), await after(70_000)];
    });
    const growth = (name) => (late[name] - early[name]) / 2 ** 20;
    expect(growth('heapUsed')).toBeLessThan(2);
    expect(growth('external')).toBeLessThan(1);
    // One array leaked in every ten calls would be 27 MiB.
    expect(growth('rss')).toBeLessThan(24);
  });
});
