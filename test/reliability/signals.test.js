'use strict';

// Aborting calls that wait or run. A gate or an endless call decides the order of events, not a clock.

const { onEachCpu, resultOf, useKernels } = require('./support');

useKernels();

onEachCpu(({ resultOf }) => {
  test('calls behind a running kernel are dropped at once, and the others keep their order', async () => {
    const result = await resultOf(async ({ Queue, Gate, add, mul, offset }) => {
      const [queue, gate, controller] = [new Queue(), new Gate(), new AbortController()];
      const { signal } = controller;
      const [out, array] = [Uint32Array.of(1), queue.alloc('u32', 1)];
      const kept = [gate.hold(queue), add(out, 1, { queue, out })];
      const dropped = [
        add(out, 100, { queue, out, signal }),
        queue.launch(offset, { from: out, to: out, amount: 1000 }, { range: 1, signal }),
        queue.upload(out, { signal }),
        array.download({ signal }),
        queue.wait({ signal }),
      ];
      kept.push(mul(out, 3, { queue, out }));
      await gate.entered();
      controller.abort('no longer wanted');
      const reasons = await Promise.all(dropped.map((call) => call.catch((reason) => reason)));
      const meanwhile = out[0];
      gate.open();
      await Promise.all(kept);
      return { reasons, meanwhile, atLast: out[0] };
    });
    expect(result).toEqual({ reasons: Array(5).fill('no longer wanted'), meanwhile: 1, atLast: 6 });
  });

  test('wait still waits for a running kernel, after the last call was dropped', async () => {
    const events = await resultOf(async ({ Queue, Gate, sleep, sum }) => {
      const [queue, gate, controller, events] = [
        new Queue(),
        new Gate(),
        new AbortController(),
        [],
      ];
      void gate.hold(queue);
      const dropped = sum(Uint8Array.of(1), { queue, signal: controller.signal });
      controller.abort('dropped');
      events.push(await dropped.catch((reason) => reason));
      const waited = queue.wait().then(() => events.push('waited'));
      await gate.entered();
      await sleep(20);
      events.push('opened');
      gate.open();
      await waited;
      return events;
    });
    expect(events).toEqual(['dropped', 'opened', 'waited']);
  });

  test('a running kernel goes to its end before its call rejects', async () => {
    const result = await resultOf(async ({ Queue, Gate, held, sleep, works }) => {
      const [queue, gate, controller] = [new Queue(), new Gate(), new AbortController()];
      const args = { gate: gate.flags, from: Uint32Array.of(1), to: new Uint32Array(1) };
      const launch = queue.launch(held, args, { signal: controller.signal });
      const seen = launch.catch((reason) => [reason, args.to[0]]);
      await gate.entered();
      controller.abort('late');
      await sleep(20);
      gate.open();
      return [...(await seen), await works(queue)];
    });
    expect(result).toEqual(['late', 2, true]);
  });

  test('a submitted launch that is dropped gives its context the reason', async () => {
    const result = await resultOf(async ({ Queue, DeviceErrorContext, Gate, offset }) => {
      const [queue, gate, controller] = [new Queue(), new Gate(), new AbortController()];
      const [context, to] = [new DeviceErrorContext(queue), new Uint32Array(1)];
      void gate.hold(queue);
      queue.submit(offset, { from: to, to, amount: 1 }, { range: 1, signal: controller.signal });
      controller.abort('dropped');
      gate.open();
      return [await context.synchronize().catch((reason) => reason), to[0]];
    });
    expect(result).toEqual(['dropped', 0]);
  });
});

describe.each(['1', '3'])('with %s host thread(s)', (threads) => {
  const options = { env: { SAFE_SYCL_THREADS: threads } };

  test('a long call stops part of the way, and writes nothing once it has rejected', async () => {
    const result = await resultOf(async ({ Uint128Array, gcd, sleep, sum }) => {
      // Neighbours in Fibonacci's sequence are the slowest pair: this is seconds of work.
      let [a, b] = [1n, 1n];
      while (b < 2n ** 126n) [a, b] = [b, a + b];
      const length = 2 ** 23;
      const operand = new Uint128Array(length).fill(a);
      const words = new Int32Array(new SharedArrayBuffer(16 * length));
      const [out, controller] = [new Uint128Array(words.buffer), new AbortController()];
      const call = gcd(operand, b, { out, signal: controller.signal });
      while (Atomics.load(words, 0) === 0) await sleep(1);
      controller.abort('enough');
      const reason = await call.catch((reason) => reason);
      const written = Number(await sum(out));
      await sleep(50);
      return { reason, part: written / length, later: Number(await sum(out)) - written };
    }, options);
    expect(result).toMatchObject({ reason: 'enough', later: 0 });
    expect(result.part).toBeGreaterThan(0);
    expect(result.part).toBeLessThan(1);
  });

  test('a timeout ends an endless call, and the call behind it then runs', async () => {
    const result = await resultOf(async ({ endless, outcome, sum }) => {
      const calls = [outcome(endless({ signal: AbortSignal.timeout(100) })), sum(Int8Array.of(7))];
      const [{ name }, total] = await Promise.all(calls);
      return [name, Number(total)];
    }, options);
    expect(result).toEqual(['TimeoutError', 7]);
  });

  test('an endless call holds up its own queue, and no other', async () => {
    const events = await resultOf(async ({ Queue, endless, sleep, sum }) => {
      const [queue, other, controller] = [new Queue(), new Queue(), new AbortController()];
      const events = [];
      const note = (name) => (value) => events.push(`${name} ${value}`);
      const held = [
        endless({ queue, signal: controller.signal }).catch(note('endless')),
        sum(Uint8Array.of(1), { queue }).then(note('behind it')),
      ];
      await sleep(50);
      await sum(Uint8Array.of(2), { queue: other }).then(note('small'));
      await sum(new Uint8Array(2 ** 24).fill(1, -3), { queue: other }).then(note('large'));
      controller.abort('stopped');
      await Promise.all(held);
      return events;
    }, options);
    expect(events).toEqual(['small 2', 'large 3', 'endless stopped', 'behind it 1']);
  });
});
