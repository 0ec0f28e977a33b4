// Reads a number from text exactly, or says why the text is no number.

import type { Notation } from './notation';

/** The number `digits` times ten to the power of `exponent`. */
export interface Numeral {
  negative: boolean;
  /** The digits without leading or trailing zeros. For the number zero this is empty. */
  digits: string;
  exponent: number;
}

const MAX_LENGTH = 1000;
const MAX_EXPONENT = 1000;

// Zero-width spaces and direction marks are ignored, except between digits, where they might
// separate two numbers.
const MARKS = /[\u061c\u200b\u200e\u200f\u202a-\u202d\u2066-\u2069]+/g;
const NOT_ASCII = /[^\0-\x7f]/gu;
const SHAPE = /^([+-]?)([\d.,' ]*[\d.,])(?:[eE]([+-]?\d+))?$/;

/** Common texts that are no numbers, each with its explanation. The first that matches is used. */
const CAUSES: [RegExp, string][] = [
  [/^#/, "it is a spreadsheet's error value"],
  [/^=/, 'it is a spreadsheet formula'],
  [/^[+-]?nan$/i, 'it is not a number'],
  [/^[+-]?(?:inf|infinity|∞)$/i, 'it is infinite'],
  [/^(?:n\/?a|null|none|nil|\\N|-+|—)$/i, 'it marks a missing value; pass null, with `nullable`'],
  [/^["'“‘]|["”]$/, 'it has quotes, which must be taken off first'],
  [
    /\p{Sc}|^[A-Z]{3} ?[-\d]|\d ?[A-Z]{3}$/u,
    'it has a currency or a unit, which must be taken off first',
  ],
  [/[%‰٪％]/, 'it is a percentage; take the sign off, and divide if a fraction is meant'],
  [/^[+-]?0(?:x[\da-f]+|b[01]+|o[0-7]+)$/i, 'it is not in base ten'],
  [/^\D*$/, 'it has no digits'],
  [/^[^-+]*\d ?[-+]$/, 'its sign must come first'],
  [/^[-+] /, 'it has a space after its sign'],
  [/^[-+(]{2}|^\( *[-+]/, 'it has two signs'],
  [/\d\.?e[-+]?$/i, 'its exponent has no digits'],
  [/^\d+[-/:]\d/, 'it looks like a date, a time, a fraction or a range'],
];

function whyMalformed(text: string, { locale }: Notation): string {
  if (/(?!\d)\p{Nd}/u.test(text)) {
    return `its digits are not ${locale ? `those of ${locale}` : 'ASCII; give a `locale`'}`;
  }
  const known = CAUSES.find(([pattern]) => pattern.test(text));
  if (known) return known[1];
  // The message gives the code point, because the character may be invisible.
  const [, stray] = /^[+-]?[\d.,' ]*(?:(?<=[\d.,])e[+-]?\d+)?(.)/isu.exec(text) ?? ['', text];
  const code = stray.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return `it has an unexpected character, ${/\p{C}|\s/u.test(stray) ? '' : `'${stray}' `}U+${code}`;
}

function whyMisplaced(text: string, { locale, example }: Notation): string {
  if (locale) return `it has a misplaced separator: ${locale} writes ${example}`;
  const name = text.includes(',')
    ? 'a comma'
    : /[' ]/.test(text)
      ? 'a separator'
      : 'several points';
  return `it has ${name}; give the \`locale\` option, such as 'en-US' or 'de-DE', to say what is meant`;
}

function tidied(text: string, { aliases }: Notation): string {
  const ascii = text.replace(NOT_ASCII, (character) => aliases.get(character) ?? character);
  const isInside = (marks: string, at: number): boolean =>
    /^[\d.,]{2}$/.test(ascii.charAt(at - 1) + ascii.charAt(at + marks.length));
  return ascii.replace(MARKS, (marks, at: number) => (isInside(marks, at) ? marks : '')).trim();
}

/** Gives the numeral, or null if the text is blank, or else a string that says why it is refused. */
export function readNumeral(given: string, notation: Notation): Numeral | null | string {
  if (given.length > MAX_LENGTH) return `it is longer than ${MAX_LENGTH} characters`;
  let text = tidied(given, notation);
  if (text === '') return null;
  if (text.startsWith('(') && text.endsWith(')')) text = `-${text.slice(1, -1).trim()}`;

  const shape = SHAPE.exec(text);
  if (!shape || !/^[.,]?\d/.test(shape[2])) return whyMalformed(text, notation);
  const [, sign, body, power = '0'] = shape;
  const { point, grouping } = notation;
  const at = body.indexOf(point);
  const fraction = at < 0 ? '' : body.slice(at + 1);
  let whole = at < 0 ? body : body.slice(0, at);
  if (grouping?.pattern.test(whole)) whole = whole.replaceAll(grouping.separator, '');
  const digits = whole + fraction;
  if (/\D/.test(digits)) return whyMisplaced(body, notation);
  if (Math.abs(Number(power)) > MAX_EXPONENT) return `its exponent is beyond ±${MAX_EXPONENT}`;

  let [first, end] = [0, digits.length];
  while (digits[first] === '0') first++;
  while (end > first && digits[end - 1] === '0') end--;
  const exponent = first === end ? 0 : Number(power) + whole.length - end;
  return { negative: sign === '-', digits: digits.slice(first, end), exponent };
}
