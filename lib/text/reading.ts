// The options that say how values are read, which `column`, `fromRows` and `fromCsv` share.

import { expected, toChoice } from '../core/arguments';
import { unscaledTypeOf } from '../core/decimal-type';
import type { ElementType } from '../core/element-types';
import { ROUNDINGS, type Rounding } from '../core/operations';
import type { ColumnType } from '../core/schema';
import { elementTypeOf, isDecimal } from '../core/value-types';
import { toCurrency, type Currency } from './currency';
import { NO_LOCALE, toNotation, type Notation } from './notation';

export interface ReadOptions {
  /** A language tag such as `'de-DE'`, which says how text writes numbers and dates. */
  locale?: string;
  /** Allows digits that are finer than the type: more decimal places, or parts of a time's unit. */
  rounding?: Rounding;
  /** A code such as `'EUR'`, which allows that currency's symbol or code beside an amount. */
  currency?: string;
  /** Texts that mean null, such as `'n/a'`. */
  nulls?: readonly string[];
}

export const READ_OPTIONS = ['locale', 'rounding', 'currency', 'nulls'] as const;

/** The options, once they are checked. The same options usually give the same object. */
export interface ReadSettings {
  readonly notation: Notation;
  readonly rounding: Rounding | undefined;
  readonly currency: Currency | undefined;
  readonly nulls: readonly string[];
}

export type ReadType = ColumnType;

/** The element type in which a value is written. */
export const storageOf = (type: ReadType): ElementType =>
  isDecimal(type) ? unscaledTypeOf(type) : elementTypeOf(type);

function toNulls(what: string, given: unknown): string[] {
  if (given === undefined) return [];
  if (!Array.isArray(given)) throw expected(what, "a list of texts, such as ['n/a']", given);
  return Array.from(given as unknown[], (text, i) => {
    if (typeof text !== 'string') throw expected(`${what}[${i}]`, 'a string', text);
    return text;
  });
}

const USUAL: ReadSettings = {
  notation: NO_LOCALE,
  rounding: undefined,
  currency: undefined,
  nulls: [],
};

// Recent settings are kept, because asking Intl takes far longer than reading a small batch.
const recent = new Map<string, ReadSettings>();
const MOST_RECENT = 64;

const keyOf = (option: unknown): string =>
  typeof option === 'string' ? `${option.length}:${option}` : typeof option;

export function toReadSettings(
  where: string,
  given: Partial<Record<keyof ReadOptions, unknown>>,
): ReadSettings {
  const { locale, currency } = given;
  if (READ_OPTIONS.every((name) => given[name] === undefined)) return USUAL;
  const rounding =
    given.rounding === undefined
      ? undefined
      : toChoice(`${where}: rounding`, given.rounding, ROUNDINGS);
  const nulls = toNulls(`${where}: nulls`, given.nulls);
  // An option that is no string has a key that is never stored, and is refused below.
  const key = `${keyOf(locale)} ${keyOf(currency)} ${rounding} ${nulls.map(keyOf).join()}`;
  let settings = recent.get(key);
  if (!settings) {
    const notation = toNotation(`${where}: locale`, locale);
    const money = toCurrency(`${where}: currency`, currency, notation);
    settings = { notation, rounding, currency: money, nulls };
    if (recent.size === MOST_RECENT) recent.clear();
    recent.set(key, settings);
  }
  return settings;
}
