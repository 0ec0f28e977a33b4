// Prints dates, timestamps and durations as ISO text. A Date will not do: it has no nanoseconds, and
// ends long before a 64-bit count of seconds does.

import { NANOSECONDS, type TimeType } from '../core/time-type';
import { dateOfDay } from './calendar';

const [ZERO, DASH, COLON, POINT, T, Z] = [...'0-:.TZ'].map((sign) => sign.charCodeAt(0));
const FRACTION_DIGITS = { day: 0, s: 0, ms: 3, us: 6, ns: 9 };

/** Prints a time from its whole days and the units that remain. */
type Printer = (days: number, rest: number) => string;

/** Writes the last `count` digits of `value`, which is below 2 ** 31, so that they end before `end`. */
function putDigits(codes: number[], end: number, value: number, count: number): void {
  for (let at = end - 1, left = value | 0; at >= end - count; at--, left = (left / 10) | 0) {
    codes[at] = ZERO + (left % 10);
  }
}

/** The text is made from character codes at once, which is twice as fast as joining its parts. */
function instantPrinter({ kind, unit, zone }: TimeType): Printer {
  const digits = FRACTION_DIGITS[unit];
  const perSecond = 10 ** digits;
  const codes = [0, 0, 0, 0, DASH, 0, 0, DASH, 0, 0];
  if (kind === 'timestamp') {
    codes.push(T, 0, 0, COLON, 0, 0, COLON, 0, 0);
    if (digits > 0) codes.push(POINT, ...new Array<number>(digits).fill(0));
    if (zone) codes.push(Z);
  }
  return (days, rest) => {
    const { year, month, day } = dateOfDay(days);
    const isShort = year >= 0 && year <= 9999;
    putDigits(codes, 4, isShort ? year : 0, 4);
    putDigits(codes, 7, month, 2);
    putDigits(codes, 10, day, 2);
    if (kind === 'timestamp') {
      const seconds = Math.floor(rest / perSecond) | 0;
      putDigits(codes, 13, seconds / 3600, 2);
      putDigits(codes, 16, (seconds % 3600) / 60, 2);
      putDigits(codes, 19, seconds % 60, 2);
      putDigits(codes, 20 + digits, rest - seconds * perSecond, digits);
    }
    const text = String.fromCharCode(...codes);
    if (isShort) return text;
    return (year < 0 ? '-' : '+') + String(Math.abs(year)).padStart(6, '0') + text.slice(4);
  };
}

/**
 * The text has no days, because a database takes those for days of the calendar, which may have 23
 * hours. Each part of a negative duration has its own minus, because PostgreSQL reads no other form.
 */
function durationPrinter({ unit }: TimeType): Printer {
  const digits = FRACTION_DIGITS[unit];
  const perSecond = 10 ** digits;
  const perDay = 86_400 * perSecond;
  return (days, rest) => {
    const sign = days < 0 ? '-' : '';
    const left = days < 0 ? perDay - rest : rest;
    const seconds = Math.floor(left / perSecond);
    const hours = (days < 0 ? -days - 1 : days) * 24 + Math.floor(seconds / 3600);
    const minutes = Math.floor(seconds / 60) % 60;
    const fraction = left - seconds * perSecond;
    let text = 'PT';
    if (hours > 0) text += `${sign}${hours}H`;
    if (minutes > 0) text += `${sign}${minutes}M`;
    if (fraction > 0) {
      const places = String(fraction).padStart(digits, '0').replace(/0+$/, '');
      return `${text}${sign}${seconds % 60}.${places}S`;
    }
    return seconds % 60 > 0 || text === 'PT' ? `${text}${sign}${seconds % 60}S` : text;
  };
}

/** Gives the function that prints a count of the type's units. A timestamp with a zone is printed in UTC. */
export function timeFormatter(type: TimeType): (count: number | bigint) => string {
  const print = type.kind === 'duration' ? durationPrinter(type) : instantPrinter(type);
  const exactPerDay = NANOSECONDS.day / NANOSECONDS[type.unit];
  const perDay = Number(exactPerDay);
  return (count) => {
    if (typeof count === 'number') {
      const days = Math.floor(count / perDay);
      return print(days, count - days * perDay);
    }
    const [days, rest] = [Number(count / exactPerDay), Number(count % exactPerDay)];
    return rest < 0 ? print(days - 1, rest + perDay) : print(days, rest);
  };
}
