// Writes decimal results as text, and reads the decimal literals of formulas.

import { expected, rangeError, shown } from '../core/arguments';
import { MAX_PRECISION } from '../core/decimal-type';

/** Writes a decimal with exactly `scale` digits after the point, and never with an exponent. */
export function formatDecimal(unscaled: bigint, scale: number): string {
  if (scale === 0) return String(unscaled);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

const belowThousand = (text: (n: number) => string): string[] =>
  Array.from({ length: 1000 }, (_, n) => text(n));
let groups: string[][] | undefined;
const fractionsByScale: string[][] = [['']];

/** Gives a quicker `formatDecimal` for safe integers. It joins ready-made groups of digits. */
export function shortFormatter(scale: number): (unscaled: number) => string {
  if (scale > 4) return (unscaled) => formatDecimal(BigInt(unscaled), scale);
  const [triples, leads, negativeLeads] = (groups ??= [
    belowThousand((n) => String(n).padStart(3, '0')),
    belowThousand(String),
    belowThousand((n) => `-${n}`),
  ]);
  const unit = 10 ** scale;
  const fractions = (fractionsByScale[scale] ??= Array.from(
    { length: unit },
    (_, n) => `.${String(n).padStart(scale, '0')}`,
  ));
  return (unscaled) => {
    const size = Math.abs(unscaled);
    let rest = Math.floor(size / unit);
    let text = fractions[size - rest * unit];
    while (rest >= 1000) {
      const next = Math.floor(rest / 1000);
      text = triples[rest - next * 1000] + text;
      rest = next;
    }
    return (unscaled < 0 ? negativeLeads : leads)[rest] + text;
  };
}

export interface DecimalLiteral {
  unscaled: bigint;
  scale: number;
  precision: number;
}

const LITERAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

/** Reads a decimal with the scale of its text, so '1.50' has two places, and the least precision. */
export function parseLiteral(what: string, text: string): DecimalLiteral {
  const match = typeof text === 'string' ? LITERAL.exec(text.trim().replace('\u2212', '-')) : null;
  if (!match) throw expected(what, "a decimal number such as '-1234.50'", text);
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  const places = fraction.length - Number(exponent);
  const scale = Math.max(places, 0);
  const zeros = digits === '' ? 0 : Math.max(-places, 0);
  const precision = Math.max(digits.length + zeros, scale, 1);
  if (precision > MAX_PRECISION) {
    throw rangeError(`${what} needs more than ${MAX_PRECISION} digits (got ${shown(text)})`);
  }
  return { unscaled: BigInt(`${sign}0${digits}${'0'.repeat(zeros)}`), scale, precision };
}
