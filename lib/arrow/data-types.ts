// Between Arrow's data types and element types. One process can hold several copies of
// apache-arrow, so a type is known by its fields and never by its class.

import type * as Arrow from 'apache-arrow';
import type { DataType, Decimal, Float, Int } from 'apache-arrow';
import { toElementType, typeError } from '../core/arguments';
import { FACTS, isElementType, type ElementType } from '../core/element-types';

/** As the Arrow format numbers them. */
const TYPE_ID = { int: 2, float: 3, decimal: 7 };
const FLOAT_BY_PRECISION = ['f16', 'f32', 'f64'];

const idOf = (type: DataType): number => type.typeId;

export function isDataType(value: unknown): value is DataType {
  return typeof (value as Partial<DataType> | undefined)?.typeId === 'number';
}

export function isDecimal(type: DataType): type is Decimal {
  return idOf(type) === TYPE_ID.decimal;
}

/** Arrow's own text for a decimal shows neither its width nor which number is the scale. */
export function nameOf(type: DataType): string {
  if (isDecimal(type)) return `Decimal${type.bitWidth}(${type.precision}, ${type.scale})`;
  return (type as { toString(): string }).toString();
}

function storageOf(type: DataType): string | undefined {
  if (isDecimal(type)) return type.bitWidth === 128 ? 'i128' : undefined;
  if (idOf(type) === TYPE_ID.float) return FLOAT_BY_PRECISION[(type as Float).precision];
  if (idOf(type) !== TYPE_ID.int) return undefined;
  return `${(type as Int).isSigned ? 'i' : 'u'}${(type as Int).bitWidth}`;
}

/** A Decimal128 is stored as i128, and is refused unless the operation takes `decimals`. */
export function elementTypeOf(what: string, type: DataType, decimals = false): ElementType {
  const storage = storageOf(type);
  if (isElementType(storage) && (decimals || !isDecimal(type))) return storage;
  const supported = isElementType(storage)
    ? 'decimals have only add, sub, sum, min and max'
    : 'vectors of integers, Float32, Float64 and Decimal128 are';
  throw typeError(`${what} is ${nameOf(type)}, which is not supported (${supported})`);
}

/** An argument that names a type, either as Arrow does or as the rest of this package does. */
export function toNamedType(what: string, value: unknown): ElementType {
  return isDataType(value) ? elementTypeOf(what, value) : toElementType(what, value);
}

/** The copy that made `type`, or else the one that `require` finds. */
async function copyOfArrow(type: DataType): Promise<typeof Arrow> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const required = require('apache-arrow') as typeof Arrow;
  if (type instanceof required.DataType) return required;
  const imported = await import('apache-arrow').catch(() => required);
  return (type as unknown) instanceof imported.DataType ? imported : required;
}

/** A type from the same copy of apache-arrow as `sibling`, whose visitors may know no other. */
export async function newDataType(
  type: ElementType | 'bool',
  sibling: DataType,
): Promise<DataType> {
  const arrow = await copyOfArrow(sibling);
  if (type === 'bool') return new arrow.Bool();
  // Only widening gives an i128, and a product of two i64 has at most 38 digits.
  if (type === 'i128') return new arrow.Decimal(0, 38, 128);
  const { float, signed, bytes } = FACTS[type];
  return new arrow[`${float ? 'Float' : signed ? 'Int' : 'Uint'}${bytes * 8}` as 'Int8']();
}
