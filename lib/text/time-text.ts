// Reads the literals of dates, timestamps and durations exactly. Date.parse will not do: it drops
// nanoseconds, accepts 31 February, and falls back on the machine's own time zone.

import { types } from 'node:util';
import { expected, rangeError, shown } from '../core/arguments';
import { isScalar, toInteger } from '../core/scalars';
import { NANOSECONDS, type TimeType } from '../core/value-types';
import { DAYS_IN_CYCLE } from './calendar';
import { toZone } from '../core/zone-names';
import { firstInstantOf } from './zone-offsets';

const INSTANT =
  /^(\d{4}|[+-]\d{6,12})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:(Z)|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
const DURATION =
  /^([+-]?)P(?=.)(?:(-?\d{1,20})D)?(?:T(?=.)(?:(-?\d{1,20})H)?(?:(-?\d{1,20})M)?(?:(-?)(\d{1,20})(?:[.,](\d{1,9}))?S)?)?$/i;

function nanosecondsIn(hours = '0', minutes = '0', seconds = '0', fraction = ''): bigint {
  const whole = (BigInt(hours) * 60n + BigInt(minutes)) * 60n + BigInt(seconds);
  return whole * NANOSECONDS.s + BigInt(fraction.padEnd(9, '0'));
}

function readInstant(what: string, type: TimeType, value: unknown): bigint {
  if (types.isDate(value)) {
    const time = Date.prototype.getTime.call(value);
    if (Number.isNaN(time)) throw rangeError(`${what} is an invalid Date`);
    return BigInt(time) * NANOSECONDS.ms;
  }
  const match = typeof value === 'string' ? INSTANT.exec(value.trim()) : null;
  if (!match) throw expected(what, "a Date or ISO text such as '2024-03-01T12:00:00Z'", value);
  const [, year, month, day, hours, minutes, seconds, fraction, utc, sign, ...offset] = match;
  const date = new Date(0);
  // A Date ends near the year 275,000, so a further year is moved by whole cycles of the calendar.
  const cycles =
    Math.abs(Number(year)) > 200_000
      ? Math.trunc(Number(year) / 400) - 500 * Math.sign(Number(year))
      : 0;
  const moved = BigInt(cycles * DAYS_IN_CYCLE) * NANOSECONDS.day;
  date.setUTCFullYear(Number(year) - 400 * cycles, Number(month) - 1, Number(day));
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  const beyond = (limit: number, ...parts: string[]): boolean =>
    parts.some((x) => Number(x) > limit);
  if (!exists || beyond(23, hours, offset[0]) || beyond(59, minutes, seconds, offset[1])) {
    throw rangeError(`${what} is not a time that exists (got ${shown(value)})`);
  }
  if (type.zone && !utc && !sign) {
    const zone = toZone(what, type.zone);
    if (!hours) return moved + BigInt(firstInstantOf(zone, date.getTime() / 1000)) * NANOSECONDS.s;
    if (zone !== 0) {
      throw expected(what, `text that ends in Z or an offset, beside a ${String(type)}`, value);
    }
  }
  const ahead = nanosecondsIn(offset[0], offset[1]) * (sign === '-' ? -1n : 1n);
  return (
    moved +
    BigInt(date.getTime()) * NANOSECONDS.ms +
    nanosecondsIn(hours, minutes, seconds, fraction) -
    ahead
  );
}

export const isDurationText = (value: unknown): boolean =>
  typeof value === 'string' && /^\s*[+-]?P/i.test(value);

function readDuration(what: string, value: unknown): bigint {
  const match = typeof value === 'string' ? DURATION.exec(value.trim()) : null;
  if (!match) throw expected(what, "a duration in ISO text, such as 'P30D' or 'PT1.5S'", value);
  const [, sign, days = '0', hours, minutes, signOfSeconds, ...rest] = match;
  const seconds = nanosecondsIn('0', '0', ...rest) * (signOfSeconds ? -1n : 1n);
  const total = BigInt(days) * NANOSECONDS.day + nanosecondsIn(hours, minutes) + seconds;
  return sign === '-' ? -total : total;
}

/**
 * The value of a literal that stands beside a `type`. Beside a duration, a whole number counts that
 * duration's units. Beside a timestamp with a zone, a date is the start of that day in the zone.
 */
export function toNanoseconds(what: string, type: TimeType, value: unknown): bigint {
  if (type.kind !== 'duration') return readInstant(what, type, value);
  if (isScalar(value)) return toInteger(what, 'i128', value) * NANOSECONDS[type.unit];
  return readDuration(what, value);
}
