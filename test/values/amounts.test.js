'use strict';

// Amounts as they are exported, the texts that mean null, and conditions.

const { BoolArray, column, decimal, nullable } = require('safe-sycl');
const { FULL } = require('../tier');
const { outcome, read } = require('./support');

const money = decimal(15, 2);
const _ = undefined;

test.each([
  ['-1.000,00 €', 'de-DE', 'EUR', '-1000.00'],
  ['50.00-', _, _, '-50.00'],
  ['1.000,00- EUR', 'de-DE', 'EUR', '-1000.00'],
  ['€ 1.000,00-', 'nl-NL', 'EUR', '-1000.00'],
  ['€ 1.234,50', 'de-AT', 'EUR', '1234.50'],
  ['1 234,50', 'de-AT', 'EUR', '1234.50'],
  ["CHF-1'234.50", 'de-CH', 'CHF', '-1234.50'],
  ...['-$5', '$-5', '($5.00)', '$ (5.00)', '5-$', '$5-', '-US$5', 'USD -5'].map((text) => [
    text,
    _,
    'USD',
    '-5.00',
  ]),
  ['$.50', _, 'USD', '0.50'],
  ['5', _, 'USD', '5.00'],
  ['$5', _, _, /`currency` option/],
  ['€5', _, 'USD', /other than USD/],
  ['CA$5', _, 'USD', /other than USD/],
  ['5 EUR', _, 'USD', /other than USD/],
  ['$5 USD', _, 'USD', /currency/],
  ['-$-5', _, 'USD', /two signs/],
  ['1$2', _, 'USD', /misplaced/],
  ['$', _, 'USD', /no digits/],
  ['$1,000', _, 'USD', /comma.*`locale`/],
  ['Rs.500', _, 'PKR', /followed by a stop/],
  ['₹.500', 'en-IN', 'INR', /followed by a stop/],
  ['5k', _, 'MMK', /unexpected character/],
  ['5.-', 'de-CH', 'CHF', /unexpected character, '-'/],
])('%p in %s with the currency %s gives %p', (text, locale, currency, wanted) => {
  expect(read(text, money, { locale, currency })).toEqual(outcome(wanted));
});

const LOCALES = `en-US de-DE de-AT de-CH fr-FR fr-CH nl-NL en-IN ja-JP he-IL ar-EG pt-BR sv-SE fa-IR
  es-MX da-DK pl-PL ru-RU en-ZA bn-BD`.split(/\s+/);
const CURRENCIES = FULL ? Intl.supportedValuesOf('currency').filter((code, i) => i % 4 === 0) : [];

test.each(LOCALES)('every amount that Intl writes in %s is read back', (locale) => {
  const amounts = ['0.50', '-12.00', '1234.56', '-1234567.89'];
  for (const currency of ['EUR', 'USD', 'JPY', 'EGP', 'DKK', ...CURRENCIES]) {
    const texts = ['symbol', 'narrowSymbol', 'code'].flatMap((currencyDisplay, i) => {
      const style = { style: 'currency', currency, currencyDisplay, minimumFractionDigits: 2 };
      // Intl's accounting style for India groups by threes, which en-IN otherwise refuses.
      const currencySign = i === 1 && locale !== 'en-IN' ? 'accounting' : 'standard';
      return amounts.map(new Intl.NumberFormat(locale, { ...style, currencySign }).format);
    });
    const got = texts.map((text) => read(text, money, { locale, currency }));
    expect({ texts, got }).toEqual({ texts, got: [...amounts, ...amounts, ...amounts] });
  }
});

describe('nulls', () => {
  const nulls = ['n/a', '-999', '0000-00-00', '—'];

  test.each([money, 'f64', 'bool', 'date'])('are null in a column of %s', (type) => {
    const values = [...nulls, ' n/a\r'];
    expect([...column(values, nullable(type), { nulls })]).toEqual(values.map(() => null));
  });

  test('match whole texts, in their own case', () => {
    const texts = ['-9990', '-999.0', -999];
    expect([...column(texts, nullable('i32'), { nulls })]).toEqual([-9990, -999, -999]);
    expect(read('N/A', nullable('i32'), { nulls })).toMatch(/missing value.*`nulls`/);
  });

  test('are bad values unless the column is nullable', () => {
    expect(read('-999', 'i32', { nulls })).toMatch(/one of the `nulls`; give `nullable: true`/);
  });

  test('leave a blank string a string', () => {
    const strings = column(['n/a', '', ' n/a', null], nullable('string'), { nulls });
    expect([...strings]).toEqual([null, '', ' n/a', null]);
  });

  test('are read afresh when the list has changed', () => {
    const list = ['1'];
    const first = column(['1', '2'], nullable('u8'), { nulls: list });
    list[0] = '2';
    const second = column(['1', '2'], nullable('u8'), { nulls: list });
    expect([...first, ...second]).toEqual([null, 2, 1, null]);
  });
});

describe('conditions', () => {
  const yes = ['true', 'TRUE', 't', 'Yes', 'y', 'on', '1', ' T\r', '１', true, 1, 1n];
  const no = ['false', 'False', 'f', 'NO', 'n', 'off', '0', '\ufeffF', '０', false, 0, 0n];

  test('are read as people and databases write them', () => {
    const wanted = BoolArray.from([...yes.map(() => 1), ...no.map(() => 0)]);
    expect(column([...yes, ...no], 'bool')).toStrictEqual(wanted);
  });

  test.each([['tru'], ['true!'], ['2'], ['-1'], ['10'], [2], [0.5], [NaN], [2n], [2n ** 64n]])(
    '%p is none',
    (value) => expect(read(value, 'bool')).toMatch(/^! it is (none of true and false|not)/),
  );
});

test.each([
  [{ currency: 'eur' }, /currency must be a currency's code/],
  [{ currency: '€' }, /currency must be a currency's code/],
  [{ currency: 978 }, /currency must be a currency's code/],
  [{ nulls: 'n/a' }, /nulls must be a list/],
  [{ nulls: [null] }, /nulls\[0\] must be a string/],
])('the options %j are refused', (options, message) => {
  expect(() => column([], money, options)).toThrow(message);
});
