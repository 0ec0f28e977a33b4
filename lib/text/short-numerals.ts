// Quickly reads the common numbers: a minus, separators, and few enough digits for a double to hold
// exactly. Other text gives NaN, and the caller passes it to `readNumeral`, which reads or refuses it.

import type { Notation } from './notation';

const POWERS = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const LONGEST = 24;
const MINUS = 0x2d;
const ZERO = 0x30;

export class ShortReader {
  private readonly point: number;
  private readonly group: number;
  private readonly inner: number;
  private readonly last: number;
  /** How many digits followed the point in the text that was read last. */
  private places = 0;

  constructor({ point, grouping }: Notation) {
    this.point = point.charCodeAt(0);
    this.group = grouping?.written.charCodeAt(0) ?? -1;
    this.inner = grouping?.inner ?? 0;
    this.last = grouping?.last ?? 0;
  }

  /** The value times ten to the power of `scale`, if that is a safe integer. */
  unscaled(text: string, scale: number): number {
    const digits = this.digits(text);
    const zeros = scale - this.places;
    if (zeros < 0 || zeros >= POWERS.length) return NaN;
    const value = digits * POWERS[zeros];
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : NaN;
  }

  /** The nearest double. One division gives it, because both of its sides are exact. */
  double(text: string): number {
    const digits = this.digits(text);
    const exact = Math.abs(digits) <= Number.MAX_SAFE_INTEGER && this.places < POWERS.length;
    return exact ? digits / POWERS[this.places] : NaN;
  }

  /** Reads the sign and digits as a whole number, ignoring the point, and sets `places`. */
  private digits(text: string): number {
    const { length } = text;
    if (length === 0 || length > LONGEST) return NaN;
    const start = text.charCodeAt(0) === MINUS ? 1 : 0;
    let value = 0;
    let groupAt = -1;
    let end = start;
    for (; end < length; end++) {
      const code = text.charCodeAt(end);
      if (code >= ZERO && code <= ZERO + 9) {
        value = value * 10 + (code - ZERO);
      } else if (code === this.group) {
        const placed =
          groupAt < 0
            ? end > start && end - start <= this.inner && text.charCodeAt(start) !== ZERO
            : end - groupAt - 1 === this.inner;
        if (!placed) return NaN;
        groupAt = end;
      } else if (code === this.point) {
        break;
      } else {
        return NaN;
      }
    }
    if (end === start || (groupAt >= 0 && end - groupAt - 1 !== this.last)) return NaN;
    for (let i = end + 1; i < length; i++) {
      const digit = text.charCodeAt(i) - ZERO;
      if (digit < 0 || digit > 9) return NaN;
      value = value * 10 + digit;
    }
    this.places = Math.max(length - end - 1, 0);
    return start ? -value : value;
  }
}
