'use strict';

// Random values are spelt out in many ways, read by `column`, and compared with the model.

const fc = require('fast-check');
const { column, decimal, DomainError } = require('safe-sycl');
const { ROUNDINGS, abs, divide, nearestQuotient } = require('../conformance/model/exact');
const { INTEGERS, TYPES } = require('../conformance/model/types');
const { decimalText, tenTo } = require('../formulas/model/types');
const { check, wholes } = require('./values');

const LOCALES = `en-US en-IN de-DE de-AT de-CH fr-FR es-ES pt-BR sv-SE fi-FI pl-PL he-IL ar-EG ar-MA
  fa-IR ps-AF sd bn-BD mr-IN my-MM ccp ff-Adlm zh-u-nu-hanidec en-US-u-va-posix`.split(/\s+/);

/** Undefined if the value is refused. */
function read(value, type, options) {
  try {
    const array = column([value], type, options);
    return (array.unscaled ?? array).at(0);
  } catch (error) {
    if (error instanceof DomainError && error.index === 0) return undefined;
    throw error;
  }
}

const integers = INTEGERS.map((type) => {
  const { min, max } = TYPES[type];
  return { type, scale: 0, min, max };
});
const decimals = fc.tuple(fc.integer({ min: 1, max: 38 }), fc.nat(38)).map(([digits, places]) => {
  const scale = places % (digits + 1);
  return { type: decimal(digits, scale), scale, min: 1n - tenTo(digits), max: tenTo(digits) - 1n };
});
const targets = fc.oneof(fc.constantFrom(...integers), decimals);

const spellings = fc.constantFrom(
  decimalText,
  decimalText,
  (n, places) => `${n}e-${places}`,
  (n, places) => `${decimalText(n, places + 7)}E+07`,
  (n, places) => `${decimalText(n * 1000n, places + 3)}`,
  (n, places) => decimalText(n, places).replace(/^(-?)0\./, '$1.'),
  (n, places) => (n < 0n ? `(${decimalText(-n, places)})` : `+00${decimalText(n, places)}`),
  (n, places) => `\ufeff ${decimalText(n, places).replace('-', '\u2212')}\r\n`,
);

test('integers and decimals are exact, rounded as asked, or refused', () => {
  const roundings = fc.constantFrom(undefined, ...ROUNDINGS);
  const values = fc.oneof(wholes(6), wholes(18), wholes(42));
  const extras = fc.integer({ min: -4, max: 4 });
  check(
    20_000,
    targets,
    values,
    extras,
    spellings,
    roundings,
    (target, n, extra, spell, rounding) => {
      const { type, scale, min, max } = target;
      const places = Math.max(scale + extra, 0);
      const [top, bottom] = [n * tenTo(scale), tenTo(places)];
      const wanted = rounding || top % bottom === 0n ? divide(top, bottom, rounding) : undefined;
      const got = read(spell(n, places), type, { rounding });
      return wanted >= min && wanted <= max ? BigInt(got) === wanted : got === undefined;
    },
  );
});

test('each type holds its limits and nothing beyond', () => {
  check(500, targets, ({ type, scale, min, max }) => {
    const got = [min - 1n, min, max, max + 1n].map((n) =>
      read(decimalText(n, scale), type)?.toString(),
    );
    expect(got).toEqual([undefined, String(min), String(max), undefined]);
  });
});

test('a bigint is whole units, and so is a number that cannot have been rounded', () => {
  check(3000, targets, wholes(20), ({ type, scale, min, max }, n) => {
    const unscaled = n * tenTo(scale);
    const wanted = unscaled >= min && unscaled <= max ? String(unscaled) : undefined;
    expect(read(n, type)?.toString()).toBe(wanted);
    const isLong = String(abs(n)).replace(/0+$/, '').length > 15;
    const isSparse = 2n ** BigInt(abs(n).toString(2).length) * tenTo(scale) > 2n ** 53n;
    const isSafe = abs(n) < 2n ** 53n && !(isLong && isSparse);
    expect(read(Number(n), type)?.toString()).toBe(isSafe ? wanted : undefined);
  });
});

describe.each(LOCALES)('%s', (locale) => {
  const type = decimal(38, 3);
  const format = new Intl.NumberFormat(locale, { maximumFractionDigits: 3 });

  test('what Intl writes is read back', () => {
    const values = wholes(24).map((n) => n % tenTo(38));
    check(200, values, (n) => read(format.format(decimalText(n, 3)), type, { locale }) === n);
  });

  // A leading space rules out the quick way of reading, so the two ways are compared.
  test('a space around any text changes nothing', () => {
    const symbols = format.format(-1234567.5).replace(/\p{Cf}/gu, '');
    const unit = fc.constantFrom('1', '23', '456', '000', '0', '.', ',', ...symbols);
    check(400, fc.string({ unit, maxLength: 6 }), fc.constantFrom(type, 'f64'), (text, to) =>
      Object.is(read(text, to, { locale }), read(` ${text}`, to, { locale })),
    );
  });
});

describe.each(['f32', 'f64'])('%s', (type) => {
  function agrees(text, top, bottom) {
    const wanted = nearestQuotient(TYPES[type], top, bottom);
    const fits = Number.isFinite(wanted) && (wanted !== 0 || top === 0n);
    expect(read(text, type)).toBe(fits ? wanted : undefined);
  }

  test('text is rounded to nearest', () => {
    const places = fc.oneof(fc.nat(8), fc.nat(60), fc.nat(340));
    check(3000, wholes(42), places, spellings, (n, k, spell) => agrees(spell(n, k), n, tenTo(k)));
  });

  test('text on or just beside a midpoint is rounded once', () => {
    const bits = type === 'f32' ? 24n : 53n;
    const units = fc.oneof(fc.bigInt(1n << (bits - 1n), (1n << bits) - 1n), fc.bigInt(0n, 3n));
    const powers = fc.oneof(fc.constantFrom(-150, 103), fc.integer({ min: -150, max: 103 }));
    const nudges = fc.constantFrom(-1n, 0n, 1n);
    check(3000, units, powers, nudges, fc.nat(30), (unit, power, nudge, extra) => {
      const factor = power < 0 ? 5n ** BigInt(-power) : 1n << BigInt(power);
      const n = (2n * unit + 1n) * factor * tenTo(extra) + nudge;
      const places = Math.max(-power, 0) + extra;
      agrees(decimalText(n, places), n, tenTo(places));
    });
  });
});
