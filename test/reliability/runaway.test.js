'use strict';

// A kernel that its data has made endless.

const { FULL } = require('../tier');
const { onEachCpu, useKernels } = require('./support');

useKernels();

onEachCpu(({ endingOf, resultOf }) => {
  test.each(FULL ? [1, 4096] : [4096])(
    'with %i work-items it can be aborted, with its error as the cause, and the process then ends',
    async (range) => {
      const result = await resultOf(
        async ({ Queue, countTo, sleep }, range) => {
          const args = { limits: new Uint32Array(range).fill(300), counts: new Uint8Array(range) };
          const controller = new AbortController();
          const launch = new Queue().launch(countTo, args, { range, signal: controller.signal });
          while (!args.counts.some(Boolean)) await sleep(2);
          controller.abort();
          const { name, cause } = await launch.catch((error) => error);
          return [name, cause.name, cause.file, cause.expression];
        },
        { data: range },
      );
      expect(result).toEqual([
        'AbortError',
        'OverflowError',
        'kernels.cpp',
        expect.stringMatching(/u8 increment/),
      ]);
    },
  );

  test('a kernel that fails and ends after it was aborted gives its error as the cause too', async () => {
    const result = await resultOf(async ({ Queue, Gate, held, works }) => {
      const [queue, gate, controller] = [new Queue(), new Gate(), new AbortController()];
      const args = { gate: gate.flags, from: Uint32Array.of(2 ** 32 - 1), to: new Uint32Array(1) };
      const launch = queue.launch(held, args, { signal: controller.signal });
      await gate.entered();
      controller.abort(new DOMException('too slow', 'TimeoutError'));
      gate.open();
      const { name, cause } = await launch.catch((error) => error);
      return [name, cause.kind, await works(queue)];
    });
    expect(result).toEqual(['TimeoutError', 'overflow', true]);
  });

  test('a queue whose abandoned kernel ends after all is as good as new', async () => {
    const result = await resultOf(async ({ Queue, countTo, sleep, works }) => {
      const [queue, controller] = [new Queue(), new AbortController()];
      const limits = new Uint32Array(new SharedArrayBuffer(4)).fill(300);
      const counts = new Uint8Array(1);
      const launch = queue.launch(
        countTo,
        { limits, counts },
        { range: 1, signal: controller.signal },
      );
      while (counts[0] === 0) await sleep(2);
      controller.abort();
      const { cause } = await launch.catch((error) => error);
      Atomics.store(limits, 0, 0);
      return [cause.kind, await works(queue)];
    });
    expect(result).toEqual(['overflow', true]);
  });

  test('a kernel that never ends and has not failed does not keep process.exit waiting either', async () => {
    const ending = await endingOf(async ({ Queue, Gate }) => {
      const gate = new Gate();
      void gate.hold(new Queue());
      await gate.entered();
      process.exit(7);
    });
    expect(ending).toEqual({ status: 7, stderr: '' });
  });

  test.each(['this thread', 'a worker that was terminated', ...(FULL ? ['a worker'] : [])])(
    'on %s it does not keep process.exit waiting for ever',
    async (where) => {
      const ending = await endingOf(
        async (tools, where) => {
          const counts = new Uint8Array(new SharedArrayBuffer(1));
          const work = ({ Queue, countTo }, counts) =>
            void new Queue().launch(countTo, { limits: Uint32Array.of(300), counts }, { range: 1 });
          const worker =
            where === 'this thread' ? work(tools, counts) : tools.inWorker(work, counts);
          while (Atomics.load(counts, 0) === 0) await tools.sleep(2);
          if (where.includes('terminated')) await worker.terminate();
          process.on('exit', () => console.error('heard'));
          process.exit(7);
        },
        { data: where },
      );
      expect(ending).toEqual({ status: 7, stderr: 'heard\n' });
    },
  );
});
