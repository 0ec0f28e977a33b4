// Puts into words why a value was not read.

import { types } from 'node:util';
import { shown } from '../core/arguments';
import { FACTS } from '../core/element-types';
import { isDecimal, isTime, scaleOf } from '../core/value-types';
import { LARGEST_EXPONENT, LONGEST_VALUE, SURE_DIGITS, Verdict } from './codes';
import { formatDecimal } from './decimal-text';
import type { Reading } from './description';
import { whyMalformed, whyMisplaced, whyNumberIsNoTime } from './malformed';
import { NO_LOCALE } from './notation';
import { storageOf, type ReadType } from './reading';
import { timeFormatter } from './time-format';
import { isDecimalObject, isInterval } from './value-shapes';

const UNIT_NAMES = { s: 'second', ms: 'millisecond', us: 'microsecond', ns: 'nanosecond' };
const ALLOW_NEAREST = "give `rounding: 'half_to_even'` to allow that";

/** What a value prints as, if it is of a kind that is read from that. */
function printed(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return undefined;
  if (types.isDate(value)) return new Date(value).toJSON() ?? 'Invalid Date';
  if (isDecimalObject(value)) return value.toString();
  return isInterval(value) ? value.toISOString() : undefined;
}

/** Describes a value for an error's message, briefly however large it is. */
export function shownValue(value: unknown): string {
  if (typeof value !== 'bigint' && typeof value !== 'object') return shown(value);
  const text = (typeof value === 'object' && printed(value)) || shown(value);
  return text.length > 45 ? `${text.slice(0, 45)}...` : text;
}

function limitOf(type: ReadType, end: 'min' | 'max'): string {
  const limit = FACTS[storageOf(type)][end];
  if (isTime(type)) return timeFormatter(type)(limit);
  if (!isDecimal(type)) return String(limit);
  return formatDecimal((10n ** BigInt(type.precision) - 1n) * (limit < 0 ? -1n : 1n), type.scale);
}

function whyTooFine(type: ReadType): string {
  const has = (excess: string): string =>
    `it has ${excess}; give the \`rounding\` option to round it`;
  if (isTime(type)) {
    return type.unit === 'day'
      ? 'it has a time of day; read it as a timestamp, and `truncate` that'
      : has(`a fraction of a ${UNIT_NAMES[type.unit]}`);
  }
  const scale = scaleOf(type);
  return has(scale ? `more than ${scale} decimal place${scale > 1 ? 's' : ''}` : 'a fraction');
}

function whyWrongKind(value: unknown, type: ReadType): string {
  if (type === 'string') return 'it is no string';
  if (type === 'bool') return 'it is not a boolean, a string or a number';
  if (!isTime(type) || type.kind === 'duration') return 'it is not a string, a number or a bigint';
  if (typeof value === 'number' || typeof value === 'bigint') {
    return String(value).endsWith('Infinity') ? 'it is infinite' : whyNumberIsNoTime(String(value));
  }
  if (!types.isDate(value)) return 'it is not a string or a Date';
  if (Number.isNaN(new Date(value).getTime())) return 'it holds no time';
  return type.kind === 'date'
    ? "it is not midnight in UTC or in this process's zone; read it as a timestamp, and truncate that"
    : `a Date is an instant, and the type has no zone; give it one, as in timestamp('${type.unit}', 'UTC')`;
}

/** The float nearest to a whole number. A last bit that is set keeps it from being rounded twice. */
function nearestFloat(whole: bigint, type: ReadType): bigint {
  if (type !== 'f32') return BigInt(Number(whole));
  const dropped = BigInt(Math.max(whole.toString(2).length - 50, 0));
  const odd = (whole >> dropped) | (whole % (1n << dropped) === 0n ? 0n : 1n);
  return BigInt(Math.fround(Number(odd))) << dropped;
}

function whyNull(value: unknown, { nulls }: Reading): string {
  if (typeof value !== 'string') return 'it is missing';
  const isListed = /\S/.test(value) && (nulls.includes(value) || nulls.includes(value.trim()));
  return isListed ? 'it is one of the `nulls`' : 'it is blank';
}

/** `value` is the JavaScript value that got the verdict, or a field's text. */
export function causeOf(verdict: number, value: unknown, given: Reading): string {
  const isText = typeof value === 'string';
  const reading = isText ? given : { ...given, notation: NO_LOCALE };
  const text = (): string => (isText ? value : (printed(value) ?? ''));
  const { type } = reading;
  const zone = isTime(type) ? type.zone : undefined;
  const causes: Record<keyof typeof Verdict, () => string> = {
    value: () => 'it changed while it was being read',
    null: () => whyNull(value, reading),
    not_utf8: () => 'it is not valid UTF-8',
    too_long: () => `it is longer than ${LONGEST_VALUE} characters`,
    wrong_kind: () => whyWrongKind(value, type),
    malformed: () => whyMalformed(text(), reading),
    misplaced_separator: () => whyMisplaced(text(), reading.notation),
    huge_exponent: () => `its exponent is beyond ±${LARGEST_EXPONENT}`,
    too_fine: () => whyTooFine(type),
    above_maximum: () => `it is above the maximum, ${limitOf(type, 'max')}`,
    below_minimum: () => `it is below the minimum, ${limitOf(type, 'min')}`,
    unsafe_number: () => 'it is beyond 2^53 and may be rounded already; pass a string or a bigint',
    unsure_number: () =>
      `it has over ${SURE_DIGITS} digits and may be rounded already; pass a string, or give the ` +
      '`rounding` option to take it as it prints',
    becomes_infinite: () => 'it is too large, and would become infinite',
    becomes_zero: () => `it is too small, and would become 0; ${ALLOW_NEAREST}`,
    becomes_other: () => `it would become ${nearestFloat(BigInt(text()), type)}; ${ALLOW_NEAREST}`,
    no_such_time: () => {
      const { example } = reading.calendar;
      const order = example ? ` (${reading.notation.locale} writes ${example})` : '';
      return `there is no such date or time${order}`;
    },
    skipped_time: () => `the clocks of ${zone} skip that time`,
    repeated_time: () => `the clocks of ${zone} show that time twice, so it needs an offset`,
    inexact_duration: () => 'it has months or years, whose length varies',
  };
  return causes[(Object.keys(Verdict) as (keyof typeof Verdict)[])[verdict]]();
}
