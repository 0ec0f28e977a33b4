// How a locale writes dates and times: their order, and the words in them. Every fact comes from Intl.

import { rangeError, shown } from '../core/arguments';
import { DateOrder, Word } from './codes';
import { asTidied, type Notation } from './notation';

export interface Calendar {
  order: number;
  timeSeparator: string;
  /** Each word, with its ASCII letters in lower case, and a month's number or a `Word`. */
  words: ReadonlyMap<string, number>;
  /** A date as the locale writes it, for messages. */
  example?: string;
}

type Spelling = [text: string, meaning: number];

const HALVES_OF_DAY: Spelling[] = [
  ['am', Word.before_noon],
  ['a.m', Word.before_noon],
  ['pm', Word.after_noon],
  ['p.m', Word.after_noon],
];

export const ISO_CALENDAR: Calendar = {
  order: DateOrder.none,
  timeSeparator: ':',
  words: new Map(HALVES_OF_DAY),
};

const ORDERS: Partial<Record<string, number>> = {
  'day month year': DateOrder.day_first,
  'month day year': DateOrder.month_first,
  'year month day': DateOrder.year_first,
};

const ENGLISH_MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const SAMPLE = Date.UTC(2026, 11, 31, 15, 30);

const formatOf = (locale: string, options?: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...options });

const partsOf = (format: Intl.DateTimeFormat, time: number, type: string): string[] =>
  format.formatToParts(time).flatMap((part) => (part.type === type ? part.value : []));

function monthNames(formats: Intl.DateTimeFormat[]): Spelling[] {
  return ENGLISH_MONTHS.flatMap((english, i) => {
    const names = formats.flatMap((format) => partsOf(format, Date.UTC(2026, i, 15), 'month'));
    // Intl shortens September to 'Sept' in Britain, where most programs write 'Sep'.
    if (names.some((name) => name.toLowerCase().startsWith(english))) names.push(english);
    // Korean names a month by its number and a word, which is then only a filler.
    return names.map((name): Spelling =>
      /^\d+\p{L}$/u.test(name) ? [name.slice(-1), Word.filler] : [name, i + 1],
    );
  });
}

function halvesOfDay(locale: string): Spelling[] {
  const format = formatOf(locale, { hour: 'numeric', minute: 'numeric', hour12: true });
  const named = (hour: number, meaning: number): Spelling[] =>
    partsOf(format, hour * 3_600_000, 'dayPeriod').map((name) => [name, meaning]);
  return [...HALVES_OF_DAY, ...named(9, Word.before_noon), ...named(15, Word.after_noon)];
}

/** Words such as 'de', 'at' and '年', which only stand between the parts. */
function fillers(formats: Intl.DateTimeFormat[]): Spelling[] {
  return formats
    .flatMap((format) => partsOf(format, SAMPLE, 'literal'))
    .flatMap((literal) => literal.split(/[\s.,:/-]+/))
    .map((word) => [word, Word.filler]);
}

/** Native code ignores the case of ASCII letters alone, so the others are listed in each case. */
function wordsOf(spellings: Spelling[], notation: Notation): Map<string, number> {
  const words = new Map<string, number>();
  const unclear = new Set<string>();
  for (const [spelling, meaning] of spellings) {
    // A stop after a short name is optional, and native code skips it as it does any other.
    const text = asTidied(spelling, notation).replace(/\.$/, '');
    if (text === '' || /\d/.test(text)) continue;
    const [small, large] = [text.toLowerCase(), text.toLocaleUpperCase(notation.locale)];
    for (const form of [text, small, large, large[0] + small.slice(1)]) {
      const word = form.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
      if ((words.get(word) ?? meaning) !== meaning) unclear.add(word);
      words.set(word, meaning);
    }
  }
  return new Map([...words].filter(([word]) => !unclear.has(word)));
}

export function calendarOf(where: string, notation: Notation): Calendar {
  const { locale } = notation;
  if (locale === undefined) return ISO_CALENDAR;
  const numeric = formatOf(locale);
  // In Thailand 2569 is the year that ISO calls 2026, so its dates must not pass for ours.
  if (!['gregory', 'iso8601'].includes(numeric.resolvedOptions().calendar)) {
    return { ...ISO_CALENDAR, order: DateOrder.iso_only };
  }
  const fields = numeric.formatToParts(SAMPLE).map(({ type }) => type);
  const order = ORDERS[fields.filter((type) => /^(?:day|month|year)$/.test(type)).join(' ')];
  const example = numeric.format(SAMPLE);
  if (order === undefined) {
    throw rangeError(
      `${where}: the locale ${shown(locale)} writes dates as ${example}, which cannot be told ` +
        'from ISO text; give another that has the same separators',
    );
  }
  const whole = (['medium', 'long'] as const).map((dateStyle) =>
    formatOf(locale, { dateStyle, timeStyle: 'short' }),
  );
  const months = (['short', 'long'] as const).map((month) => formatOf(locale, { month }));
  const spellings = [
    ...monthNames([...whole, ...months]),
    ...halvesOfDay(locale),
    ...fillers([...whole, numeric]),
  ];
  const clock = formatOf(locale, { hour: 'numeric', minute: 'numeric' });
  const timeSeparator = partsOf(clock, SAMPLE, 'literal').includes('.') ? '.' : ':';
  return { order, timeSeparator, words: wordsOf(spellings, notation), example };
}
