'use strict';

const { DeviceErrorContext, Queue } = require('safe-sycl');
const { loadPack } = require('../../scripts/build-packs');
const { BUILD_TIMEOUT } = require('./support');

let queue;
let kernels;
beforeAll(async () => {
  kernels = { ...(await loadPack('launches')), ...(await loadPack('groups')) };
  queue = new Queue('cpu');
}, BUILD_TIMEOUT);
afterAll(() => queue?.dispose());

const cells = new Uint32Array(8);
const GOOD = {
  mark: [{ cells: new Float32Array(4), odd: true, value: 1, offset: 1 }, { range: 4 }],
  task: [{ cells: new Uint8Array(2), step: 1 }, {}],
  range2: [{ cells, extents: Uint32Array.of(2, 4) }, { range: [2, 4] }],
  reverse: [
    { values: cells, copy: 8 },
    { range: 8, localRange: 8 },
  ],
};

function launchWith(name, args, options) {
  const [goodArgs, goodOptions] = GOOD[name];
  return queue.launch(kernels[name], { ...goodArgs, ...args }, { ...goodOptions, ...options });
}

test.each(Object.keys(GOOD))('%s runs with the arguments that the tests below spoil', (name) =>
  expect(launchWith(name)).resolves.toBeUndefined(),
);

test.each([
  ['mark', { odd: undefined }, 'TypeError', "mark: the argument 'odd' is missing"],
  ['mark', { even: true }, 'TypeError', "argument 'even' (it takes cells, odd, value, offset)"],
  ['mark', { odd: 1 }, 'TypeError', 'mark: odd must be a boolean (got 1)'],
  ['mark', { cells }, 'TypeError', 'mark: cells must hold f32 (got u32)'],
  ['mark', { cells: [1, 2] }, 'TypeError', 'a typed array or a DeviceArray of f32'],
  ['mark', { value: '1' }, 'TypeError', "mark: value must be a number or a bigint (got '1')"],
  ['mark', { value: 1e39 }, 'RangeError', 'mark: value does not fit f32'],
  ['mark', { offset: 0.5 }, 'RangeError', 'mark: offset must be a whole number'],
  ['task', { step: 256 }, 'RangeError', 'task: step must be from 0 to 255 for u8 (got 256)'],
  ['task', { step: -1n }, 'RangeError', 'task: step must be from 0 to 255'],
  ['reverse', { copy: cells }, 'TypeError', 'copy, the length of a local array, must be a number'],
  ['reverse', { copy: -1 }, 'RangeError', 'must be a whole number, 0 or more'],
])('%s refuses the argument %p', (kernel, args, name, text) =>
  expect(launchWith(kernel, args)).rejects.toMatchObject({
    name,
    message: expect.stringContaining(text),
  }),
);

test.each([
  ['mark', { range: undefined }, 'TypeError', 'mark: range must be a number (got undefined)'],
  ['mark', { range: -1 }, 'RangeError', 'mark: range must be a whole number'],
  ['mark', { range: NaN }, 'RangeError', 'mark: range must be a whole number'],
  ['mark', { localRange: 2 }, 'TypeError', "unknown option 'localRange'"],
  ['mark', { cacheConfig: 'large' }, 'TypeError', "one of 'large_slm', 'large_data'"],
  ['mark', { cacheConfig: ['large_slm', 'large_data'] }, 'TypeError', 'got an Array of 2'],
  [
    'task',
    { range: 1 },
    'TypeError',
    "unknown option 'range' (it takes cacheConfig, signal, onTiming)",
  ],
  ['task', { onTiming: 1 }, 'TypeError', 'onTiming must be a function'],
  ['task', { signal: 1 }, 'TypeError', 'task: signal must be an AbortSignal'],
  ['range2', { range: 8 }, 'TypeError', 'range2: range must be an Array of 2 numbers'],
  ['reverse', { localRange: undefined }, 'TypeError', 'reverse: localRange must be a number'],
  ['reverse', { localRange: 0 }, 'RangeError', '1 or more'],
  ['reverse', { localRange: 3 }, 'RangeError', 'range 8 is not a multiple of localRange 3'],
])('%s refuses the option %p', (kernel, options, name, text) =>
  expect(launchWith(kernel, {}, options)).rejects.toMatchObject({
    name,
    message: expect.stringContaining(text),
  }),
);

test.each([undefined, null, 'task', {}])('%p is not a kernel', (kernel) =>
  expect(queue.launch(kernel, {})).rejects.toThrow(
    /launch: the kernel must be an export of a pack/,
  ),
);

test('a device array must be live, and of this queue', async () => {
  const other = new Queue('cpu');
  await expect(launchWith('task', { cells: other.alloc('u8', 2) })).rejects.toMatchObject({
    code: 'ERR_WRONG_QUEUE',
  });
  other.dispose();
  const gone = queue.alloc('u8', 2);
  gone.dispose();
  await expect(launchWith('task', { cells: gone })).rejects.toMatchObject({ code: 'ERR_DISPOSED' });
});

test('submit throws for a bad argument at once, and leaves the context clean', async () => {
  const context = new DeviceErrorContext(queue);
  expect(() => queue.submit(kernels.task, { step: 1 })).toThrow("'cells' is missing");
  expect(() => context.setDeviceExceptionMethod('abort')).toThrow("one of 'trapped', 'untrapped'");
  await context.synchronize();
  context.dispose();
});
