// Guesses what a text is that native code could not read, so that the message can say what to do.
// Nothing here decides what is read.

import { DateOrder } from './codes';
import type { Reading } from './description';
import { MARKS, withoutAliases, type Notation } from './notation';

/** Common texts, each with its explanation. The first that matches is used. */
type Causes = [RegExp, string][];

const ANY_TYPE: Causes = [
  [/^#/, "it is a spreadsheet's error value"],
  [/^=/, 'it is a spreadsheet formula'],
  [/^[+-]?(?:inf|infinity|∞)$/i, 'it is infinite'],
  [
    /^(?:n\/?a|null|none|nil|\\N|-+|—)$/i,
    'it marks a missing value; pass null or list it in `nulls`, with a nullable type',
  ],
  [/^["'“‘]|["”]$/, 'it has quotes, which must be taken off first'],
];

const CURRENCY = /\p{Sc}|^[A-Z]{3} ?[-\d]|\d ?[A-Z]{3}$/u;

const NUMBERS: Causes = [
  [/^[+-]?nan$/i, 'it is not a number'],
  [/[%‰٪％]/, 'it is a percentage; take the sign off, and divide if a fraction is meant'],
  [/^[+-]?0(?:x[\da-f]+|b[01]+|o[0-7]+)$/i, 'it is not in base ten'],
  [/^\D*$/, 'it has no digits'],
  [/^[^-+]*\d ?\+$/, 'its sign must come first'],
  [/^[^-+]*\d +-$/, 'it has a space before its sign'],
  [/^[-+] /, 'it has a space after its sign'],
  [/^[-+(]{2}|^\( *[-+]|^[-+].*\d[-+]$/, 'it has two signs'],
  [/\d\.?e[-+]?$/i, 'its exponent has no digits'],
  [/^\d+[-/:]\d/, 'it looks like a date, a time, a fraction or a range'],
];

const NUMBERS_AS_TIMES: Causes = [
  [
    /^[12]\d{3}(?:0[1-9]|1[0-2])[0-3]\d$/,
    "it is a number; if it is a year, a month and a day, write it as in '2026-12-31'",
  ],
  [
    /^\d{5}(?:[.,]\d+)?$/,
    "it is a number; if it is a spreadsheet's serial day, format the cells as dates and save them again",
  ],
];

/** Why a number is no date or timestamp. */
export const whyNumberIsNoTime = (text: string): string =>
  causeIn(NUMBERS_AS_TIMES, text) ??
  "it is a number; if it counts from 1970, read it as 'i64' and cast that";

const INSTANTS: Causes = [
  [
    /\d:\d\d.*(?<![a-z])(?!UTC$|GMT$)[A-Z]{3,5}$|\[.*\]$|\(.*\)$/,
    'it names its zone, and only Z, UTC or an offset such as +01:00 is read',
  ],
  [/^\d\d?([-./ ]+)(?:\d\d?|\p{L}+)\1\d\d(?![\d:])/u, 'its year must have four digits'],
];

const DURATIONS: Causes = [
  [/^[-+]?\d+:\d\d$/, 'it could be hours and minutes, or minutes and seconds; write H:MM:SS'],
];

/** The text as native code saw it, with no aliases, and with marks only between digits. */
function tidied(text: string, notation: Notation): string {
  const ascii = withoutAliases(text, notation);
  const isInside = (marks: string, at: number): boolean =>
    /^[\d.,]{2}$/.test(ascii.charAt(at - 1) + ascii.charAt(at + marks.length));
  return ascii.replace(MARKS, (marks, at: number) => (isInside(marks, at) ? marks : '')).trim();
}

const causeIn = (causes: Causes, text: string): string | undefined =>
  causes.find(([pattern]) => pattern.test(text))?.[1];

function whyNoNumber(given: string, { currency }: Reading): string {
  const symbol = currency?.symbols.find((written) => given.includes(written));
  // A letter next to the symbol makes it another currency's, as in 'CA$'.
  const isOwn = symbol && !/\p{L}\0|\0\p{L}/u.test(given.replace(symbol, '\0'));
  let text = isOwn ? given.replace(symbol, '').trim() : given;
  if (text.startsWith('(') && text.endsWith(')')) text = `-${text.slice(1, -1).trim()}`;
  if (CURRENCY.test(text)) {
    return currency
      ? `it has a currency or a unit other than ${currency.code}`
      : 'it has a currency or a unit; give the `currency` option, or take it off first';
  }
  const known = causeIn(NUMBERS, text);
  if (known) return known;
  // The message gives the code point, because the character may be invisible.
  const stray = /^[+-]?[\d.,' ]*(?:(?<=[\d.,])e[+-]?\d+)?(.)/isu.exec(text)?.[1] ?? text;
  if (symbol && /\d/.test(stray)) return `its ${symbol} is misplaced, or is followed by a stop`;
  const code = stray.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return `it has an unexpected character, ${/\p{C}|\s/u.test(stray) ? '' : `'${stray}' `}U+${code}`;
}

function whyNoInstant(text: string, { calendar, notation: { locale } }: Reading): string {
  const known = /^[-+]?\d+(?:[.,]\d+)?$/.test(text)
    ? whyNumberIsNoTime(text)
    : causeIn(INSTANTS, text);
  const iso = "ISO text such as '2026-12-31' or '2026-12-31T23:59:00Z'";
  if (/^[-+]?\d{4,}-\d/.test(text)) return known ?? `it is not ${iso}`;
  if (calendar.order === DateOrder.iso_only) {
    return `${locale} counts years by another calendar; write ${iso}, or add -u-ca-gregory to the \`locale\``;
  }
  if (locale)
    return known ?? `it is neither ${iso}, nor a date as ${locale} writes it: ${calendar.example}`;
  const remedy = "give the `locale` option, such as 'en-US' or 'en-GB', to say how it is written";
  if (known) return known.includes('four digits') ? `${known}; then ${remedy}` : known;
  return /\d{4}/.test(text) ? `it is not ${iso}; ${remedy}` : `it is not ${iso}`;
}

export function whyMalformed(given: string, reading: Reading): string {
  const { type, notation } = reading;
  const text = tidied(given, notation);
  if (/(?!\d)\p{Nd}/u.test(text)) {
    const { locale } = notation;
    return `its digits are not ${locale ? `those of ${locale}` : 'ASCII; give a `locale`'}`;
  }
  const known = causeIn(ANY_TYPE, text);
  if (known) return known;
  if (type === 'bool')
    return 'it is none of true and false, t and f, yes and no, y and n, on and off, or 1 and 0';
  if (typeof type === 'string' || !('kind' in type)) return whyNoNumber(text, reading);
  if (type.kind !== 'duration') return whyNoInstant(text, reading);
  const forms = "it is not a duration such as 'PT1H30M', '01:30:00' or '2 days 01:30:00'";
  return causeIn(DURATIONS, text) ?? forms;
}

export function whyMisplaced(given: string, notation: Notation): string {
  const { locale, example } = notation;
  if (locale) return `it has a misplaced separator: ${locale} writes ${example}`;
  const [digits] = /[\d.,](?:[\d.,' ]*[\d.,])?/.exec(tidied(given, notation)) ?? [''];
  const name = digits.includes(',')
    ? 'a comma'
    : /[' ]/.test(digits)
      ? 'a separator'
      : 'several points';
  return `it has ${name}; give the \`locale\` option, such as 'en-US' or 'de-DE', to say what is meant`;
}
