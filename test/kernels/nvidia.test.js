'use strict';

// The NVIDIA back end against a mock driver, which shows its calls and can fail on demand.

const fs = require('node:fs');
const path = require('node:path');
const { useMockDriver } = require('./mock-driver');

const { folder, packs, onMock } = useMockDriver('mock-driver');

test('cacheConfig becomes the cache preference, for its own launch only', () => {
  const { calls } = onMock(async ({ Queue }, { launches, groups }) => {
    const queue = new Queue();
    for (const cacheConfig of [undefined, 'large_slm', 'large_data', undefined]) {
      await queue.launch(require(launches).nothing, {}, { cacheConfig });
    }
    await queue.launch(require(groups).prefers_data, { values: new Uint32Array(1) }, { range: 1 });
  });
  const [none, shared, l1] = [0, 1, 2].map((value) => `cuFuncSetCacheConfig ${value}`);
  const go = expect.stringMatching(/^cuLaunchKernel/);
  expect(calls).toEqual([go, shared, go, l1, go, none, go, l1, go]);
});

test("the last dimension is CUDA's x, and large local memory is asked for", () => {
  const { calls } = onMock(async ({ Queue }, { launches, groups }) => {
    const queue = new Queue();
    const cells = new Uint32Array(1);
    const shape = { range: [2, 12, 30], localRange: [2, 4, 6] };
    await queue.launch(require(launches).groups3, { cells, places: cells }, shape);
    const line = { range: 64, localRange: 64 };
    await queue.launch(require(groups).reverse, { values: cells, copy: 16_000 }, line);
  });
  expect(calls).toEqual([
    'cuLaunchKernel 5 3 1 6 4 2 0',
    'cuFuncSetAttribute 8 64016',
    'cuLaunchKernel 1 1 1 64 1 1 64016',
  ]);
});

test('a thread runs several work-items of a long range, if errors can still name them', () => {
  const { calls } = onMock(async ({ Queue, DeviceErrorContext }, { launches }) => {
    const { range1, calls_apart } = require(launches);
    const queue = new Queue();
    const cells = new Uint32Array(1);
    const run = (range) => queue.launch(range1, { cells, extents: cells }, { range });
    await run(2 ** 16);
    await run(2 ** 30 + 1);
    await queue.launch(calls_apart, { cells: new Uint8Array(1) }, { range: 2 ** 30 });
    new DeviceErrorContext(queue, 'trapped');
    await run(2 ** 30);
  });
  const blocks = calls.map((call) => Number(call.split(' ')[1]));
  expect(blocks).toEqual([2 ** 8, 2 ** 19 + 1, 2 ** 22, 2 ** 22]);
});

test('prepare compiles a kernel and launches nothing', () => {
  const { result, calls } = onMock(async ({ Queue }, { launches }) => {
    const { nothing, identify } = require(launches);
    const queue = new Queue();
    await queue.prepare(nothing);
    process.env.MOCK_CUDA_FAIL = 'cuModuleLoadDataEx 218';
    await queue.launch(nothing, {});
    return queue.prepare(identify).catch(String);
  });
  expect(result).toMatch(/identify: CUDA error 218 while compiling/);
  expect(calls).toHaveLength(1);
});

test("a launch beyond the card's or the kernel's limit is refused with that limit", () => {
  const { result, calls } = onMock(async ({ Queue }, { launches }) => {
    const queue = new Queue();
    const args = { cells: new Uint32Array(1), places: new Uint32Array(1) };
    const refusal = (range, localRange) =>
      queue.launch(require(launches).groups3, args, { range, localRange }).catch(String);
    return [
      await refusal([65, 1, 1], [65, 1, 1]),
      await refusal([1, 65_536, 1], [1, 1, 1]),
      await refusal([1, 1, 1024], [1, 1, 1024]),
    ];
  });
  const refusal = (limit) => expect.stringMatching(new RegExp(`^RangeError: .*limit of ${limit}`));
  expect(result).toEqual([64, 65_535, 512].map(refusal));
  expect(calls).toEqual([]);
});

test.each([
  ['cuModuleLoadDataEx 218', 'ERR_BACKEND', /^task: CUDA error 218 while compiling .*task.ptx/],
  ['cuLaunchKernel 701', 'ERR_BACKEND', /^task: CUDA error 701 while launching.*: a mock fault/],
  ['cuStreamSynchronize 999', 'ERR_BACKEND', /^task: CUDA error 999 while running/],
  ['cuMemAlloc 2', 'ERR_OUT_OF_MEMORY', /^task: .*memory/],
])('%s rejects the affected call, and the queue stays usable', (fault, code, message) => {
  const scenario = async ({ Queue, DeviceErrorContext }, { launches, fault }) => {
    const queue = new Queue();
    const context = new DeviceErrorContext(queue);
    const launch = [require(launches).task, { cells: new Uint8Array(2 ** 16), step: 1 }];
    const facts = ({ name, code, message }) => ({ name, code, message });

    process.env.MOCK_CUDA_FAIL = fault;
    const launched = await queue.launch(...launch).catch(facts);
    queue.submit(...launch);
    const submitted = await context.synchronize().catch(facts);
    process.env.MOCK_CUDA_FAIL = '';

    await queue.launch(...launch);
    const array = await queue.upload(Uint8Array.of(1, 2, 3));
    return { launched, submitted, later: [...(await array.download())] };
  };
  const error = { name: 'RuntimeError', code, message: expect.stringMatching(message) };
  const { result } = onMock(scenario, { fault });
  expect(result).toEqual({ launched: error, submitted: error, later: [1, 2, 3] });
});

test('with a card present, a call on host arrays runs on the host unless a device is named', () => {
  const scenario = async ({ add, defaultQueue, devices, Queue }) => {
    const first = await add(Uint8Array.of(1, 2), 1);
    const driver = require('node:fs').readFileSync('/proc/self/maps', 'utf8').includes('libcuda');
    const best = [devices()[0], new Queue().device, defaultQueue().device].map(({ id }) => id);
    return { sums: [...first, ...(await add(first, 1))], driver, best };
  };
  const { result, calls } = onMock(scenario, {}, { SAFE_SYCL_DEVICE: '' });
  expect(result).toEqual({ sums: [2, 3, 3, 4], driver: false, best: Array(3).fill('cuda:0') });
  expect(calls).toEqual([]);
});

test.each([
  ['SAFE_SYCL_DEVICE', 'cuda:0'],
  ['queue', ''],
  ['array', ''],
])('a built-in call goes to the card that its %s names', (how, named) => {
  const scenario = async ({ add, defaultQueue }, { how }) => {
    const host = new Uint8Array(1000);
    const a = how === 'array' ? await defaultQueue().upload(host) : host;
    await add(a, 1, { queue: how === 'queue' ? defaultQueue() : undefined });
  };
  const { calls } = onMock(scenario, { how }, { SAFE_SYCL_DEVICE: named });
  expect(calls).toEqual([expect.stringMatching(/^cuLaunchKernel/)]);
});

test('a fault of the card rejects a built-in call, and the host still serves its queue', () => {
  const scenario = async ({ add, defaultQueue, sum }) => {
    const a = Uint8Array.of(1, 2);
    const [error, total] = await Promise.all([
      add(a, 1, { queue: defaultQueue() }).catch(({ code, message }) => ({ code, message })),
      sum(a),
    ]);
    return { ...error, total: Number(total) };
  };
  const env = { SAFE_SYCL_DEVICE: '', MOCK_CUDA_FAIL: 'cuLaunchKernel 701' };
  expect(onMock(scenario, {}, env).result).toEqual({
    code: 'ERR_BACKEND',
    message: expect.stringMatching(/^add: CUDA error 701 while launching/),
    total: 3,
  });
});

test('damaged PTX is refused by name before the driver sees it', () => {
  const pack = path.join(folder, 'damaged');
  fs.cpSync(packs.launches, pack, { recursive: true });
  fs.appendFileSync(path.join(pack, 'ptx/nothing.ptx'), '\n');
  const { result, calls } = onMock(
    async ({ Queue }, { pack }) => new Queue().launch(require(pack).nothing, {}).catch(String),
    { pack },
  );
  expect(result).toContain(`${pack} is damaged: ptx/nothing.ptx does not match its checksum`);
  expect(calls).toEqual([]);
});

test("a queue with no selector, as a process's first call, is on the card", () => {
  const { result } = onMock(({ Queue }) => new Queue().device.id, {}, { SAFE_SYCL_DEVICE: '' });
  expect(result).toBe('cuda:0');
});
