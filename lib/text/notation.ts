// How a locale writes numbers. Every fact comes from Intl, so there is no table to keep up.

import { expected, rangeError, shown } from '../core/arguments';

/** The separators of a number, once aliases are replaced. */
export interface Separators {
  point: string;
  /** It is undefined where digits are not grouped. */
  group?: string;
  /** The sizes of groups: 2 and 3 in India's 12,34,567. */
  inner: number;
  last: number;
}

export interface Notation extends Separators {
  /** It is undefined in the default notation, which is that of JavaScript and JSON. */
  locale?: string;
  /** The separator of groups as the locale writes it. */
  writtenGroup?: string;
  /** Characters that stand for ones of ASCII, such as the locale's own digits. */
  aliases: ReadonlyMap<string, string>;
  /** A number as the locale writes it, for messages. */
  example: string;
}

const aliasesOf = (usual: string, others: string): [string, string][] =>
  [...others].map((other) => [other, usual]);

// Keyboards, spreadsheets and versions of Intl disagree on which space, apostrophe or dash to use.
const COMMON_ALIASES = new Map([
  ...aliasesOf(' ', '\u00a0\u2007\u2009\u202f'),
  ...aliasesOf("'", '\u2019\u02bc'),
  ...aliasesOf('-', '\u2212\u2010\u2011\u2012\u2013\ufe63'),
  // East Asian keyboards type full-width forms, which lie at a fixed distance from ASCII.
  ...[...'0123456789+-.,()'].flatMap((usual) =>
    aliasesOf(usual, String.fromCharCode(usual.charCodeAt(0) + 0xfee0)),
  ),
]);

export const NO_LOCALE: Notation = {
  point: '.',
  inner: 0,
  last: 0,
  aliases: COMMON_ALIASES,
  example: '1234567.89',
};

/** The marks that native code ignores: zero-width spaces and direction marks. */
export const MARKS = /[\u061c\u200b\u200e\u200f\u202a-\u202d\u2066-\u2069]+/g;

export const withoutAliases = (text: string, { aliases }: Pick<Notation, 'aliases'>): string =>
  text.replace(/[^\0-\x7f]/gu, (character) => aliases.get(character) ?? character);

/** A word or a symbol from Intl, as it stands in a text that native code has tidied. */
export const asTidied = (word: string, notation: Notation): string =>
  withoutAliases(word, notation).replace(MARKS, '').trim();

/** The separators as a format writes them. */
export function separatorsOf(format: Intl.NumberFormat): Separators {
  const parts = format.formatToParts(1234567890.5);
  const all = (type: string): string[] =>
    parts.filter((part) => part.type === type).map(({ value }) => value);
  const sizes = all('integer').map((digits) => [...digits].length);
  const [inner, last] = sizes.length > 1 ? sizes.slice(-2) : [0, 0];
  return { point: all('decimal')[0], group: all('group').at(0), inner, last };
}

function notationOf(locale: string): Notation {
  const format = new Intl.NumberFormat(locale);
  const own = separatorsOf(format);
  // A locale with separators of its own, as Arabic has, also has ASCII ones, which exports use.
  const separators = /[.,]/.test(`${own.point}${own.group}`)
    ? own
    : separatorsOf(new Intl.NumberFormat(locale, { numberingSystem: 'latn' }));
  const { point, group } = separators;
  const aliases = new Map(COMMON_ALIASES).set(own.point, point);
  for (let digit = 0; digit < 10; digit++) aliases.set(format.format(digit), String(digit));
  const notation = { ...separators, locale, aliases, example: format.format(1234567.89) };
  if (group === undefined) return notation;

  // A separator that is no space or apostrophe is read as a comma, or a stop if the point is a comma.
  const usual = COMMON_ALIASES.get(group) ?? group;
  const separator = " '".includes(usual) ? usual : '.,'.replace(point, '');
  aliases.set(own.group ?? group, separator);
  return { ...notation, group: separator, writtenGroup: own.group ?? group };
}

/**
 * Intl silently drops the parts of a tag for which it has no data, so the typo es-XM would get
 * Spain's separators. Dropping the language's usual script or region, as in de-DE, changes nothing.
 */
function refuseDroppedParts(what: string, locale: string): void {
  const resolved = new Intl.Locale(new Intl.NumberFormat(locale).resolvedOptions().locale);
  const given = new Intl.Locale(locale);
  const [wanted, used] = [given.maximize(), resolved.maximize()];
  // A variant does not change numbers, but one with no region may be meant as one: es-Mexico.
  const keepsPlace = given.region
    ? wanted.region === used.region
    : wanted.baseName === used.baseName;
  if (keepsPlace && wanted.script === used.script) return;
  throw rangeError(
    `${what} ${shown(locale)} is not known to this Node's Intl, which would read numbers as in ` +
      `'${resolved.baseName}'; check the tag, or give one that has the same separators`,
  );
}

export function toNotation(what: string, locale: unknown): Notation {
  if (locale === undefined) return NO_LOCALE;
  const wanted = "a language tag such as 'de-DE'";
  if (typeof locale !== 'string') throw expected(what, wanted, locale);
  let known: boolean;
  try {
    known = Intl.NumberFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    throw rangeError(`${what} must be ${wanted} (got ${shown(locale)})`);
  }
  // Intl would fall back on the machine's locale, and so read other numbers on another machine.
  if (!known) throw rangeError(`${what} ${shown(locale)} is not known to this Node's Intl`);
  refuseDroppedParts(what, locale);
  return notationOf(locale);
}
