// Tells native code how to read a column's values. native/host/text/values/description.cpp takes
// these numbers in the same order.

import { FACTS } from '../core/element-types';
import { ROUNDINGS } from '../core/operations';
import { isDecimal, isFloat, isTime, NANOSECONDS, scaleOf } from '../core/value-types';
import { toZone, type Zone } from '../core/zone-names';
import type { Calendar } from './date-notation';
import { Meaning } from './codes';
import type { Separators } from './notation';
import { storageOf, type ReadSettings, type ReadType } from './reading';
import { CYCLE_LENGTH, CYCLE_START, HISTORY_START, offsetAt, transitionsOf } from './zone-offsets';

/** All that decides how the values of one column are read. */
export interface Reading extends ReadSettings {
  readonly type: ReadType;
  readonly calendar: Calendar;
}

const codeOf = (character = '\0'): number => character.codePointAt(0) ?? 0;
const list = (items: number[][]): number[] => [items.length, ...items.flat()];

function text(string: string): number[] {
  const bytes = Buffer.from(string);
  return [bytes.length, ...bytes];
}

function meaningOf(type: ReadType): number {
  if (isTime(type)) return Meaning[type.kind];
  if (isDecimal(type)) return Meaning.decimal;
  if (type === 'bool') return Meaning.condition;
  if (type === 'string') return Meaning.string;
  return isFloat(type) ? Meaning.floating : Meaning.integer;
}

function takesRounding({ type, rounding }: Reading): boolean {
  // A float is always rounded to nearest. Only that rounding lets it become zero, or lose a bigint.
  if (isFloat(type)) return rounding === 'half_to_even';
  // One rounding serves all the columns of a table, and one that is meant for cents must not move a date.
  return isTime(type) && type.kind === 'date' ? rounding === 'floor' : true;
}

function target(reading: Reading): number[] {
  const { type, rounding } = reading;
  const { bytes, signed } = FACTS[storageOf(type)];
  const rounds = rounding && takesRounding(reading);
  return [
    meaningOf(type),
    type === 'string' ? 0 : bytes,
    Number(signed),
    isDecimal(type) ? type.precision : 0,
    scaleOf(type),
    isTime(type) ? Number(NANOSECONDS[type.unit]) : 1,
    rounds ? ROUNDINGS.indexOf(rounding) : -1,
  ];
}

function separators({ point, group, inner, last }: Separators): number[] {
  return [codeOf(point), codeOf(group), inner, last];
}

function calendar({ order, timeSeparator, words }: Calendar): number[] {
  const longestFirst = [...words].sort(([a], [b]) => b.length - a.length);
  const spellings = longestFirst.map(([word, meaning]) => [...text(word), meaning]);
  return [order, codeOf(timeSeparator), ...list(spellings)];
}

function offsets(zone: Zone): number[] {
  const transitions = transitionsOf(zone).map(({ at, before, after }) => [at, before, after]);
  return [offsetAt(zone, HISTORY_START), CYCLE_START, CYCLE_LENGTH, ...list(transitions)];
}

export function describe(where: string, reading: Reading): Float64Array {
  const { type, notation, currency, nulls } = reading;
  const aliases = [...notation.aliases].map((pair) => pair.map((character) => codeOf(character)));
  return Float64Array.from([
    ...target(reading),
    ...list(aliases.filter(([code]) => code >= 0x80)),
    ...separators(notation),
    ...text(notation.writtenGroup ?? ''),
    ...(currency?.separators ? [1, ...separators(currency.separators)] : [0]),
    ...list(isTime(type) ? [] : (currency?.symbols ?? []).map(text)),
    ...list(nulls.map(text)),
    ...calendar(reading.calendar),
    ...offsets(isTime(type) && type.zone ? toZone(where, type.zone) : 0),
  ]);
}
