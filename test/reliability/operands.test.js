'use strict';

// Unusual arrays and look-alikes either work or get a clear error.

const vm = require('node:vm');
const {
  add,
  cumsum,
  DeviceArray,
  DeviceErrorContext,
  Int128Array,
  Queue,
  sum,
} = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');
const { resultOf, useKernels } = require('./support');

useKernels();

let queue;
beforeAll(() => (queue = new Queue('cpu')));
afterAll(() => queue.dispose());

const refusal = (name, text) => ({ name, message: expect.stringContaining(text) });

test('a shared buffer works as an operand and as out', async () => {
  const shared = new Int32Array(new SharedArrayBuffer(12)).fill(2);
  await add(shared, shared, { queue, out: shared });
  expect([...shared]).toEqual([4, 4, 4]);
});

test("another realm's array works", async () => {
  const foreign = vm.runInNewContext('Int32Array.of(1, 2)');
  expect([...(await add(foreign, 1, { queue, out: foreign }))]).toEqual([2, 3]);
});

test.each([
  ['on the host', {}],
  ['on the host, through copies', { SAFE_SYCL_COPY_BUFFERS: '1' }],
  ['on the SYCL CPU', { SAFE_SYCL_DEVICE: syclCpu() }],
  ['as on a GPU', { SAFE_SYCL_DEVICE: syclCpu(), SAFE_SYCL_COPY_HOST_ARRAYS: '1' }],
])('an out that overlaps an operand sees the values from before, %s', async (_, env) => {
  const right = await resultOf(
    async ({ add, cumsum }) => {
      const length = 200_000;
      const right = [];
      for (const [from, to] of [
        [0, 1],
        [1, 0],
        [0, 0],
        [0, 70_000],
      ]) {
        for (const operation of [(a, options) => add(a, a, options), cumsum]) {
          const buffer = new SharedArrayBuffer(8 * length);
          const a = new Int32Array(buffer, 4 * from, length);
          a.forEach((_, i) => (a[i] = i % 1000));
          const expected = await operation(a.slice());
          // A second object for the same memory, which JavaScript cannot tell from another buffer.
          const out = new Int32Array(structuredClone(buffer), 4 * to, length);
          await operation(a, { out });
          right.push(out.every((value, i) => value === expected[i]));
        }
      }
      return right;
    },
    { env },
  );
  expect(right).toEqual(Array(8).fill(true));
});

test('out may hold its own validity, in host memory and in that of a device', async () => {
  const other = new Queue(syclCpu());
  const ones = () => new Uint8Array(4096).fill(255);
  const run = (queue, out) =>
    cumsum(new Uint8Array(4096).fill(1, -1), { queue, out, validity: out });
  for (const each of [queue, other]) {
    expect((await run(each, ones())).at(-1)).toBe(1);
    expect((await (await run(each, await each.upload(ones()))).download()).at(-1)).toBe(1);
  }
  other.dispose();
});

test('two outputs of a kernel cannot overlap in part', async () => {
  const error = await resultOf(({ Queue, held, outcome }) => {
    const gate = Int32Array.of(1, 1, 1);
    const to = new Uint32Array(gate.buffer, 4);
    return outcome(new Queue().launch(held, { gate, from: new Uint32Array(2), to }));
  });
  expect(error).toMatchObject(refusal('TypeError', 'overlap in part'));
});

test('a 128-bit array works at an odd address', async () => {
  const wide = new Int128Array(new ArrayBuffer(33), 1);
  wide.set([1n << 100n, -1n]);
  expect([...(await add(wide, 1n, { queue, out: wide }))]).toEqual([(1n << 100n) + 1n, 0n]);
});

test('a resizable buffer cannot be written', async () => {
  const out = new Uint8Array(new ArrayBuffer(1, { maxByteLength: 2 }));
  await expect(add(Uint8Array.of(1), 1, { queue, out })).rejects.toMatchObject(
    refusal('TypeError', 'its buffer is resizable'),
  );
});

test('an array that has lost its memory is not taken for an empty one', async () => {
  const [moved, wide] = [Int32Array.of(1), Int128Array.of(1n)];
  for (const { buffer } of [moved, wide]) structuredClone(buffer, { transfer: [buffer] });
  const shrunk = new Int32Array(new ArrayBuffer(8, { maxByteLength: 8 }), 0, 2);
  shrunk.buffer.resize(4);
  for (const array of [moved, wide, shrunk]) {
    await expect(sum(array, { queue })).rejects.toMatchObject(
      refusal('TypeError', 'has lost its memory'),
    );
  }
});

test('a getter that takes an operand away during the call gets an error', async () => {
  const [host, device] = [new Int32Array(4), queue.alloc('i32', 4)];
  const boundsThat = (act) => Object.defineProperty([0, 9], 0, { get: () => (act(), 0) });
  const transfer = () => structuredClone(host, { transfer: [host.buffer] });
  await expect(add(host, 1, { queue, bounds: boundsThat(transfer) })).rejects.toMatchObject(
    refusal('TypeError', 'detached'),
  );
  await expect(
    add(device, 1, { bounds: boundsThat(() => device.dispose()) }),
  ).rejects.toMatchObject(refusal('TypeError', 'disposed'));
});

test('an array that lies about itself is read as it really is', async () => {
  const liar = Object.defineProperties(Uint8Array.of(1, 2), {
    length: { value: 2 ** 30 },
    byteLength: { value: 2 ** 30 },
    [Symbol.toStringTag]: { value: 'Float64Array' },
  });
  expect(await sum(liar, { queue })).toBe(3n);
});

test("another queue's array, and a disposed one, are refused", async () => {
  const other = new Queue('cpu');
  const [mine, theirs] = [queue.alloc('u8', 1), other.alloc('u8', 1)];
  for (const call of [add(mine, theirs), add(mine, 1, { out: theirs }), sum(theirs, { queue })]) {
    await expect(call).rejects.toMatchObject({ code: 'ERR_WRONG_QUEUE' });
  }
  other.dispose();
  mine.dispose();
  for (const call of [() => sum(mine), () => sum(theirs), () => theirs.download()]) {
    await expect(call()).rejects.toMatchObject({ code: 'ERR_DISPOSED' });
  }
});

test('forged arrays, queues and kernels are refused', async () => {
  const forgeriesOf = (real) => [
    Object.create(real),
    Object.create(Object.getPrototypeOf(real)),
    new Proxy(real, {}),
    { ...real, type: 'u8', length: 1, id: 1 },
  ];
  const refused = { code: 'ERR_INVALID_ARG_TYPE' };
  for (const array of [queue.alloc('u8', 1), Uint8Array.of(1)].flatMap(forgeriesOf)) {
    await expect(sum(array, { queue })).rejects.toMatchObject(refused);
    await expect(DeviceArray.prototype.download.call(array)).rejects.toMatchObject(refused);
  }
  for (const forged of forgeriesOf(queue)) {
    await expect(sum(Uint8Array.of(1), { queue: forged })).rejects.toMatchObject(refused);
    expect(() => new DeviceErrorContext(forged)).toThrow('must be a Queue');
  }
  expect(() => new DeviceArray()).toThrow('comes from queue.upload');
  await expect(queue.launch({ id: 1 }, {})).rejects.toMatchObject(refused);
  await expect(queue.launch({ pack: __dirname, name: 'offset' }, {})).rejects.toMatchObject({
    code: 'ERR_PACK',
  });
});
