'use strict';

const { inspect } = require('node:util');
const { Int128Array, Uint128Array } = require('safe-sycl');

describe.each([
  ['Uint128Array', Uint128Array, 0n, 2n ** 128n - 1n],
  ['Int128Array', Int128Array, -(2n ** 127n), 2n ** 127n - 1n],
])('%s', (name, Wide, min, max) => {
  test('is made from a length, or from any list of whole numbers', () => {
    expect([...new Wide(2)]).toEqual([0n, 0n]);
    expect(new Wide()).toHaveLength(0);
    expect([...new Wide([min, max, 7])]).toEqual([min, max, 7n]);
    expect([...Wide.of(2)]).toEqual([2n]);
    expect([...Wide.from(new Set([max]))]).toEqual([max]);
    expect([...Wide.from(BigUint64Array.of(2n ** 63n))]).toEqual([2n ** 63n]);
    expect([...Wide.from({ length: 2 }, (_, i) => 1n << BigInt(64 * i))]).toEqual([1n, 2n ** 64n]);
    expect(Wide.from([])).toBeInstanceOf(Wide);
  });

  test('refuses what it would have to wrap or round', () => {
    for (const value of [min - 1n, max + 1n, 0.5, 2 ** 53, NaN]) {
      expect(() => Wide.from([0n, value])).toThrow(RangeError);
      expect(() => new Wide(1).fill(value)).toThrow(RangeError);
    }
    expect(() => Wide.of(0n, '1')).toThrow(`${name}: element 1 must be a number or a bigint`);
    for (const length of [-1, 1.5]) expect(() => new Wide(length)).toThrow(RangeError);
    for (const source of ['12', 5n, null, {}]) expect(() => new Wide(source)).toThrow(TypeError);
  });

  test('is a little-endian view of a buffer', () => {
    const words = BigUint64Array.of(9n, 1n, 2n, 3n, 4n, 9n);
    const view = new Wide(words.buffer, 8, 2);
    expect([...view]).toEqual([(2n << 64n) + 1n, (4n << 64n) + 3n]);
    expect([view.byteOffset, view.byteLength, view.length]).toEqual([8, 32, 2]);
    expect([view.BYTES_PER_ELEMENT, Wide.BYTES_PER_ELEMENT]).toEqual([16, 16]);
    expect(view.buffer).toBe(words.buffer);
    view.set([5n], 1);
    expect([...words]).toEqual([9n, 1n, 2n, 5n, 0n, 9n]);
    expect(new Wide(new SharedArrayBuffer(48), 16)).toHaveLength(2);
  });

  test.each([[8], [48], [0, 3], [24, 1], [-16], [0.5], [0, -1]])(
    'refuses a view of 32 bytes from %p',
    (...args) => {
      expect(() => new Wide(new ArrayBuffer(32), ...args)).toThrow(RangeError);
    },
  );

  test('reads positions as a typed array does', () => {
    const values = [1n, 2n, 3n, 4n];
    // V8's typed arrays ignore the end of a fill whose start is undefined, so an Array is the model.
    const plain = () => Object.defineProperty([...values], 'subarray', { value: values.slice });
    const positions = [undefined, 0, 1, 1.9, 4, 9, -1, -4, -9, NaN, Infinity, -Infinity];
    for (const start of positions) {
      expect(Wide.from(values).at(start)).toBe(values.at(start));
      for (const end of positions) {
        const uses = [
          (a) => a.subarray(start, end),
          (a) => a.slice(start, end),
          (a) => a.fill(7n, start, end),
        ];
        for (const use of uses) {
          expect([...use(Wide.from(values))]).toEqual(use(plain()));
        }
      }
    }
  });

  test('shares memory with a subarray, and not with a slice', () => {
    const array = Wide.of(1n, 2n, 3n);
    array.subarray(1).subarray(1).set([max]);
    array.slice().fill(0n);
    expect([...array]).toEqual([1n, 2n, max]);
  });

  test('sets from an overlapping view, and sets nothing if a value is refused', () => {
    const array = Wide.of(1n, 2n, 3n);
    array.set(array.subarray(0, 2), 1);
    expect(() => array.set([9n, max + 1n])).toThrow(RangeError);
    expect(() => array.set([9n, 9n], 2)).toThrow('2 values at offset 2 exceed the length, 3');
    expect(() => array.set([9n], -1)).toThrow(RangeError);
    expect([...array]).toEqual([1n, 1n, 2n]);
  });

  test('refuses an assignment by index, which would store nothing', () => {
    expect(() => (new Wide(1)[0] = 1n)).toThrow(/not extensible/);
  });

  test.each([0, 2, 101, 500])('prints %i elements as a typed array does', (length) => {
    const [wide, narrow] = [Wide, BigInt64Array].map((Type) => new Type(length).fill(12n));
    const squeeze = (array) => inspect(array).replace(/\s+/g, ' ');
    expect(squeeze(wide)).toBe(squeeze(narrow).replace('BigInt64Array', name));
    expect(String(wide)).toBe(String(narrow));
  });

  test('is empty, and still prints, once its buffer is detached', () => {
    const array = new Wide(2);
    structuredClone(array.buffer, { transfer: [array.buffer] });
    expect([array.length, array.byteOffset, array.at(0)]).toEqual([0, 0, undefined]);
    expect(inspect(array)).toBe(`${name}(0) []`);
  });
});
