'use strict';

// Seeded random texts, many of them nearly right, are read by `column` and by a model that is made of
// regular expressions and bigints.

const { decimal, duration, timestamp } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { ROUNDINGS, divide } = require('../conformance/model/exact');
const { FULL } = require('../tier');
const { compare, shareRead } = require('./support');

const COUNT = FULL ? 20_000 : 700;
const UNITS = { s: 1n, ms: 10n ** 3n, us: 10n ** 6n, ns: 10n ** 9n };
const [I64_MIN, I64_MAX] = [-(2n ** 63n), 2n ** 63n - 1n];

/** Texts from `write`, of which a third have a character added, dropped or changed. */
function textsOf(seed, strays, write) {
  const random = new Random(seed);
  const pick = (...list) => random.pick(list);
  const digits = (count) => Array.from({ length: count }, () => pick(...'0012345599678')).join('');
  const tools = { pick, digits, below: (limit) => random.below(limit) };
  return Array.from({ length: COUNT }, () => {
    const text = [...write(tools)];
    if (random.below(3) === 0)
      text.splice(random.below(text.length + 1), pick(0, 1), pick('', ...strays));
    return text.join('');
  });
}

/** The quotient, if it is whole or may be rounded, and if it fits. */
function fitted(top, bottom, rounding, min, max) {
  if (!rounding && top % bottom !== 0n) return undefined;
  const count = divide(top, bottom, rounding);
  return count >= min && count <= max ? count : undefined;
}

describe.each([
  [undefined, '.', '', '(?!)'],
  ['en-US', '.', ',', '[1-9]\\d{0,2}(?:,\\d{3})+'],
  ['en-IN', '.', ',', '[1-9]\\d?(?:,\\d\\d)*,\\d{3}'],
  ['de-DE', ',', '.', '[1-9]\\d{0,2}(?:\\.\\d{3})+'],
  ['fr-FR', ',', '\u202f', '[1-9]\\d{0,2}(?: \\d{3})+'],
])('amounts in %s', (locale, point, group, grouped) => {
  const NUMBER = new RegExp(
    `^(?=[${point}]?\\d)(${grouped}|\\d*)(?:[${point}](\\d*))?(?:e([-+]?\\d+))?$`,
    'i',
  );
  const SIGNS = [
    [/^\( *(.*?) *\)$/, -1n],
    [/^-(.*)$/, -1n],
    [/^\+(.*)$/, 1n],
    [/^(.*[^., ])-$/, -1n],
  ];

  function unsigned(text) {
    const [pattern, sign] = SIGNS.find(([shape]) => shape.test(text)) ?? [];
    return pattern ? [pattern.exec(text)[1], sign] : [text];
  }

  function model(given, { precision, scale }, rounding) {
    const text = given.replaceAll('\u202f', ' ').trim();
    if (text === '') return null;
    let [rest, sign] = unsigned(text);
    const bare = rest.replace(/^€(?!\.) *| *€$/, '');
    [rest, sign] = bare !== rest && !sign ? unsigned(bare) : [bare, sign];
    const [, whole, fraction = '', exponent = '0'] = NUMBER.exec(rest) ?? [];
    if (whole === undefined || Math.abs(exponent) > 1000) return undefined;
    const power = BigInt(exponent) + BigInt(scale - fraction.length);
    const digits = (sign ?? 1n) * BigInt(whole.replace(/\D/g, '') + fraction);
    const [top, bottom] = power < 0n ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
    const max = 10n ** BigInt(precision) - 1n;
    return fitted(top, bottom, rounding, -max, max);
  }

  test.each([
    [decimal(18, 4), undefined],
    [decimal(38, 12), undefined],
    [decimal(9, 1), 'half_to_even'],
  ])('as %s, with the rounding %s', (type, rounding) => {
    const texts = textsOf(
      `${locale} ${type}`,
      [...'.,  -+()e€05:/', group],
      ({ pick, digits, below }) => {
        const groups = Array.from({ length: below(3) }, () => group + digits(pick(3, 3, 3, 2)));
        const whole = pick(digits(below(pick(6, 6, 22))), digits(1 + below(3)) + groups.join(''));
        const number =
          whole +
          pick('', point + digits(below(pick(4, 12)))) +
          pick('', '', '', '', 'e-2', 'E+03');
        return pick(
          '#',
          '#',
          '#',
          '#',
          '-#',
          '-#',
          '+#',
          '#-',
          '(#)',
          '€#',
          '-# €',
          '€ (#)',
          ' # ',
        ).replace('#', number);
      },
    );
    const options = { locale, rounding, currency: 'EUR' };
    const share = shareRead(compare(texts, type, options, (text) => model(text, type, rounding)));
    expect(Math.min(share, 1 - share)).toBeGreaterThan(0.15);
  });
});

const INSTANT =
  /^(\d{4,7}(?=-)|[-+]\d{4,12}(?=-)|\d{4})([-/])(\d\d?)\2(\d\d?)(?!\d)(?: *T?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *(?:Z|([-+])(\d\d)(?:(\d\d)|:(\d\d)(?::(\d\d))?)?)?)?$/;

function modelInstant(text, unit, rounding) {
  const match = INSTANT.exec(text.trim());
  if (!match) return undefined;
  const [, year, , month, day, h = 0, m = 0, s = 0, fraction = '', sign, ...ahead] = match;
  const [aheadH, aheadM, aheadS] = [ahead[0] ?? 0, ahead[1] ?? ahead[2] ?? 0, ahead[3] ?? 0];
  // A Date holds only some years, so whole cycles of 400 are counted apart.
  const cycles = BigInt(year) / 400n - 5n;
  const date = new Date(Date.UTC(Number(BigInt(year) - cycles * 400n), month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day);
  if (!exists || Math.max(h, aheadH) > 23 || Math.max(m, s, aheadM, aheadS) > 59) return undefined;
  const offset = (aheadH * 3600 + aheadM * 60 + Number(aheadS)) * (sign === '-' ? -1 : 1);
  const inCycle = date / 1000 + h * 3600 + m * 60 + Number(s) - offset;
  const bottom = 10n ** BigInt(fraction.length);
  const top = (cycles * 146_097n * 86_400n + BigInt(inCycle)) * bottom + BigInt(`0${fraction}`);
  return fitted(top * UNITS[unit], bottom, rounding, I64_MIN, I64_MAX);
}

const CASES = [undefined, undefined, ...ROUNDINGS].map((rounding, i) => [
  Object.keys(UNITS)[(i + 2) % 4],
  rounding,
]);

test.each(CASES)('timestamps in %s, with the rounding %s', (unit, rounding) => {
  const texts = textsOf(`${unit} ${rounding}`, [...'-+:/., TZ019'], ({ pick, digits, below }) => {
    const two = (limit, least = 0) => String(least + below(limit)).padStart(2, '0');
    const year = pick(
      1700 + below(550),
      1900 + 100 * below(4),
      digits(4),
      pick('+', '-') + digits(6),
    );
    const date = [year, pick('02', two(12, 1)), pick('29', two(31, 1), two(28, 1))].join(
      pick(...'---/'),
    );
    const seconds = pick('', `:${two(61)}`, `:${two(60)}.${digits(1 + below(12))}`);
    const offset = pick('', 'Z', `+${two(25)}`, `-${two(15)}:30`, `+${two(15)}45`, '-00:44:30');
    return (
      date + pick('', ...['T', 'T', ' '].map((t) => `${t}${two(25)}:${two(61)}${seconds}${offset}`))
    );
  });
  const model = (text) => modelInstant(text, unit, rounding);
  const share = shareRead(compare(texts, timestamp(unit, 'UTC'), { rounding }, model));
  expect(Math.min(share, 1 - share)).toBeGreaterThan(0.15);
});

const PART = '([-+]?\\d{1,20})';
const ISO_DURATION = new RegExp(
  `^([-+]?)P(?=.)(?:${PART}W)?(?:${PART}D)?(?:T(?=.)(?:${PART}H)?(?:${PART}M)?(?:${PART}(?:[.,](\\d+))?S)?)?$`,
);
const INTERVAL = new RegExp(
  `^(?:${PART} *day[sS]? +)?${PART}:([0-5]\\d):([0-5]\\d)(?:\\.(\\d+))?$`,
);

/** Gives the parts of a duration, each as its signed digits, its fraction and its unit's seconds. */
function partsOf(text) {
  const iso = ISO_DURATION.exec(text);
  if (iso) {
    const sign = iso[1] === '-' ? -1 : 1;
    return [604_800, 86_400, 3600, 60, 1].map((size, i) => [
      iso[i + 2],
      i === 4 && iso[7],
      sign * size,
    ]);
  }
  const [, days, hours, minutes, seconds, fraction] = INTERVAL.exec(text) ?? [];
  if (!hours || (days?.startsWith('-') && /^\d/.test(hours))) return undefined;
  const sign = hours.startsWith('-') ? -1 : 1;
  return [
    [days, '', 86_400],
    [hours, '', 3600],
    [minutes, '', sign * 60],
    [seconds, fraction, sign],
  ];
}

function modelDuration(text, unit, rounding) {
  const parts = partsOf(text.trim());
  if (!parts) return undefined;
  const sizeOf = ([whole = '0', fraction, seconds]) =>
    BigInt(whole + (fraction || '').padEnd(20, '0')) * BigInt(seconds);
  const top = parts.reduce((sum, part) => sum + sizeOf(part), 0n);
  return fitted(top * UNITS[unit], 10n ** 20n, rounding, I64_MIN, I64_MAX);
}

test.each(CASES)('durations in %s, with the rounding %s', (unit, rounding) => {
  const texts = textsOf(`${rounding} ${unit}`, [...'-+:., TSH19'], ({ pick, digits, below }) => {
    const part = () => pick('', '', '-') + digits(1 + below(pick(2, 4, 4, 21)));
    const fraction = pick('', `.${digits(1 + below(12))}`);
    const sixty = () => below(6) + digits(1);
    const some = (...names) => names.map((name) => pick('', part() + name)).join('');
    return pick(
      `${pick('', '-')}P${some('W', 'D')}T${some('H')}${part()}${fraction}S`,
      `${some(' days ')}${pick('+', '')}${part()}:${sixty()}:${sixty()}${fraction}`,
    );
  });
  const model = (text) => modelDuration(text, unit, rounding);
  const share = shareRead(compare(texts, duration(unit), { rounding }, model));
  expect(Math.min(share, 1 - share)).toBeGreaterThan(0.15);
});
