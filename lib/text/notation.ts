// How a locale writes numbers. Every fact comes from Intl, so there is no table to keep up.

import { expected, rangeError, shown } from '../core/arguments';

interface Grouping {
  /** The separator of groups as the locale writes it. */
  written: string;
  /** The same separator once aliases are replaced. */
  separator: string;
  /** The sizes of groups: 2 and 3 in India's 12,34,567. */
  inner: number;
  last: number;
  /** Matches a whole part whose separators are rightly placed. */
  pattern: RegExp;
}

export interface Notation {
  /** It is undefined in the default notation, which is that of JavaScript and JSON. */
  locale?: string;
  point: string;
  grouping?: Grouping;
  /** Characters that stand for others, such as the locale's own digits. */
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

export const NO_LOCALE: Notation = { point: '.', aliases: COMMON_ALIASES, example: '1234567.89' };

function symbolsOf(format: Intl.NumberFormat): { point: string; group?: string; sizes: number[] } {
  const parts = format.formatToParts(1234567890.5);
  const all = (type: string): string[] =>
    parts.filter((part) => part.type === type).map(({ value }) => value);
  const sizes = all('integer').map((digits) => [...digits].length);
  return { point: all('decimal')[0], group: all('group').at(0), sizes };
}

function notationOf(locale: string): Notation {
  const format = new Intl.NumberFormat(locale);
  const own = symbolsOf(format);
  // A locale with separators of its own, as Arabic has, also has ASCII ones, which exports use.
  const { point, group, sizes } = /[.,]/.test(`${own.point}${own.group}`)
    ? own
    : symbolsOf(new Intl.NumberFormat(locale, { numberingSystem: 'latn' }));
  const aliases = new Map(COMMON_ALIASES).set(own.point, point);
  for (let digit = 0; digit < 10; digit++) aliases.set(format.format(digit), String(digit));
  const notation = { locale, point, aliases, example: format.format(1234567.89) };
  if (group === undefined) return notation;

  // A separator that is no space or apostrophe is read as a comma, or a stop if the point is a comma.
  const usual = COMMON_ALIASES.get(group) ?? group;
  const separator = " '".includes(usual) ? usual : '.,'.replace(point, '');
  aliases.set(own.group ?? group, separator);
  const [inner, last] = sizes.slice(-2);
  // No grouped number starts with a zero: '0.125' in German is a mistake, and is not 125.
  const pattern = new RegExp(
    `^[1-9]\\d{0,${inner - 1}}(?:[${separator}]\\d{${inner}})*[${separator}]\\d{${last}}$`,
  );
  return { ...notation, grouping: { written: group, separator, inner, last, pattern } };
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

// The last notation is kept, because asking Intl takes far longer than reading a small batch.
let latest: Notation = NO_LOCALE;

export function toNotation(what: string, locale: unknown): Notation {
  if (locale === undefined) return NO_LOCALE;
  if (locale === latest.locale) return latest;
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
  latest = notationOf(locale);
  return latest;
}
