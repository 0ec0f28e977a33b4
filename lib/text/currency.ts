// How a locale writes amounts of a currency. Every fact comes from Intl.

import { expected, rangeError, shown } from '../core/arguments';
import { asTidied, separatorsOf, withoutAliases, type Notation, type Separators } from './notation';

export interface Currency {
  code: string;
  /** Its code and its symbols, longest first. */
  symbols: string[];
  /** The locale's separators for money, where those differ, as they do in Austria. */
  separators?: Separators;
}

/** Undefined unless they differ from the usual ones, and no text has two meanings under the two. */
function otherSeparators(format: Intl.NumberFormat, notation: Notation): Separators | undefined {
  const written = separatorsOf(format);
  const point = withoutAliases(written.point, notation);
  const group = withoutAliases(written.group ?? '', notation);
  const same = point === notation.point && group === notation.group;
  const clash = point === notation.group || group === notation.point;
  const usable = /^[.,][.,' ]$/.test(point + group);
  return usable && !same && !clash ? { ...written, point, group } : undefined;
}

export function toCurrency(what: string, code: unknown, notation: Notation): Currency | undefined {
  if (code === undefined) return undefined;
  const wanted = "a currency's code, such as 'EUR'";
  if (typeof code !== 'string') throw expected(what, wanted, code);
  if (!/^[A-Z]{3}$/.test(code)) throw rangeError(`${what} must be ${wanted} (got ${shown(code)})`);
  // English abroad has symbols such as US$, which files from anywhere may use.
  const formats = [notation.locale ?? 'en', 'en', 'en-001'].flatMap((locale) =>
    (['symbol', 'narrowSymbol'] as const).map(
      (currencyDisplay) =>
        new Intl.NumberFormat(locale, {
          style: 'currency',
          currency: code,
          currencyDisplay,
          minimumFractionDigits: 1,
        }),
    ),
  );
  const symbols = formats
    .flatMap((format) => format.formatToParts(1).filter(({ type }) => type === 'currency'))
    .map(({ value }) => asTidied(value, notation));
  return {
    code,
    symbols: [...new Set([code, ...symbols])].filter(Boolean).sort((a, b) => b.length - a.length),
    separators: notation.locale ? otherSeparators(formats[0], notation) : undefined,
  };
}
