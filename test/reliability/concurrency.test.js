'use strict';

const { FULL } = require('../tier');
const { endingOf, onEachCpu, useKernels } = require('./support');

useKernels();

onEachCpu(({ resultOf }) => {
  test.each(FULL ? [1, 3] : [3])(
    '6,000 calls at once on %i queue(s) each get their own verdict',
    async (count) => {
      const result = await resultOf(
        async ({ Queue, DeviceErrorContext, add, sum, offset, outcome }, count) => {
          const queues = Array.from({ length: count }, () => new Queue());
          const contexts = queues.map((queue) => new DeviceErrorContext(queue));
          const [length, most] = [257, 2 ** 32 - 1];
          const range = { range: length };
          const withMostAt = (index) => new Uint32Array(length).fill(most, index, index + 1);

          const calls = Array.from({ length: 6000 }, async (_, n) => {
            const queue = queues[Math.floor(n / 7) % count];
            const bad = n % 5 < 2 ? n % length : undefined;
            const from = bad === undefined ? new Uint32Array(length).fill(n) : withMostAt(bad);
            const to = new Uint32Array(length);
            // The same kernel fails for the context all the while, first at 100 and then lower.
            if (n % 3 === 0) {
              const args = { from: withMostAt(n < 100 ? 100 : 0), to: to.slice(), amount: 1 };
              queue.submit(offset, args, range);
            }
            const ended = outcome(
              n % 2
                ? add(from, 1, { queue, out: to })
                : queue.launch(offset, { from, to, amount: 1 }, range),
            );
            const [verdict, total] = await Promise.all([ended, sum(to, { queue })]);
            if (bad !== undefined) return verdict.index === bad && verdict.code === 'ERR_OVERFLOW';
            return verdict === 'ok' && total === BigInt((n + 1) * length);
          });

          const right = (await Promise.all(calls)).filter(Boolean).length;
          const read = () => Promise.all(contexts.map((context) => outcome(context.synchronize())));
          return { right, first: (await read()).map(({ index }) => index), second: await read() };
        },
        { data: count },
      );
      expect(result).toEqual({
        right: 6000,
        first: Array(count).fill(100),
        second: Array(count).fill('ok'),
      });
    },
  );

  test("a running kernel holds up neither the event loop nor Node's thread pool", async () => {
    const events = await resultOf(
      async ({ Queue, Gate, sleep }) => {
        const [gate, queue, events] = [new Gate(), new Queue(), []];
        const ended = [gate.hold(queue), gate.hold(queue), queue.wait()];
        void Promise.race(ended).then(() => events.push('kernel'));
        await gate.entered();
        await require('node:fs/promises').stat('.');
        events.push('thread pool');
        await sleep(1);
        events.push('timer');
        gate.open();
        await Promise.all(ended);
        return events;
      },
      { env: { UV_THREADPOOL_SIZE: '1' } },
    );
    expect(events).toEqual(['thread pool', 'timer', 'kernel']);
  });

  test('a long chain of small calls lets timers run', async () => {
    const ticks = await resultOf(async ({ add }) => {
      await add(Uint8Array.of(1), 1);
      let [ticks, calls] = [0, 0];
      const timer = setInterval(() => ticks++, 1);
      // A starved timer never ticks, and the chains then end by running out of calls.
      const chain = async () => {
        while (ticks < 20 && calls++ < 2_000_000) await add(Uint8Array.of(1), 1);
      };
      await Promise.all(Array.from({ length: 64 }, chain));
      clearInterval(timer);
      return ticks;
    });
    expect(ticks).toBeGreaterThanOrEqual(20);
  });
});

describe('an error that a context never reported', () => {
  const ending = (how) =>
    endingOf(
      async ({ Queue, DeviceErrorContext, offset, outcome }, how) => {
        const queue = new Queue();
        const context = new DeviceErrorContext(queue);
        const from = Uint32Array.of(0, 0, 2 ** 32 - 1);
        queue.submit(offset, { from, to: from, amount: 1 }, { range: 3 });
        if (how === 'read') await outcome(context.synchronize());
        if (how === 'reset') context.reset();
        if (how === 'exited') await queue.wait();
        if (how !== 'left') context.dispose();
        if (how === 'exited') process.exit(0);
      },
      { data: how },
    );

  test.each([
    ['disposed', 'it was disposed'],
    ['left', 'the program ended'],
    ['exited', 'the program exited'],
  ])('is one warning when the context is %s', async (how, when) => {
    const { status, stderr } = await ending(how);
    expect(status).toBe(0);
    expect(stderr.match(/\[SAFE_SYCL_UNREAD_ERROR\]/g)).toHaveLength(1);
    expect(stderr).toContain(`when ${when}: Device error on thread 2 at kernels.cpp`);
  });

  test.each(['read', 'reset'])('is no warning once it has been %s', async (how) => {
    expect(await ending(how)).toEqual({ status: 0, stderr: '' });
  });
});
