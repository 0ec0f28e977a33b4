'use strict';

// Values that are no text, long lists of mixed values, and what `column` gives for each type.

const vm = require('node:vm');
const Big = require('big.js');
const Decimal = require('decimal.js');
const { types: pgTypes } = require('pg');
const safe = require('safe-sycl');
const { inChild } = require('../node');
const { compare, outcome, read } = require('./support');

const { column, decimal, duration, nullable, timestamp } = safe;
const money = decimal(15, 2);

test.each([
  ['bool', 't', safe.BoolArray, 1],
  ['string', ' t', safe.StringArray, ' t'],
  ['date', '2026/1/2', safe.TimeArray, '2026-01-02'],
  [timestamp('s'), '2026-01-02 03:04', safe.TimeArray, '2026-01-02T03:04:00'],
  [duration('s'), '01:00:00', safe.TimeArray, 'PT1H'],
  [money, '1', safe.DecimalArray, '1.00'],
])('%s gives its own kind of array, with nulls or without', (type, text, Class, wanted) => {
  expect(column([], type)).toBeInstanceOf(Class);
  const withNulls = column([null, text, undefined], nullable(type));
  expect(withNulls.values).toBeInstanceOf(Class);
  expect([...withNulls]).toEqual([null, wanted, null]);
  expect(read(null, type)).toMatch(/^! it is missing/);
  expect(read(Symbol.iterator, type)).toMatch(/^! it is no/);
});

test('a nullable type may not be contradicted by the option', () => {
  expect(() => column([], nullable('u8'), { nullable: false })).toThrow(/type is nullable/);
});

describe.each([
  ['decimal.js', Decimal],
  ['big.js', Big],
])('a decimal of %s', (_, Class) => {
  test.each([
    ['1234.5', money, '1234.50'],
    ['-1e-7', decimal(9, 8), '-0.00000010'],
    ['12345678901234567890123456789.01', decimal(38, 2), '12345678901234567890123456789.01'],
    ['7', 'i8', 7],
    ['0.1', 'f32', Math.fround(0.1)],
    ['1.234', money, /more than 2 decimal places/],
    ['1e5000', money, /exponent is beyond/],
    ['1', 'date', /not a string or a Date/],
  ])('%s as %s gives %p, whatever the locale', (text, type, wanted) => {
    const options = { locale: 'de-DE', nulls: ['7'] };
    expect(read(new Class(text), type, options)).toEqual(outcome(wanted));
  });
});

test('an error shows a decimal or a Date by its value', () => {
  expect(() => column([new Decimal(NaN)], money)).toThrow(/read NaN at .*not a number/);
  expect(() => column([new Date(5)], money)).toThrow(/read 1970-01-01T00:00:00.005Z at/);
});

test('an object that only prints as a number is refused', () => {
  for (const value of [
    { toString: () => '1' },
    { s: 1, e: 0, d: [1] },
    Object(1),
    Buffer.from('1'),
  ]) {
    expect(read(value, money)).toMatch(/not a string, a number or a bigint/);
  }
});

test.each([
  ['-1 days +02:03:04.000005', 'PT-21H-56M-55.999995S'],
  ['-00:00:00.5', 'PT-0.5S'],
  ['00:00:10', 'PT10S'],
  ['00:00:00', 'PT0S'],
  ['1 mon', /months or years/],
])("pg's interval %p gives %p", (text, wanted) => {
  const interval = pgTypes.getTypeParser(pgTypes.builtins.INTERVAL)(text);
  expect(read(interval, duration('us'))).toEqual(outcome(wanted));
});

test('a Date of another realm is read, and a mere heir of Date is not', () => {
  expect(read(vm.runInNewContext('new Date(0)'), 'date')).toBe('1970-01-01');
  expect(read(Object.create(Date.prototype), 'date')).toMatch(/not a string or a Date/);
});

test.each(['UTC', 'America/Sao_Paulo', 'Pacific/Kiritimati'])('Dates, in a process in %s', (TZ) => {
  function scenario({ column, timestamp }) {
    const attempt = (date, type) => {
      try {
        return column([date], type).at(0);
      } catch (error) {
        return error.message;
      }
    };
    // In São Paulo that day had no midnight.
    const dates = [new Date(2018, 10, 4), new Date('2018-11-04'), new Date(1850, 0, 1)];
    return {
      dates: [...dates, new Date(2018, 10, 4, 12)].map((date) => attempt(date, 'date')),
      zoned: attempt(new Date(0), timestamp('s', 'Asia/Tokyo')),
      clock: attempt(new Date(0), timestamp('s')),
    };
  }
  expect(inChild(scenario, { env: { TZ } }).value).toEqual({
    dates: ['2018-11-04', '2018-11-04', '1850-01-01', expect.stringMatching(/not midnight/)],
    zoned: '1970-01-01T00:00:00Z',
    clock: TZ === 'UTC' ? '1970-01-01T00:00:00' : expect.stringMatching(/has no zone; give it one/),
  });
});

test('a long list of mixed values keeps each in its row', () => {
  const forms = [
    (n) => String(n),
    (n) => n,
    (n) => BigInt(n),
    (n) => `\u00a0${n}\u200e`,
    (n) => new Big(n),
    (n) => String(n).padStart(n % 50 === 5 ? 1000 : 0, '\u3000'),
    (n) => String(n).replace(/\d/g, (digit) => String.fromCodePoint(0x11136 + Number(digit))),
  ];
  const others = new Map([
    [4095, null],
    [4096, '1'.repeat(1001)],
    // Side by side, these two halves would be one digit.
    [9000, '1\ud804'],
    [9001, '\udd371'],
  ]);
  const values = Array.from({ length: 20_000 }, (_, n) =>
    others.has(n) ? others.get(n) : forms[n % 7](n),
  );
  compare(values, 'i64', { locale: 'ccp' }, (value, n) => {
    if (!others.has(n)) return BigInt(n);
    return value === null ? null : undefined;
  });
  const long = Array.from({ length: 300 }, (_, n) => String(n).padStart(1000, '\u3000'));
  expect([...column(long, 'u16')]).toEqual(long.map(Number));
});

test('a getter or a listener may make another column meanwhile', () => {
  const inner = () => void column(['77', '88', 'x'], nullable('u8'), { onError() {} });
  const values = Object.defineProperty(['1', '', 'x', '4'], 1, { get: () => inner() ?? '2' });
  expect([...column(values, nullable('u8'), { onError: inner })]).toEqual([1, 2, null, 4]);
});

test('a locale does not apply to the strings of decimals that have nulls', () => {
  const rates = column(['1.234', null], nullable(decimal(9, 3)));
  const again = column(rates, nullable(decimal(9, 4)), { locale: 'de-DE' });
  expect([...again]).toEqual(['1.2340', null]);
});

test('an onError that would have to be awaited is refused', () => {
  const call = (values, onError) => () => column(values, nullable('u8'), { onError });
  expect(call(['1'], async () => {})).toThrow(/cannot wait/);
  expect(call(['x'], () => Promise.resolve())).toThrow(/cannot wait/);
});
