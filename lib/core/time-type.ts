// The types of dates, timestamps and durations.

import { inspect } from 'node:util';
import { expected, refuseExtra, toChoice } from './arguments';
import { toZone } from './zone-names';

export const NANOSECONDS = {
  day: 86_400_000_000_000n,
  s: 1_000_000_000n,
  ms: 1_000_000n,
  us: 1_000n,
  ns: 1n,
};
export type TimeUnit = keyof typeof NANOSECONDS;

const CLOCK_UNITS = ['s', 'ms', 'us', 'ns'] as const;
export type ClockUnit = (typeof CLOCK_UNITS)[number];

export type TimeKind = 'date' | 'timestamp' | 'duration';

/**
 * A time is a count of units, which for a date or a timestamp starts in 1970. A timestamp with a
 * zone counts from midnight UTC, whatever the zone is. One without is a clock time in no known zone.
 */
export class TimeType<K extends TimeKind = TimeKind> {
  constructor(
    readonly kind: K,
    readonly unit: TimeUnit,
    readonly zone?: string,
  ) {
    Object.freeze(this);
  }

  toString(): string {
    return `${this.kind}(${this.unit}${this.zone ? `, ${this.zone}` : ''})`;
  }

  [inspect.custom](): string {
    return String(this);
  }
}

/** A type of time as users write it. */
export type TimeTypeName<K extends TimeKind = TimeKind> = K extends 'date' ? 'date' : TimeType<K>;

export type TimeKindOf<Name> = Name extends TimeType<infer K> ? K : Extract<Name, 'date'>;

const byName = new Map<string, TimeType>();

/** Gives the same object for the same arguments, so that `===` compares types that are spelt alike. */
export function timeType<K extends TimeKind>(kind: K, unit: TimeUnit, zone?: string): TimeType<K> {
  const name = `${kind} ${unit} ${zone ?? ''}`;
  if (!byName.has(name)) byName.set(name, new TimeType(kind, unit, zone));
  return byName.get(name) as TimeType<K>;
}

/** The type that users call `'date'`. Only Arrow has dates in another unit. */
export const DATE = timeType('date', 'day');

/**
 * The type of instants that are counted in `unit`. The zone, an IANA name or an offset, decides which
 * day an instant belongs to. With none, the values are times on a clock in no known zone.
 *
 *     const at = timestamp('ms', 'Europe/Paris');
 */
export function timestamp(unit: ClockUnit, zone?: string): TimeType<'timestamp'> {
  refuseExtra('timestamp', arguments, 2);
  const own = toChoice('timestamp: the unit', unit, CLOCK_UNITS);
  if (zone !== undefined) {
    if (typeof zone !== 'string') throw expected('timestamp: the zone', 'a string', zone);
    toZone('timestamp', zone);
  }
  return timeType('timestamp', own, zone);
}

/** The type of lengths of time that are counted in `unit`. */
export function duration(unit: ClockUnit): TimeType<'duration'> {
  refuseExtra('duration', arguments, 1);
  return timeType('duration', toChoice('duration: the unit', unit, CLOCK_UNITS));
}

/** Undefined unless the value is `'date'`, or was made by `timestamp` or `duration`. */
export function timeTypeOf(value: unknown): TimeType | undefined {
  if (value === 'date') return DATE;
  return value instanceof TimeType ? (value as TimeType) : undefined;
}

export const publicTimeType = (type: TimeType): TimeTypeName =>
  type === DATE ? 'date' : (type as TimeTypeName);
