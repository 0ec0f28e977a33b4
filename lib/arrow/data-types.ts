// Between Arrow's data types and those of formulas. One process can hold several copies of
// apache-arrow, so a type is known by its fields and never by its class.

import type * as Arrow from 'apache-arrow';
import type { DataType, Decimal, Dictionary, Float, Int, Timestamp } from 'apache-arrow';
import { BITS, FLAT, type Shape } from '../columns/column';
import { rangeError, typeError } from '../core/arguments';
import { decimal, MAX_PRECISION } from '../core/decimal-type';
import { FACTS, isElementType, type ElementType } from '../core/element-types';
import {
  elementTypeOf,
  isDecimal,
  isTime,
  type TimeUnit,
  type ValueType,
} from '../core/value-types';
import { timeType } from '../core/time-type';

/** As the Arrow format numbers them. */
export const TYPE_ID = {
  dictionary: -1,
  null: 1,
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  timestamp: 10,
  duration: 18,
  largeUtf8: 20,
  utf8View: 24,
};
const FLOATS = ['f16', 'f32', 'f64'];
const DATE_UNITS: TimeUnit[] = ['day', 'ms'];
const UNITS: TimeUnit[] = ['s', 'ms', 'us', 'ns'];
const UNIT_NAMES = {
  day: 'Day',
  s: 'Second',
  ms: 'Millisecond',
  us: 'Microsecond',
  ns: 'Nanosecond',
};

export const typeIdOf = (type: DataType): number => type.typeId;

export function isDataType(value: unknown): value is DataType {
  return typeof (value as Partial<DataType> | undefined)?.typeId === 'number';
}

export const isDictionary = (type: DataType): type is Dictionary<DataType> =>
  typeIdOf(type) === TYPE_ID.dictionary;

/** Zero unless it is a decimal. */
export const decimalWidth = (type: DataType): number =>
  typeIdOf(type) === TYPE_ID.decimal ? (type as Decimal).bitWidth : 0;

/** Arrow's own text for a decimal shows neither its width nor which number is the scale. */
function nameOf(type: DataType): string {
  if (isDictionary(type)) return `Dictionary<${nameOf(type.indices)}, ${nameOf(type.dictionary)}>`;
  if (!decimalWidth(type)) return (type as { toString(): string }).toString();
  return `Decimal${decimalWidth(type)}(${(type as Decimal).precision}, ${(type as Decimal).scale})`;
}

function unsupported(what: string, type: DataType, why: string): TypeError {
  return typeError(`${what} is ${nameOf(type)}, which is not supported (${why})`);
}

function precisionOf(what: string, type: Decimal): number {
  const { precision, bitWidth } = type;
  const most = bitWidth === 256 ? 2 * MAX_PRECISION : MAX_PRECISION;
  if (Number.isInteger(precision) && precision >= 1 && precision <= most) return precision;
  throw rangeError(`${what}: the precision of ${nameOf(type)} must be from 1 to ${most}`);
}

function toDecimal(what: string, type: Decimal): ValueType | undefined {
  const { scale, bitWidth } = type;
  if (![32, 64, 128, 256].includes(bitWidth)) return undefined;
  if (scale < 0 || scale > MAX_PRECISION)
    throw unsupported(what, type, `a scale must be from 0 to ${MAX_PRECISION}`);
  return decimal(Math.min(Math.max(precisionOf(what, type), scale), MAX_PRECISION), scale);
}

function plainTypeOf(what: string, type: DataType): ValueType | undefined {
  const { unit, timezone } = type as Timestamp;
  const element = (name: string): ElementType | undefined =>
    isElementType(name) ? name : undefined;
  switch (typeIdOf(type)) {
    case TYPE_ID.int:
      return element(`${(type as Int).isSigned ? 'i' : 'u'}${(type as Int).bitWidth}`);
    case TYPE_ID.float:
      return element(FLOATS[(type as Float).precision]);
    case TYPE_ID.bool:
      return 'bool';
    case TYPE_ID.utf8:
    case TYPE_ID.largeUtf8:
    case TYPE_ID.utf8View:
      return 'string';
    case TYPE_ID.decimal:
      return toDecimal(what, type as Decimal);
    case TYPE_ID.date:
      return DATE_UNITS[unit] && timeType('date', DATE_UNITS[unit]);
    case TYPE_ID.timestamp:
      return UNITS[unit] && timeType('timestamp', UNITS[unit], timezone || undefined);
    case TYPE_ID.duration:
      return UNITS[unit] && timeType('duration', UNITS[unit]);
    default:
      return undefined;
  }
}

/** A dictionary has the type of its values. */
export function valueTypeOf(what: string, type: DataType): ValueType {
  const found = plainTypeOf(what, isDictionary(type) ? type.dictionary : type);
  if (found) return found;
  const others =
    'Bool, decimals, strings, dates, timestamps, durations and dictionaries of these are';
  throw unsupported(what, type, `integers, Float32, Float64, ${others}`);
}

/** An argument that names the type to convert to. Undefined if it is not one of Arrow's. */
export function namedType(what: string, value: unknown): ValueType | undefined {
  if (!isDataType(value)) return undefined;
  const type = valueTypeOf(what, value);
  if (type === 'string' || isDictionary(value))
    throw unsupported(what, value, 'nothing is converted to it');
  if (decimalWidth(value) && precisionOf(what, value as Decimal) > MAX_PRECISION) {
    throw unsupported(what, value, `a result has at most ${MAX_PRECISION} digits`);
  }
  return type;
}

/** How Arrow holds a result. It has no integers of 128 bits, so they become decimals. */
export function resultShape(type: ValueType): Shape {
  if (type === 'bool') return { type, encoding: BITS };
  const own = type === 'i128' || type === 'u128' ? decimal(MAX_PRECISION, 0) : type;
  return { type: own, encoding: FLAT[elementTypeOf(own)] };
}

export function newDataType(arrow: typeof Arrow, type: ValueType): DataType {
  if (isDecimal(type)) return new arrow.Decimal(type.scale, type.precision, 128);
  if (isTime(type)) {
    const name = type.kind[0].toUpperCase() + type.kind.slice(1) + UNIT_NAMES[type.unit];
    return new arrow[name as 'TimestampSecond'](type.zone);
  }
  if (type === 'bool') return new arrow.Bool();
  if (type === 'string') return new arrow.Utf8();
  if (!isElementType(type)) return new arrow.Null();
  const { float, signed, bytes } = FACTS[type];
  return new arrow[`${float ? 'Float' : signed ? 'Int' : 'Uint'}${bytes * 8}` as 'Int8']();
}
