// Recognises the objects that database clients give for values, by their shape, so as to depend on none.

const DAY = 86_400_000;

export interface DecimalObject {
  readonly s: number;
  readonly e: number;
  toFixed(): string;
  toString(): string;
}

export interface Interval {
  toPostgres(): string;
  toISOString(): string;
}

/** A decimal of decimal.js or Prisma has digits `d`, and one of big.js a coefficient `c`. */
export function isDecimalObject(value: object): value is DecimalObject {
  const { toFixed } = value as { toFixed?: unknown };
  return (
    typeof toFixed === 'function' && 's' in value && 'e' in value && ('d' in value || 'c' in value)
  );
}

/** What `pg` gives for an interval. */
export function isInterval(value: object): value is Interval {
  const { toPostgres, toISOString } = value as Record<string, unknown>;
  return typeof toPostgres === 'function' && typeof toISOString === 'function';
}

/** The milliseconds of a Date of any realm. It is NaN for an invalid Date, and for anything else. */
export function millisecondsOf(value: object): number {
  try {
    return Date.prototype.getTime.call(value);
  } catch {
    return NaN;
  }
}

/**
 * Midnight UTC of the day that a Date starts, in UTC or in the process's zone, as clients make dates.
 * It is NaN for any other time.
 */
export function midnightOf(time: number): number {
  if (time % DAY === 0) return time;
  const local = new Date(time);
  // Where the clocks skip midnight, this gives the first instant of the day, as it does to clients.
  if (local.setHours(0, 0, 0, 0) !== time) return NaN;
  return new Date(0).setUTCFullYear(local.getFullYear(), local.getMonth(), local.getDate());
}

/**
 * A timestamp with no zone is a time on a clock. `pg` makes its Date by the process's clock, and Prisma
 * by that of UTC, so a Date says which time is meant only where the two agree. Otherwise this is NaN.
 */
export function clockTimeOf(time: number): number {
  return new Date(time).getTimezoneOffset() === 0 ? time : NaN;
}
