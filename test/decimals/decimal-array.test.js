'use strict';

// Decimal types, and DecimalArray as a container.

const { inspect, isDeepStrictEqual } = require('node:util');
const fc = require('fast-check');
const { column, decimal, DecimalArray, Int128Array } = require('safe-sycl');
const { decimalText } = require('../formulas/model/types');
const { check, wholes } = require('./values');

const money = decimal(15, 2);

test('a type is one frozen object that prints as it is written', () => {
  expect(decimal(15, 2)).toBe(money);
  expect(decimal(15, 3)).not.toBe(money);
  expect({ ...money }).toEqual({ precision: 15, scale: 2 });
  expect(Object.isFrozen(money)).toBe(true);
  expect([`${money}`, inspect(money)]).toEqual(['decimal(15, 2)', 'decimal(15, 2)']);
});

test.each([
  [0, 0, /precision must be a whole number from 1 to 38/],
  [39, 0, /precision must be a whole number from 1 to 38/],
  ['15', 2, /precision must be a number/],
  [5, 6, /scale must be a whole number from 0 to 5/],
  [5, -1, /scale must be a whole number/],
  [5, 0.5, /scale must be a whole number/],
  [5, undefined, /scale must be a number/],
])('decimal(%p, %p) is refused', (precision, scale, message) => {
  expect(() => decimal(precision, scale)).toThrow(message);
});

describe.each([
  [BigInt64Array, 64],
  [Int128Array, 128],
])('over %p', (Class, bits) => {
  test('every way of reading gives the exact text', () => {
    const lists = fc.array(wholes(38).map((n) => BigInt.asIntN(bits, n)));
    check(1500, lists, fc.oneof(fc.nat(5), fc.nat(38)), (list, scale) => {
      const array = new DecimalArray(Class.from([1n, ...list]).subarray(1), decimal(38, scale));
      const wanted = list.map((n) => decimalText(n, scale));
      expect([[...array], array.toJSON(), list.map((_, i) => array.at(i))]).toEqual(
        Array(3).fill(wanted),
      );
    });
  });

  test('the array and its subarrays share memory, and a slice does not', () => {
    const unscaled = Class.of(100n, 200n, 300n);
    const array = new DecimalArray(unscaled, money);
    const [view, copy] = [array.subarray(1), array.slice(-2, 3)];
    unscaled.set([-5n], 1);
    expect(array.unscaled).toBe(unscaled);
    expect(JSON.stringify([view, copy])).toBe('[["-0.05","3.00"],["2.00","3.00"]]');
    expect([array.length, array.at(-1), array.at(3)]).toEqual([3, '3.00', undefined]);
    expect(view.type).toBe(money);
  });

  test('lost memory is an error, and not an empty column', () => {
    const unscaled = Class.of(1n);
    const array = new DecimalArray(unscaled, money);
    const { port1 } = new MessageChannel();
    port1.postMessage(null, [unscaled.buffer]);
    port1.close();
    expect(() => array.toJSON()).toThrow(/lost its memory/);
    expect(() => [...array]).toThrow(/lost its memory/);
  });
});

test('it prints its type and its first values', () => {
  const array = column(['1', '2.5', '3'], money);
  expect(inspect(array)).toBe("DecimalArray(3) decimal(15, 2) [ '1.00', '2.50', '3.00' ]");
  expect(inspect(array, { maxArrayLength: 1 })).toMatch(/\[ '1.00', \.\.\. 2 more items \]$/);
});

test('deep equality sees the values and the type', () => {
  const one = column(['1'], money);
  const others = [column([1], money), column([2], money), column([1], decimal(14, 2))];
  expect(others.map((other) => isDeepStrictEqual(one, other))).toEqual([true, false, false]);
});

test('assigning to it throws', () => {
  const array = column(['1'], money);
  expect(() => (array[0] = '2')).toThrow(/not extensible/);
  expect(() => (array.type = decimal(15, 3))).toThrow(/read only/);
});

test.each([
  [['19.99'], money, /must be a BigInt64Array or an Int128Array/],
  [new BigUint64Array(1), money, /must be a BigInt64Array or an Int128Array/],
  [new BigInt64Array(1), { precision: 15, scale: 2 }, /type must be made by decimal/],
])('new DecimalArray(%p, %p) is refused', (unscaled, type, message) => {
  expect(() => new DecimalArray(unscaled, type)).toThrow(message);
});
