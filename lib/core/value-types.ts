// The types that a formula's values can have, and the element type that holds each.

import { DecimalType } from './decimal-type';
import { FACTS, type ElementType, type IntegerType } from './element-types';
import { TimeType } from './time-type';
import { sameZone } from './zone-names';

export { NANOSECONDS, TimeType, type TimeUnit } from './time-type';

/**
 * A `literal` waits for the type of whatever it is combined with. A column of a stream with no
 * batches is `unknown`: it is null, and so is whatever is computed from it.
 */
export type ValueType =
  ElementType | 'bool' | 'string' | 'literal' | 'unknown' | DecimalType | TimeType;

export const isDecimal = (type: ValueType): type is DecimalType => type instanceof DecimalType;

export const isTime = (type: ValueType): type is TimeType => type instanceof TimeType;

export const isFloat = (type: ValueType): type is 'f32' | 'f64' => type === 'f32' || type === 'f64';

export const isElement = (type: ValueType): type is ElementType =>
  typeof type === 'string' && type in FACTS;

export const isInteger = (type: ValueType): type is IntegerType =>
  isElement(type) && !isFloat(type);

export const isExact = (type: ValueType): type is IntegerType | DecimalType =>
  isDecimal(type) || isInteger(type);

export const scaleOf = (type: ValueType): number => (isDecimal(type) ? type.scale : 0);

export const sameType = (a: ValueType, b: ValueType): boolean =>
  a === b ||
  (isTime(a) && isTime(b) && a.kind === b.kind && a.unit === b.unit && sameZone(a.zone, b.zone));

/** The element type in which a program holds a value. A string is held as its dictionary number. */
export function elementTypeOf(type: ValueType): ElementType {
  if (isElement(type)) return type;
  if (isDecimal(type)) return 'i128';
  if (isTime(type)) return type.unit === 'day' ? 'i32' : 'i64';
  return type === 'string' ? 'u32' : 'u8';
}
