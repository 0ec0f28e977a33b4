'use strict';

const vm = require('node:vm');
const fc = require('fast-check');
const safe = require('safe-sycl');

const { add, cast, checkBounds, cumsum, dot, min, sum, DeviceArray, Int128Array, Queue } = safe;
const queue = new Queue('cpu');
afterAll(() => queue.dispose());

const i32 = Int32Array.of(1, 2, 3);
const u8 = Uint8Array.of(1, 2, 3);
const f32 = Float32Array.of(1, 2, 3);
const u64 = BigUint64Array.of(1n, 2n, 3n);
const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

function refuses(name, code, rows) {
  test.each(rows)('%s', async (message, call) => {
    const wanted = { name, code, message: expect.stringContaining(message) };
    await expect(call()).rejects.toMatchObject(wanted);
  });
}

describe('a TypeError', () => {
  refuses('TypeError', 'ERR_INVALID_ARG_TYPE', [
    ['add: types differ (left i32, right u8)', () => add(i32, u8)],
    ['mulDiv: types differ (b i32, c u8)', () => safe.mulDiv(1, i32, u8)],
    ['dot: types differ (left i32, right f32)', () => dot(i32, f32)],
    ['add: left must be a typed array, a DeviceArray, a number or', () => add([1, 2, 3], i32)],
    ["(got '1')", () => add(i32, '1')],
    ['(got undefined)', () => add(i32)],
    ['(got null)', () => add(null, i32)],
    ['(got true)', () => add(i32, true)],
    ['(got a Promise)', () => add(Promise.resolve(i32), 1)],
    ['(got a DataView)', () => add(new DataView(i32.buffer), 1)],
    ['(got an ArrayBuffer)', () => sum(i32.buffer)],
    ['left is a Uint8ClampedArray, which is not', () => add(new Uint8ClampedArray(3), 1)],
    ['view it with new Uint8Array(a.buffer, ', () => sum(new Uint8ClampedArray(3))],
    ['add: an operand must be an array', () => add(1, 2)],
    ['rotl: left must be an array', () => safe.rotl(1, i32)],
    ['sum: the operand must be a typed array or a DeviceArray (got 1)', () => sum(1)],
    ['dot: right must be a typed array or a DeviceArray', () => dot(i32, 2)],
    ['neg: u8 is not supported (it takes i8, ', () => safe.neg(u8)],
    ['shl: i32 is not supported', () => safe.shl(i32, 1)],
    ['sqrt: i32 is not supported (it takes f32, f64)', () => safe.sqrt(i32)],
    ['saturating.add: f32 is not supported', () => safe.saturating.add(f32, 1)],
    ['widening.mul: i128 is not supported', () => safe.widening.mul(new Int128Array(1), 1)],
    ['removeTrailingZeros: i32 is not supported', () => safe.removeTrailingZeros(i32)],
    ['rotl: right must hold i32 (got u8)', () => safe.rotl(u8, u8)],
    ["cast: the type must be one of 'u8', ", () => cast(i32, 'int32')],
    ["(got 'constructor')", () => cast(i32, 'constructor')],

    ['add: the options must be an object (got null)', () => add(i32, 1, null)],
    ['min: the options must be an object (got an Int32Array)', () => min(i32, i32)],
    ['(got a DeviceArray)', () => min(queue.alloc('i32', 3), queue.alloc('i32', 3))],
    ['sum: the options must be a plain object (got a Queue)', () => sum(i32, queue)],
    ['abs: the options must be a plain object', () => safe.abs(i32, Promise.resolve({}))],
    ["add: unknown option 'bound' (it takes ", () => add(i32, 1, { bound: [0, 1] })],
    ["add: unknown option 'rounding'", () => add(i32, 1, { rounding: 'floor' })],
    ["wrapping.add: unknown option 'bounds'", () => safe.wrapping.add(i32, 1, { bounds: [0, 1] })],
    ["isnan: unknown option 'bounds'", () => safe.isnan(f32, { bounds: [0, 1] })],
    ["sum: unknown option 'out'", () => sum(i32, { out: i32 })],
    ['add: queue must be a Queue', () => add(i32, 1, { queue: 'cpu' })],
    ['add: signal must be an AbortSignal (got null)', () => add(i32, 1, { signal: null })],
    ['(got an AbortController)', () => sum(i32, { signal: new AbortController() })],
    ['upload: signal must be an AbortSignal', () => queue.upload(i32, { signal: true })],
    ['lt: types differ (left i32, right f32)', () => safe.lt(i32, f32)],
    ['add: out must hold i32 (got u8)', () => add(i32, 1, { out: u8 })],
    ['popcount: out must hold i32 (got u8)', () => safe.popcount(u8, { out: u8 })],
    ['cumsum: out must be a typed array', () => cumsum(i32, { out: [] })],
    ['add: validity must hold u8 (got i32)', () => add(i32, 1, { validity: i32 })],
    ['add: bounds must be [min, max] (got an Array of 1)', () => add(i32, 1, { bounds: [0] })],
    ['add: bounds: max must be a number or a bigint', () => add(i32, 1, { bounds: [0, '9'] })],
    ['checkBounds: bounds must be [min, max] (got undefined)', () => checkBounds(i32)],
    ['mulDiv: rounding must be one of', () => safe.mulDiv(i32, 1, 1, { rounding: 'up' })],
    ['cast: rounding must be one of', () => cast(i32, 'i32', { rounding: 'up' })],
    ['cast: to f64 there is only half_to_even', () => cast(i32, 'f64', { rounding: 'floor' })],
    ["sum: type must be one of 'u8', ", () => sum(i32, { type: 'f64' })],
    ["sum: type must be one of 'f32', 'f64'", () => sum(f32, { type: 'i64' })],
  ]);
});

describe('a RangeError', () => {
  refuses('RangeError', 'ERR_OUT_OF_RANGE', [
    ['add: lengths differ (left 3, right 2)', () => add(i32, i32.subarray(1))],
    ['add: lengths differ (right 3, out 4)', () => add(1, i32, { out: new Int32Array(4) })],
    ['dot: lengths differ (left 3, right 0)', () => dot(i32, new Int32Array(0))],
    [
      'validity needs 4 bytes for 25 elements (got 3)',
      () => sum(new Int8Array(25), { validity: u8 }),
    ],
    ['add: right must be from 0 to 255 for u8 (got 256)', () => add(u8, 256)],
    ['add: left must be from 0 to 255 for u8 (got -1)', () => add(-1n, u8)],
    ['add: right must be a whole number for i32 (got 0.5)', () => add(i32, 0.5)],
    ['whole number for i32 (got NaN)', () => add(i32, NaN)],
    ['whole number for u64 (got Infinity)', () => add(u64, Infinity)],
    ['add: right is beyond 2^53', () => add(u64, 2 ** 53)],
    ['add: right does not fit f32 (got 1e+39)', () => add(f32, 1e39)],
    ['add: right does not fit f32 (got 16777217)', () => add(f32, 2n ** 24n + 1n)],
    ['rotl: right must be from -2147483648', () => safe.rotl(u64, 2n ** 31n)],
    [
      'add: bounds must be in order and not NaN (got 9 to 0)',
      () => add(i32, 1, { bounds: [9, 0] }),
    ],
    ['in order and not NaN (got NaN to 1)', () => checkBounds(f32, [NaN, 1])],
    ['checkBounds: bounds: max must be from 0 to 255', () => checkBounds(u8, [0, 300])],
  ]);
});

test('a refused call writes nothing', async () => {
  const out = Int32Array.of(7, 7, 7);
  await expect(add(i32, 1, { queue, out, validity: new Uint8Array(0) })).rejects.toThrow(
    RangeError,
  );
  await queue.wait();
  expect([...out]).toEqual([7, 7, 7]);
});

test('an option that is undefined, or a null validity, counts as absent', async () => {
  const options = { queue, out: undefined, bounds: undefined, validity: null };
  expect([...(await add(i32, 1, options))]).toEqual([2, 3, 4]);
});

describe('buffers', () => {
  test.each([Int32Array, Int128Array])(
    'a detached %p is not taken for an empty one',
    async (Type) => {
      const [gone, live] = [new Type(3), new Type(3)];
      detach(gone);
      const calls = [
        () => sum(gone),
        () => add(live, gone),
        () => add(live, 1, { out: gone }),
        () => queue.upload(gone),
      ];
      for (const call of calls) await expect(call()).rejects.toThrow(/has lost its memory/);
    },
  );

  test('an array detached by a getter among the arguments is refused', async () => {
    const a = new Int32Array(1024);
    const bounds = Object.defineProperty([0, 9], 1, { get: () => (detach(a), 9) });
    await expect(add(a, 1, { queue, bounds })).rejects.toThrow(/buffer was detached/);
  });

  test('a resizable buffer is read as it was at the call, and never written', async () => {
    const a = new Int32Array(new ArrayBuffer(12, { maxByteLength: 64 })).fill(5);
    await expect(add(i32, 1, { queue, out: a })).rejects.toThrow(/its buffer is resizable/);
    const pending = add(a, 1, { queue });
    a.buffer.resize(0);
    expect([...(await pending)]).toEqual([6, 6, 6]);
  });

  test.each([
    ['a Buffer', () => Buffer.from([1, 2, 3])],
    ['shared memory', () => Object.assign(new Int32Array(new SharedArrayBuffer(12)), [1, 2, 3])],
    ['an array of another realm', () => vm.runInNewContext('Int32Array.of(1, 2, 3)')],
    ['a subclass', () => class extends Int32Array {}.of(1, 2, 3)],
  ])('%s is an operand', async (_, make) => {
    expect([...(await add(make(), 1, { queue }))]).toEqual([2, 3, 4]);
  });
});

describe('look-alikes', () => {
  test.each([
    ['a typed array', Object.create(Int32Array.prototype)],
    ['a 128-bit array', Object.create(Int128Array.prototype)],
    ['a DeviceArray', Object.create(DeviceArray.prototype)],
    ['the tag', { [Symbol.toStringTag]: 'Int32Array', length: 3, buffer: i32.buffer }],
    ['a proxy', new Proxy(i32, {})],
  ])('an object with only the look of %s is refused', async (_, forged) => {
    await expect(add(forged, 1)).rejects.toThrow(/add: left must be a typed array/);
  });

  test('properties cannot change the length or the type of a real array', async () => {
    const lies = { length: { value: 1e6 }, [Symbol.toStringTag]: { value: 'Float64Array' } };
    const result = await add(Object.defineProperties(i32.slice(), lies), 1, { queue });
    expect(result).toEqual(Int32Array.of(2, 3, 4));
  });
});

describe('properties', () => {
  const settings = { seed: 20_240_229, numRuns: 300 };

  test('a scalar is used exactly or refused', async () => {
    const scalars = fc.oneof(fc.double(), fc.integer({ min: -40000, max: 40000 }), fc.bigInt());
    const property = fc.asyncProperty(scalars, async (scalar) => {
      const call = add(new Int16Array(1), scalar, { queue });
      if (scalar >= -32768 && scalar <= 32767 && Number.isInteger(Number(scalar))) {
        expect((await call)[0]).toBe(Number(scalar) + 0);
      } else {
        await expect(call).rejects.toMatchObject({ code: 'ERR_OUT_OF_RANGE' });
      }
    });
    await fc.assert(property, settings);
  });

  test('anything at all, in any place, is accepted or gets an error that names the call', async () => {
    const places = [
      (x) => add(x, i32, { queue }),
      (x) => add(i32, 1, x),
      ...['out', 'validity', 'bounds', 'queue', 'signal'].map(
        (key) => (x) => add(i32, 1, { queue, [key]: x }),
      ),
    ];
    const anything = fc.anything({
      withBigInt: true,
      withBoxedValues: true,
      withNullPrototype: true,
    });
    const property = fc.asyncProperty(fc.constantFrom(...places), anything, async (place, x) => {
      const outcome = await place(x).catch((error) => error);
      if (outcome instanceof Int32Array || outcome instanceof safe.DeviceError) return;
      expect(outcome).toMatchObject({
        code: expect.stringMatching(/^ERR_(INVALID_ARG_TYPE|OUT_OF_RANGE)$/),
        message: expect.stringMatching(/^add: /),
      });
    });
    await fc.assert(property, settings);
  });
});
