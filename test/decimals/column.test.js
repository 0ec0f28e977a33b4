'use strict';

// The arguments, options, results and errors of `column`.

const path = require('node:path');
const { column, decimal, DecimalArray, Int128Array, Uint128Array } = require('safe-sycl');
const { runNodeSync } = require('../node');

const money = decimal(15, 2);

test.each([
  ['u8', Uint8Array],
  ['i32', Int32Array],
  ['u64', BigUint64Array],
  ['i128', Int128Array],
  ['u128', Uint128Array],
  ['f32', Float32Array],
  [money, DecimalArray],
])('%s gives its own kind of array, even of nothing', (type, Class) => {
  expect(column([], type)).toBeInstanceOf(Class);
  expect([...column(['1', 2, 3n], type)].map(Number)).toEqual([1, 2, 3]);
});

test('decimals take 64 bits up to 18 digits', () => {
  expect(column(['-1'], decimal(18, 1)).unscaled).toEqual(BigInt64Array.of(-10n));
  expect(column(['-1'], decimal(19, 1)).unscaled).toEqual(Int128Array.of(-10n));
});

test('any iterable will do', () => {
  for (const values of [new Set(['1', '2']), ['1', '2'].values(), Int128Array.of(1n, 2n)]) {
    expect(column(values, 'i8')).toEqual(Int8Array.of(1, 2));
  }
});

test('a locale does not apply to the strings of a DecimalArray', () => {
  const rates = column(['1.234'], decimal(9, 3));
  expect([...column(rates, decimal(9, 4), { locale: 'de-DE' })]).toEqual(['1.2340']);
});

test('a float may lose a bigint or a tiny value once rounding is allowed', () => {
  const floats = column([2n ** 53n + 1n, '1e-400'], 'f64', { rounding: 'half_to_even' });
  expect(floats).toEqual(Float64Array.of(2 ** 53, 0));
});

test('nulls are clear bits, with 0 beneath', () => {
  const values = ['1', null, undefined, '', ' \r', 0, '7', '8', '9', null];
  expect(column(values, 'i32', { nullable: true })).toEqual({
    values: Int32Array.of(1, 0, 0, 0, 0, 0, 7, 8, 9, 0),
    validity: Uint8Array.of(0b11100001, 0b01),
  });
  expect(() => column(['N/A'], 'i32', { nullable: true })).toThrow(/missing value/);
});

test('onError hears of each bad value in order, and they become null', () => {
  const heard = [];
  const onError = (error) => heard.push(error.index);
  expect(column(['300', '5', null, 'x', NaN], 'u8', { nullable: true, onError })).toEqual({
    values: Uint8Array.of(0, 5, 0, 0, 0),
    validity: Uint8Array.of(0b10),
  });
  expect(heard).toEqual([0, 3, 4]);
});

test('onError may stop the reading by throwing', () => {
  const onError = () => {
    throw new Error('enough');
  };
  expect(() => column(['x'], 'u8', { nullable: true, onError })).toThrow('enough');
});

test('an error names the value, its index, the type, the cause and the caller', () => {
  expect(() => column(['1', '2', '#REF!'], money)).toThrow(
    expect.objectContaining({
      message:
        "column: cannot read '#REF!' at index 2 as decimal(15, 2): it is a spreadsheet's error value",
      index: 2,
      file: __filename,
    }),
  );
});

test('a long value is refused, and only its start is shown', () => {
  expect([...column(['1'.padStart(1000, '0')], 'u8')]).toEqual([1]);
  for (const value of ['1'.padStart(1001, '0'), '9'.repeat(1e7), 10n ** 5000n]) {
    expect(() => column([value], 'u8')).toThrow(/^.{50,160}longer than 1000 characters$/);
  }
});

test.each([
  [['123', 'u8'], /values must be an array or another iterable/],
  [[{ length: 1 }, 'u8'], /values must be/],
  [[['1']], /type must be decimal\(precision, scale\), .* or one of 'u8'/],
  [[['1'], { precision: 15, scale: 2 }], /type must be/],
  [[['1'], 'u8', 'de-DE'], /options must be an object/],
  [[['1'], 'u8', { local: 'de-DE' }], /unknown option 'local'/],
  [[['1'], 'u8', { locale: 'de_DE' }], /locale must be a language tag/],
  [[['1'], 'u8', { locale: '' }], /locale must be a language tag/],
  [[['1'], 'u8', { locale: ['de'] }], /locale must be a language tag/],
  [[['1'], 'u8', { locale: 'german' }], /locale 'german' is not known/],
  [[['1'], 'u8', { rounding: 'up' }], /rounding must be one of/],
  [[['1'], 'f32', { rounding: 'floor' }], /only half_to_even/],
  [[['1'], 'u8', { nullable: 'yes' }], /nullable must be true or false/],
  [[['1'], 'u8', { onError() {} }], /onError needs `nullable: true`/],
  [[['1'], 'u8', { nullable: true, onError: 'skip' }], /onError must be a function/],
])('the arguments %j are refused', (args, message) => {
  expect(() => column(...args)).toThrow(message);
});

test('the declarations infer the result', () => {
  const tsc = require.resolve('typescript/bin/tsc');
  const result = runNodeSync([tsc, '--project', path.join(__dirname, 'column-types')]);
  expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
});
