'use strict';

const { inspect } = require('node:util');
const { add, defaultQueue, DeviceArray, devices, mul, Queue, sum } = require('safe-sycl');
const { ARRAYS, bytesOf } = require('../conformance/arrays');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');

const cpu = devices().find(({ type }) => type === 'cpu');
const CPUS = ['host:0', syclCpu()];

const DISPOSED = { name: 'LogicError', code: 'ERR_DISPOSED' };

function deviceOf(selector) {
  const own = new Queue(selector);
  own.dispose();
  return own.device;
}

describe('devices', () => {
  test('include the host and then the SYCL CPU, after any GPU, and each has an id of its own', () => {
    const all = devices();
    expect(all.filter(({ type }) => type === 'cpu')).toMatchObject([
      { id: 'host:0', backend: 'host', supportsF64: true, sharesHostMemory: true },
      { name: expect.stringMatching(/\S/), backend: 'opencl' },
    ]);
    expect(all.map(({ type }) => type).join(' ')).toMatch(/^(gpu )*cpu( cpu)*$/);
    expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
  });

  test('cannot be changed by a caller', () => {
    devices().length = 0;
    expect(devices()).toContain(cpu);
    expect(Object.isFrozen(cpu)).toBe(true);
  });

  test('are selected by type, by id or as themselves', () => {
    for (const selector of ['cpu', cpu.id, cpu, { ...cpu }]) expect(deviceOf(selector)).toBe(cpu);
  });

  test('are listed by the error for a selector that matches none', () => {
    const message = expect.stringMatching(`No device matches 'tpu'[^]*${cpu.id}`);
    expect(() => new Queue('tpu')).toThrow(
      expect.objectContaining({ code: 'ERR_NO_DEVICE', message }),
    );
  });

  test.each([0, null, {}, true])('are not selected by %p', (selector) => {
    expect(() => new Queue(selector)).toThrow(/^Queue: the selector must be/);
  });
});

describe('SAFE_SYCL_DEVICE', () => {
  const choices = ({ Queue, defaultQueue }) =>
    [() => new Queue(), defaultQueue, () => new Queue('cpu')].map((make) => {
      try {
        return make().device.id;
      } catch (error) {
        return error.message.split('\n')[0];
      }
    });

  test.each(CPUS)('chooses %s when no selector does', (id) => {
    expect(inChild(choices, { env: { SAFE_SYCL_DEVICE: id } }).value).toEqual([id, id, cpu.id]);
  });

  test('is blamed when it matches nothing, and yields to a selector', () => {
    const message = "No device matches 'tpu' (from SAFE_SYCL_DEVICE).";
    expect(inChild(choices, { env: { SAFE_SYCL_DEVICE: 'tpu' } }).value).toEqual([
      message,
      message,
      cpu.id,
    ]);
  });

  test('leaves the best device when it is empty', () => {
    const [{ id }] = devices();
    expect(inChild(choices, { env: { SAFE_SYCL_DEVICE: '' } }).value).toEqual([id, id, cpu.id]);
  });
});

describe('the default queue', () => {
  test('is shared, and replaced once disposed of', async () => {
    const first = defaultQueue();
    expect(defaultQueue()).toBe(first);
    first.dispose();
    expect(await sum(Int32Array.of(1, 2))).toBe(3n);
    expect(defaultQueue()).not.toBe(first);
  });

  test('keeps the order of calls that name it and calls that name none', async () => {
    const queue = defaultQueue();
    const a = new Int32Array(2 ** 21);
    const calls = [add(a, 1, { out: a }), mul(a, 3, { queue, out: a }), add(a, 1, { out: a })];
    const last = sum(a.subarray(-1));
    await queue.wait();
    expect([a[0], await last]).toEqual([4, 4n]);
    await Promise.all(calls);
  });
});

describe.each(CPUS)('a queue on %s', (id) => {
  const queue = new Queue(id);
  afterAll(() => queue.dispose());

  test('makes a small call wait for a large one before it', async () => {
    const a = new Int32Array(2 ** 23);
    const [, last] = await Promise.all([
      add(a, 1, { queue, out: a }),
      sum(a.subarray(-2), { queue }),
    ]);
    expect(last).toBe(2n);
  });

  test('runs calls in the order they were made, and waits for them', async () => {
    const a = new Int32Array(1000);
    const calls = Array.from({ length: 20 }, () => add(a, 1, { queue, out: a }));
    await queue.wait();
    expect(a).toEqual(new Int32Array(1000).fill(20));
    await Promise.all(calls);
  });

  test('finishes its work when disposed of, and then refuses more', async () => {
    const own = new Queue(id);
    const array = own.alloc('i32', 2);
    const pending = array.download();
    own[Symbol.dispose]();
    own.dispose();
    expect(await pending).toEqual(new Int32Array(2));
    await expect(add(new Int32Array(1), 1, { queue: own })).rejects.toMatchObject(DISPOSED);
    await expect(array.download()).rejects.toMatchObject(DISPOSED);
    expect(() => own.alloc('u8', 1)).toThrow(expect.objectContaining(DISPOSED));
  });
});

describe.each(CPUS)('a DeviceArray on %s', (id) => {
  const queue = new Queue(id);
  afterAll(() => queue.dispose());

  test.each(Object.keys(ARRAYS))('of %s holds a copy of what was uploaded', async (type) => {
    const host = new ARRAYS[type](35).subarray(2);
    bytesOf(host).fill('any bytes');
    const wanted = Buffer.from(bytesOf(host));
    const array = await queue.upload(host);
    bytesOf(host).fill(0);
    expect([array.type, array.length]).toEqual([type, 33]);
    const copy = await array.download();
    expect(copy).toBeInstanceOf(ARRAYS[type]);
    expect(bytesOf(copy)).toEqual(wanted);
  });

  test('starts as zeros, even in memory that was used before', async () => {
    for (const length of [0, 1, 4099]) {
      (await queue.upload(new Uint8Array(length).fill(255))).dispose();
      expect(await queue.alloc('u8', length).download()).toEqual(new Uint8Array(length));
    }
  });

  test('comes only from a queue, with a real type and length', async () => {
    expect(() => new DeviceArray()).toThrow(/comes from queue.upload or queue.alloc/);
    expect(() => queue.alloc('int', 1)).toThrow(/^alloc: the type must be one of/);
    for (const length of [-1, 0.5, NaN, 1n, undefined]) {
      expect(() => queue.alloc('u8', length)).toThrow(/^alloc: the length must be/);
    }
    for (const source of [[1], queue.alloc('u8', 1)]) {
      await expect(queue.upload(source)).rejects.toThrow(
        /^upload: the array must be a typed array/,
      );
    }
  });

  test('that is too large for the device is an error', () => {
    const wanted = expect.objectContaining({ name: 'RuntimeError', code: 'ERR_OUT_OF_MEMORY' });
    expect(() => queue.alloc('u128', Number.MAX_SAFE_INTEGER)).toThrow(wanted);
  });

  test('outlives its disposal for the work already submitted, and no longer', async () => {
    const array = await queue.upload(Int32Array.of(1, 2));
    expect(inspect(array)).toBe(`DeviceArray<i32>(2) on ${id}`);
    const pending = sum(array);
    array[Symbol.dispose]();
    array.dispose();
    expect(await pending).toBe(3n);
    expect(inspect(array)).toBe('DeviceArray<i32>(2) disposed');
    await expect(sum(array)).rejects.toMatchObject(DISPOSED);
    await expect(array.download()).rejects.toMatchObject(DISPOSED);
  });

  test('cannot be used on another queue', async () => {
    const other = new Queue(id);
    const [mine, theirs] = [queue.alloc('u8', 1), other.alloc('u8', 1)];
    for (const args of [
      [theirs],
      [1, { queue: other }],
      [1, { out: theirs }],
      [1, { validity: theirs }],
    ]) {
      await expect(add(mine, ...args)).rejects.toMatchObject({ code: 'ERR_WRONG_QUEUE' });
    }
    other.dispose();
  });
});
