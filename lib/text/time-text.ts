// Literals of time, read exactly. Date.parse drops nanoseconds, and takes 31 February and the
// machine's own time zone without a word.

import { types } from 'node:util';
import { expected, rangeError, shown } from '../core/arguments';
import { isScalar, toInteger } from '../core/scalars';
import { NANOSECONDS, type TimeType } from '../core/value-types';

const INSTANT =
  /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:(Z)|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
const DURATION =
  /^([+-]?)P(?=.)(?:(\d{1,20})D)?(?:T(?=.)(?:(\d{1,20})H)?(?:(\d{1,20})M)?(?:(\d{1,20})(?:[.,](\d{1,9}))?S)?)?$/i;
const UTC = /^(?:(?:Etc\/)?(?:UTC|GMT)|Z|[+-]00:?00)$/i;

function clock(hours = '0', minutes = '0', seconds = '0', fraction = ''): bigint {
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
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  const beyond = (limit: number, ...parts: string[]): boolean =>
    parts.some((x) => Number(x) > limit);
  if (!exists || beyond(23, hours, offset[0]) || beyond(59, minutes, seconds, offset[1])) {
    throw rangeError(`${what} is not a time that exists (got ${shown(value)})`);
  }
  if (hours && !utc && !sign && type.zone && !UTC.test(type.zone)) {
    throw expected(what, `text that ends in Z or an offset, beside a ${String(type)}`, value);
  }
  const ahead = clock(offset[0], offset[1]) * (sign === '-' ? -1n : 1n);
  return BigInt(date.getTime()) * NANOSECONDS.ms + clock(hours, minutes, seconds, fraction) - ahead;
}

export const isDurationText = (value: unknown): boolean =>
  typeof value === 'string' && /^\s*[+-]?P/i.test(value);

function readDuration(what: string, value: unknown): bigint {
  const match = typeof value === 'string' ? DURATION.exec(value.trim()) : null;
  if (!match) throw expected(what, "a duration in ISO text, such as 'P30D' or 'PT1.5S'", value);
  const [, sign, days = '0', ...time] = match;
  return (BigInt(days) * NANOSECONDS.day + clock(...time)) * (sign === '-' ? -1n : 1n);
}

/** Beside a duration, a whole number counts its units. */
export function toNanoseconds(what: string, type: TimeType, value: unknown): bigint {
  if (type.kind !== 'duration') return readInstant(what, type, value);
  if (isScalar(value)) return toInteger(what, 'i128', value) * NANOSECONDS[type.unit];
  return readDuration(what, value);
}
