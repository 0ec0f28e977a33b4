'use strict';

// A GPU's pool of memory and its transfers, on the mock driver. Its card has 1 GiB, and its log gives
// sizes in MiB. A kernel there does nothing, so large results cost no time.

const { useMockDriver } = require('./mock-driver');

const { onMock } = useMockDriver('mock-memory');

function memoryCalls(scenario, input) {
  const { result, calls } = onMock(scenario, input, { MOCK_CUDA_SHOW: '1' });
  const end = calls.indexOf('cuEnd');
  return { result, calls: calls.slice(0, end).filter((call) => call.startsWith('cuMem')) };
}

test('a new result is allocated off the main thread, and the next ones reuse its memory', () => {
  const { calls } = memoryCalls(async ({ Queue, add }) => {
    const queue = new Queue();
    const a = queue.alloc('u8', 200 * 2 ** 20);
    for (let i = 0; i < 3; i++) (await add(a, 1)).dispose();
    queue.alloc('u8', 180 * 2 ** 20);
    require('node:fs').writeSync(1, 'cuEnd\n');
  });
  expect(calls).toEqual(['cuMemAllocOnMainThread 200', 'cuMemAlloc 200']);
});

test("when the card is short, any queue's pool gives way", () => {
  const { calls } = memoryCalls(async ({ Queue }) => {
    const [first, second] = [new Queue(), new Queue()];
    const spare = first.alloc('u8', 400 * 2 ** 20);
    await first.wait();
    spare.dispose();
    second.alloc('u8', 700 * 2 ** 20);
    require('node:fs').writeSync(1, 'cuEnd\n');
  });
  expect(calls.slice(1)).toEqual(['cuMemFree 400', 'cuMemAllocOnMainThread 700']);
});

test('a result with no room rejects, and the queue goes on', () => {
  const { result } = onMock(async ({ Queue, cast }) => {
    const queue = new Queue();
    const a = queue.alloc('u8', 120 * 2 ** 20);
    const { code, message } = await cast(a, 'u64').catch((error) => error);
    return [code, message, (await cast(a, 'u16')).length];
  });
  const message = expect.stringMatching(/^cast: out of device memory/);
  expect(result).toEqual(['ERR_OUT_OF_MEMORY', message, 120 * 2 ** 20]);
});

test.each([
  ['is idle', false, 5000],
  ['is disposed of', true, 1500],
])('a queue that %s gives its pool back', (_, disposes, wait) => {
  const scenario = async ({ Queue }, { disposes, wait }) => {
    const queue = new Queue();
    queue.alloc('u8', 8 * 2 ** 20).dispose();
    await queue.wait();
    if (disposes) queue.dispose();
    await require('node:timers/promises').setTimeout(wait);
    require('node:fs').writeSync(1, 'cuEnd\n');
    return queue.device.id;
  };
  const { calls } = memoryCalls(scenario, { disposes, wait });
  expect(calls).toEqual(['cuMemAllocOnMainThread 8', 'cuMemFree 8']);
});

test("an array's memory joins the pool when the last of its views has gone", () => {
  const { calls } = memoryCalls(async ({ Queue }) => {
    const queue = new Queue();
    const make = () => queue.alloc('u8', 8 * 2 ** 20);
    const whole = make();
    const views = [whole.subarray(1), whole.subarray()];
    whole.dispose();
    await queue.wait();
    const second = make();
    views.forEach((view) => view.dispose());
    const third = make();
    require('node:fs').writeSync(1, 'cuEnd\n');
    return [second.length, third.length];
  });
  expect(calls).toEqual(Array(2).fill('cuMemAllocOnMainThread 8'));
});

test('large transfers, which are shared among threads, move the right bytes of a view', () => {
  const { result } = onMock(async ({ Queue }) => {
    const bytes = require('node:crypto').randomBytes(9 * 2 ** 20 + 5);
    const array = await new Queue().upload(bytes);
    const out = Buffer.alloc(bytes.length, 7);
    await array.subarray(3, -1).download({ out: out.subarray(1, -3) });
    return [out.subarray(1, -3).equals(bytes.subarray(3, -1)), out[0], out.at(-3)];
  });
  expect(result).toEqual([true, 7, 7]);
});

test('running out of host memory between two downloads is an error, and harms nothing', () => {
  const scenario = async ({ Queue, from }) => {
    const [a, key] = [new BigInt64Array(100_000), new BigInt64Array(100_000)];
    const table = await from({ a, key }).upload(new Queue());
    const running = table.select((r) => ({ total: r.a.cumsum({ by: r.key }) }));
    return running.catch(({ code }) => code);
  };
  const { result } = onMock(scenario, undefined, { SAFE_SYCL_MEMORY: '2000000' });
  expect(result).toBe('ERR_OUT_OF_MEMORY');
});
