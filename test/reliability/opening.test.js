'use strict';

// A call that returns a promise starts its driver on another thread. Meanwhile it must have
// the same hold on its arguments, and its place in line, as on a device that is open.

const { syclCpu } = require('../conformance/sycl-cpu');
const { endingOf, resultOf, useKernels } = require('./support');

useKernels();

const NAMED = { SAFE_SYCL_DEVICE: syclCpu() };
const COPYING = { SAFE_SYCL_COPY_BUFFERS: '1' };

// A thread's count of page faults tells what it has loaded, and unlike a clock ignores other work.
test.each([
  ['a launch on the host', {}],
  ['capabilities', {}],
  ['a built-in call', NAMED],
  ['a formula', NAMED],
])("%s leaves the driver's start to another thread", async (how, env) => {
  const scenario = async ({ Queue, devices, from, offsetInSycl, sum }, how) => {
    const a = Uint32Array.of(1, 2);
    const stat = () => require('node:fs').readFileSync('/proc/thread-self/stat', 'utf8');
    const faults = () => Number(stat().split(') ')[1].split(' ')[7]);
    const formula = (options) => from({ a }).aggregate((r) => ({ total: r.a.sum() }), options);
    const queue = new Queue('cpu');
    await formula({ queue });
    const before = faults();
    await {
      devices,
      'a launch on the host': () =>
        queue.launch(offsetInSycl, { from: a, to: a, amount: 1 }, { range: 2 }),
      capabilities: () => queue.capabilities(),
      'a built-in call': () => sum(a),
      'a formula': formula,
    }[how]();
    return faults() - before;
  };
  const blocking = await resultOf(scenario, { data: 'devices' });
  expect(await resultOf(scenario, { data: how, env })).toBeLessThan(blocking * 0.6);
});

describe.each([
  ['holding buffers', {}],
  ['copying buffers', COPYING],
])('while the driver starts, %s', (_, mode) => {
  test('calls on a host queue keep their order, their arguments and their own endings', async () => {
    const result = await resultOf(
      async ({ Queue, max, mul, offset, offsetInSycl, outcome }) => {
        const [queue, controller, range] = [new Queue(), new AbortController(), 2];
        const out = new Uint32Array(2);
        const zeros = queue.alloc('u32', 2);
        const args = { from: zeros, to: out, amount: 1 };
        const calls = [queue.launch(offsetInSycl, args, { range }), mul(out, 3, { queue, out })];
        zeros.dispose();
        args.from = out;
        calls.push(
          queue
            .launch(offsetInSycl, args, { range, signal: controller.signal })
            .catch((why) => why),
          queue.launch(offset, args, { range }),
          outcome(
            queue.launch(offset, { from: out, to: out.slice(), amount: 2 ** 32 - 1 }, { range }),
          ),
          max(out, { queue }),
        );
        controller.abort('dropped');
        queue.dispose();
        const [, , dropped, , failed, most] = await Promise.all(calls);
        return [dropped, failed.code, most];
      },
      { env: mode },
    );
    expect(result).toEqual(['dropped', 'ERR_OVERFLOW', 4]);
  });

  test('asking for the default queue opens it at once, behind the calls so far', async () => {
    const result = await resultOf(
      async ({ add, defaultQueue, mul }) => {
        const out = Uint32Array.of(1);
        const first = add(out, 1, { out });
        const queue = defaultQueue();
        await Promise.all([first, mul(out, 10, { queue, out })]);
        return [queue.device.id, out[0]];
      },
      { env: { ...NAMED, ...mode } },
    );
    expect(result).toEqual([syclCpu(), 20]);
  });
});

test('an operand that is transferred while the driver starts is still read', async () => {
  const total = await resultOf(
    async ({ collect, sum }) => {
      const a = new Uint32Array(2 ** 20).fill(1);
      const total = sum(a);
      structuredClone(a.buffer, { transfer: [a.buffer] });
      await collect();
      return Number(await total);
    },
    { env: NAMED },
  );
  expect(total).toBe(2 ** 20);
});

test("a first launch is held to the device's limits", async () => {
  const error = await resultOf(({ Queue, groupsOfFour, outcome }) => {
    const shape = { range: 2 ** 20, localRange: 2 ** 20 };
    return outcome(new Queue().launch(groupsOfFour, { to: new Uint32Array(2 ** 20) }, shape));
  });
  expect(error).toMatchObject({
    name: 'RangeError',
    message: expect.stringContaining("groupsOfFour: a work-group of 1048576 exceeds the device's"),
  });
});

test('each call is told that the named device is missing, and a later one looks again', async () => {
  const result = await resultOf(
    async ({ outcome, sum }) => {
      const a = Uint8Array.of(1, 2);
      const errors = await Promise.all([outcome(sum(a)), outcome(sum(a))]);
      process.env.SAFE_SYCL_DEVICE = 'cpu';
      return [...errors.map(({ code }) => code), Number(await sum(a))];
    },
    { env: { SAFE_SYCL_DEVICE: 'opencl:99' } },
  );
  expect(result).toEqual(['ERR_NO_DEVICE', 'ERR_NO_DEVICE', 3]);
});

test.each([0, 10, 40, 100])('the process can exit %i ms into the start', async (delay) => {
  const ending = await endingOf(
    async ({ sleep, sum }, delay) => {
      void sum(Uint8Array.of(1));
      await sleep(delay);
      process.exit(7);
    },
    { data: delay, env: NAMED },
  );
  expect(ending).toEqual({ status: 7, stderr: '' });
});

test('a worker can be terminated during the start', async () => {
  const result = await resultOf(
    async ({ Queue, inWorker, works }) => {
      const worker = inWorker(({ post, sum }) => post(void sum(Uint8Array.of(1))));
      await require('node:events').once(worker, 'message');
      return [await worker.terminate(), await works(new Queue())];
    },
    { env: NAMED },
  );
  expect(result).toEqual([1, true]);
});
