'use strict';

// Numbers as people type them and spreadsheets export them: the clean value, or the cause.

const { column, decimal, DomainError } = require('safe-sycl');
const { decimalText } = require('../formulas/model/types');

const money = decimal(15, 2);
const _ = undefined;

test.each([
  ['19.99', _, '19.99'],
  ['  19.9\t', _, '19.90'],
  ['\ufeff19.99\r', _, '19.99'],
  ['\u00a019.99\u200b', _, '19.99'],
  ['\u202d19.99\u202c', _, '19.99'],
  ['－１９．９９', _, '-19.99'],
  ['１，２００', 'ja-JP', '1200.00'],
  ['+007', _, '7.00'],
  ['\u22125', _, '-5.00'],
  ['\u20135', _, '-5.00'],
  ['-0.00', _, '0.00'],
  ['.5', _, '0.50'],
  ['-5.', _, '-5.00'],
  ['1.2500000', _, '1.25'],
  ['1.5E+03', _, '1500.00'],
  ['125e\u22122', _, '1.25'],
  ['0e1000', _, '0.00'],
  ['(12.50)', _, '-12.50'],
  ['50.00-', _, '-50.00'],
  ['1.000,00\u2212', 'de-DE', '-1000.00'],
  [' ( 1,200.50 ) ', 'en-US', '-1200.50'],
  ['1234567.89', 'en-US', '1234567.89'],
  ['1,234', 'en-US', '1234.00'],
  ['1.234', 'de-DE', '1234.00'],
  ['1.234', 'es-ES', '1234.00'],
  [',5', 'de-DE', '0.50'],
  ['1,5E+03', 'de-DE', '1500.00'],
  ['12,34,567.89', 'en-IN', '1234567.89'],
  ["1'234.50", 'de-CH', '1234.50'],
  ['1\u2019234.50', 'de-CH', '1234.50'],
  ['1 234\u00a0567\u202f890\u2009123,5', 'fr-FR', '1234567890123.50'],
  ['\u22121 234,50', 'sv-SE', '-1234.50'],
  ['\u200e-1,234.50', 'he-IL', '-1234.50'],
  ['\u061c-١٬٢٣٤٫٥', 'ar-EG', '-1234.50'],
  ['-1,234.5', 'ar-EG', '-1234.50'],
  ['১২,৩৪,৫৬৭.৮৯', 'bn-BD', '1234567.89'],
  [0.1, _, '0.10'],
  [1.25, 'de-DE', '1.25'],
  [-0, _, '0.00'],
  [12n, _, '12.00'],
])('%p in %s is %s', (value, locale, wanted) => {
  expect([...column([value], money, { locale })]).toEqual([wanted]);
});

test.each([
  ['1,234', _, /comma.*`locale`/],
  ['12,50', _, /comma.*`locale`/],
  ['1 234', _, /separator.*`locale`/],
  ["1'234", _, /separator.*`locale`/],
  ['1.234.567', _, /several points.*`locale`/],
  ['١٢٣', _, /digits.*`locale`/],
  ['١٢٣', 'en-US', /digits are not those of en-US/],
  ['1,23', 'en-US', /misplaced separator: en-US writes 1,234,567.89/],
  ['1,2345', 'en-US', /misplaced/],
  ['1234,567', 'en-US', /misplaced/],
  ['0,125', 'en-US', /misplaced/],
  [',125', 'en-US', /misplaced/],
  ['125,', 'en-US', /misplaced/],
  ['1,,234', 'en-US', /misplaced/],
  ['1.234,50', 'en-US', /misplaced/],
  ['12,34,567', 'en-US', /misplaced/],
  ['1,234,567', 'en-IN', /misplaced/],
  ['19.99', 'de-DE', /misplaced/],
  ['0.125', 'de-DE', /misplaced/],
  ['1.234', 'fr-FR', /misplaced/],
  ['12 34', 'fr-FR', /misplaced/],
  ['1,234', 'de-DE', /more than 2 decimal places.*`rounding`/],
  ['1.005', _, /more than 2 decimal places/],
  [0.1 + 0.2, _, /0.30000000000000004.*more than 2 decimal places/],
  ['10000000000000', _, /above the maximum, 9999999999999.99/],
  ['-1e13', _, /below the minimum, -9999999999999.99/],
  ['$19.99', _, /currency/],
  ['19,99 €', 'de-DE', /currency/],
  ['USD 19.99', _, /currency/],
  ['($5.00)', _, /currency/],
  ['15%', _, /percentage/],
  ['12.50+', _, /sign must come first/],
  ['12.50 -', _, /space before its sign/],
  ['-12.50-', _, /two signs/],
  ['(12.50-)', _, /two signs/],
  ['5,-', 'de-DE', /unexpected character, '-'/],
  ['- 5', _, /space after its sign/],
  ['--5', _, /two signs/],
  ['(-5)', _, /two signs/],
  ['(5', _, /unexpected character, '\('/],
  ['"19.99"', _, /quotes/],
  ["'19.99", _, /quotes/],
  ['="19.99"', _, /formula/],
  ['#N/A', _, /spreadsheet's error/],
  ['#DIV/0!', _, /spreadsheet's error/],
  ['N/A', _, /missing value/],
  ['-', _, /missing value/],
  ['.', _, /no digits/],
  ['price', _, /no digits/],
  ['0x1F', _, /base ten/],
  ['1e', _, /exponent has no digits/],
  ['2024-01-02', _, /date/],
  ['1/2', _, /fraction/],
  ['1_000', _, /unexpected character, '_'/],
  ['5k', _, /unexpected character, 'k'/],
  ['10²', _, /unexpected character, '²'/],
  ['1½', _, /unexpected character, '½'/],
  ['1\u200f2', _, /U\+200F/],
  ['1\u200f\u200f2', _, /U\+200F/],
  ['\u202e12', _, /U\+202E/],
  ['12\n34', _, /U\+000A/],
  ['12\0', _, /U\+0000/],
  ['1e999999999999', _, /exponent is beyond/],
  ['1e-1001', _, /exponent is beyond/],
  ['', _, /blank.*`nullable: true`/],
  [' \r', _, /blank/],
  [null, _, /missing.*`nullable: true`/],
  ['NaN', _, /not a number/],
  [NaN, _, /not a number/],
  [-Infinity, _, /infinite/],
  [true, _, /not a string, a number or a bigint/],
  [['5'], _, /not a string, a number or a bigint/],
])('%p in %s is refused: %p', (value, locale, cause) => {
  const call = () => column(['1', value], money, { locale });
  expect(call).toThrow(DomainError);
  expect(call).toThrow(cause);
  expect(call).toThrow(expect.objectContaining({ index: 1, code: 'ERR_DOMAIN' }));
});

test.each([
  ['256', 'u8', /above the maximum, 255/],
  ['-1', 'u64', /below the minimum, 0/],
  [2n ** 63n, 'i64', /above the maximum/],
  ['1.5', 'i32', /a fraction/],
  [2 ** 53, 'i64', /beyond 2\^53/],
  [1e21, decimal(38, 0), /beyond 2\^53/],
  ['1e309', 'f64', /too large/],
  [1e39, 'f32', /too large/],
  ['1e-400', 'f64', /too small/],
  [1e-46, 'f32', /too small/],
  [2n ** 53n + 1n, 'f64', /would become 9007199254740992/],
  [NaN, 'f64', /not a number/],
  [Infinity, 'f32', /infinite/],
])('%p as %s is refused: %p', (value, type, cause) => {
  expect(() => column([value], type)).toThrow(cause);
});

test.each([
  ['-0', 'f64', -0],
  [-0, 'f32', -0],
  [0.1, 'f32', Math.fround(0.1)],
  [Number.MAX_VALUE, 'f64', Number.MAX_VALUE],
  ['5e-324', 'f64', Number.MIN_VALUE],
  // Each is above a midpoint of two f32 values, and the double nearest to it is that midpoint.
  ['1.00000005960464477539062501', 'f32', 1 + 2 ** -23],
  [1.0000000596046448, 'f32', 1 + 2 ** -23],
  ['-0', 'u8', 0],
  ['3.00', 'i16', 3],
])('%p as %s is %p', (value, type, wanted) => {
  expect(column([value], type)[0]).toBe(wanted);
});

test('a number that may have lost a unit is refused, unless there is a rounding', () => {
  const [amount, type] = [Number('90071992547409.93'), decimal(18, 2)];
  expect(() => column([1, -amount], type)).toThrow(/index 1 .*over 15 digits.*pass a string/);
  expect([...column([amount], type, { rounding: 'floor' })]).toEqual(['90071992547409.94']);
  expect([...column([90071992547409.9], type)]).toEqual(['90071992547409.90']);
});

test.each([1, 2, 3, 6, 9, 15, 18])('at scale %i, no number is read as its neighbour', (scale) => {
  const [type, unit] = [decimal(38, scale), 10n ** BigInt(scale)];
  const outcomes = { read: 0, refused: 0 };
  for (let power = -12; power < 53; power++) {
    const start = power < 0 ? unit >> BigInt(-power) : unit << BigInt(power);
    const isDense = power < 52 && 2n ** BigInt(52 - power) >= unit;
    for (let n = start + 1n; n < start + 40n && n < 2n * start; n++) {
      const text = decimalText(n, scale);
      const { values, validity } = column([Number(text)], type, { nullable: true, onError() {} });
      outcomes[validity[0] ? 'read' : 'refused']++;
      const digits = Number(text)
        .toExponential()
        .replace(/\.|e.*/g, '').length;
      if (isDense) expect(values.at(0)).toBe(text);
      else if (digits > 15) expect(validity[0]).toBe(0);
    }
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(0);
});

test.each(['es-XM', 'es-Mexico', 'es-Mexi', 'en-QQ-u-nu-latn', 'de-Latn-CH'])(
  'the locale %s is refused, because Intl would drop a part of it',
  (locale) => {
    expect(() => column(['1,234'], money, { locale })).toThrow(/not known .* read numbers as in/);
  },
);

test.each([
  ...['es-MX', 'en-US', 'zh-TW', 'zh-Hans-CN', 'ar-EG-u-nu-latn'].map((tag) => [tag, 1234]),
  ...['es', 'es-ES', 'de-DE', 'de-DE-1996', 'sr-RS', 'pt-BR'].map((tag) => [tag, 1.234]),
])('in %s, 1,234 is %p', (locale, wanted) => {
  expect(column(['1,234'], 'f64', { locale })[0]).toBe(wanted);
});
