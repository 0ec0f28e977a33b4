'use strict';

// What a fault of the driver leaves behind, on the mock driver.

const { useMockDriver } = require('./mock-driver');

const { onMock } = useMockDriver('mock-faults');

test.each(['cuMemsetD8Async', 'cuStreamSynchronize'])(
  "if %s fails in alloc, each use gets that error and none an earlier array's bytes",
  (call) => {
    const scenario = async ({ Queue, add }, { call }) => {
      const queue = new Queue();
      (await queue.upload(new Uint8Array(64).fill(7))).dispose();
      const outcome = (promise) => promise.then(String, ({ code, message }) => code + message);
      process.env.MOCK_CUDA_FAIL = `${call} 999`;
      const array = queue.alloc('u8', 64);
      const [view, early] = [array.subarray(1, 3), outcome(array.download())];
      await queue.wait();
      process.env.MOCK_CUDA_FAIL = '';
      const uses = [early, ...[array.download(), view.download(), add(array, 1)].map(outcome)];
      const errors = await Promise.all(uses);
      [array, view].forEach((each) => each.dispose());
      return { errors, next: [...(await queue.alloc('u8', 2).download())] };
    };
    const error = expect.stringMatching(/^ERR_BACKEND.*alloc had failed: CUDA error 999/);
    expect(onMock(scenario, { call }).result).toEqual({
      errors: Array(4).fill(error),
      next: [0, 0],
    });
  },
);

test.each([
  ['', 1],
  ['cuLaunchKernel 701', 2],
])('after the fault "%s", two queues in turn make %i streams', (fault, streams) => {
  const scenario = async ({ Queue }, { launches, fault }) => {
    const first = new Queue();
    process.env.MOCK_CUDA_FAIL = fault;
    await first.launch(require(launches).nothing, {}).catch(() => {});
    process.env.MOCK_CUDA_FAIL = '';
    // A queue gives its stream back on its own thread, which then ends.
    const threads = () => require('node:fs').readdirSync('/proc/self/task').length;
    const before = threads();
    first.dispose();
    while (threads() >= before) await require('node:timers/promises').setTimeout(5);
    await new Queue().launch(require(launches).nothing, {});
  };
  const { calls } = onMock(scenario, { fault }, { MOCK_CUDA_SHOW: '1' });
  expect(calls.filter((call) => call === 'cuStreamCreate')).toHaveLength(streams);
});

test.each(['cuMemcpyHtoDAsync', 'cuStreamSynchronize'])(
  'if %s fails while an error is taken, that error neither hides nor passes for a later one',
  (call) => {
    const scenario = async ({ Queue }, { launches, call }) => {
      const queue = new Queue();
      const cells = queue.alloc('u8', 1);
      await queue.wait();
      const launch = (kernel, fault = '') => {
        Object.assign(process.env, { MOCK_CUDA_KERNEL: kernel, MOCK_CUDA_FAIL: fault });
        return queue.launch(require(launches).task, { cells, step: 1 }).then(
          () => 'clean',
          ({ index, code }) => (index >= 0 ? index : code),
        );
      };
      const outcomes = [await launch('')];
      for (const next of ['fail 9', '']) {
        outcomes.push(await launch('fail 3', `${call} 999`), await launch(next));
      }
      return outcomes;
    };
    const { result } = onMock(scenario, { call });
    expect(result).toEqual(['clean', 'ERR_BACKEND', 9, 'ERR_BACKEND', 'clean']);
  },
);

test('only an error that CUDA keeps for good says that the process must restart', () => {
  const scenario = async ({ Queue }) => {
    const [queue, told] = [new Queue(), []];
    for (const code of [700, 719, 1, 999]) {
      process.env.MOCK_CUDA_FAIL = `cuStreamSynchronize ${code}`;
      const { message } = await queue.upload(new Uint8Array(1)).catch((error) => error);
      told.push(message.includes('process must restart'));
    }
    return told;
  };
  expect(onMock(scenario).result).toEqual([true, true, false, false]);
});

describe('the probe', () => {
  const PASSED = { width: 32, laneMappingOk: true, failingShape: null };
  const count = (calls, name) => calls.filter((call) => call === name).length;

  test.each([
    ['cuModuleLoadDataEx 218', 'CUDA error 218 while compiling'],
    ['cuLaunchKernel 701', 'CUDA error 701 while launching'],
    ['', 'gave no answer'],
  ])('tells the cause of the fault "%s", tries again, and keeps an answer', (fault, cause) => {
    const scenario = async ({ Queue }, { groups }) => {
      const queue = new Queue();
      const args = [{ values: new Uint32Array(32) }, { range: 32, localRange: 32 }];
      const launch = () => queue.launch(require(groups).neighbours, ...args);
      const { probeError, ...capabilities } = await queue.capabilities();
      const refusal = await launch().catch(({ code, message }) => ({ code, message }));
      const failed = [await queue.probeSubGroups(), capabilities, probeError.message, refusal];

      Object.assign(process.env, { MOCK_CUDA_FAIL: '', MOCK_CUDA_KERNEL: 'probe' });
      const answer = await queue.probeSubGroups();
      process.env.MOCK_CUDA_KERNEL = '';
      await launch();
      return [...failed, answer, await new Queue().capabilities()];
    };
    const { result, calls } = onMock(scenario, {}, { MOCK_CUDA_FAIL: fault });
    const message = expect.stringContaining(cause);
    expect(result).toEqual([
      ...[null, { warpSize: 1, features: [] }, message],
      { code: 'ERR_UNSUPPORTED_FEATURE', message },
      ...[PASSED, { warpSize: 32, features: ['warp_shuffle'] }],
    ]);
    expect([count(calls, 'cuCtxCreate'), count(calls, 'cuCtxDestroy')]).toEqual([4, 4]);
  });

  test('runs on a card in exclusive mode, which refuses a second context', () => {
    const env = { MOCK_CUDA_FAIL: 'cuCtxCreate 46', MOCK_CUDA_KERNEL: 'probe' };
    const { result, calls } = onMock(({ Queue }) => new Queue().probeSubGroups(), {}, env);
    expect(result).toEqual(PASSED);
    expect(count(calls, 'cuCtxDestroy')).toBe(0);
  });
});
