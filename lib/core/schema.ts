// Schemas, which give the type of each column before any row has been read.

import { inspect } from 'node:util';
import { expected, isRecord, refuseExtra, typeError } from './arguments';
import { isDecimalType, type DecimalType } from './decimal-type';
import { ELEMENT_TYPES, isElementType, type ElementType } from './element-types';
import { DATE, TimeType, timeTypeOf } from './time-type';

/** The type of a column's values, as users write it. */
export type PlainType = ElementType | DecimalType | TimeType | 'bool' | 'string' | 'date';

/** Made by `nullable`. */
export class NullableType<T extends PlainType = PlainType> {
  // Keeps TypeScript from taking any object with a `type` for one.
  declare private readonly nullable: never;

  constructor(readonly type: T) {
    Object.freeze(this);
  }

  toString(): string {
    return `nullable(${String(this.type)})`;
  }

  [inspect.custom](): string {
    return String(this);
  }
}

export type SchemaType = PlainType | NullableType;
export type Schema = Readonly<Record<string, SchemaType>>;

export type ColumnType = Exclude<PlainType, 'date'>;

/** A type that has been checked. */
export interface Declared {
  type: ColumnType;
  nullable: boolean;
}

export interface SchemaColumn extends Declared {
  name: string;
}

const TYPES =
  "decimal(precision, scale), timestamp(unit, zone), duration(unit), nullable(type) or one of '" +
  `${[...ELEMENT_TYPES, 'bool', 'string', 'date'].join("', '")}'`;

function toColumnType(what: string, given: unknown): ColumnType {
  if (given === 'date') return DATE;
  if (given === 'bool' || given === 'string' || isElementType(given)) return given;
  if (isDecimalType(given) || given instanceof TimeType) return given;
  throw expected(what, TYPES, given);
}

export function toDeclared(what: string, given: unknown): Declared {
  const isNullable = given instanceof NullableType;
  return { type: toColumnType(what, isNullable ? given.type : given), nullable: isNullable };
}

export function toSchema(where: string, given: unknown): SchemaColumn[] {
  if (
    !isRecord(given) ||
    isDecimalType(given) ||
    timeTypeOf(given) ||
    given instanceof NullableType
  ) {
    const wanted =
      "an object with a type for each column, as in { price: decimal(9, 2), id: 'i64' }";
    throw expected(`${where}: the schema`, wanted, given);
  }
  const schema = Object.entries(given).map(([name, written]) => {
    const { type, nullable } = toDeclared(`${where}: the type of column '${name}'`, written);
    return { name, type, nullable };
  });
  if (schema.length === 0) throw typeError(`${where}: the schema needs at least one column`);
  return schema;
}

/**
 * The type of a column that may hold nulls. In any other column a null is a bad row.
 *
 *     fromRows(rows, { id: 'i64', discount: nullable(decimal(9, 2)) });
 */
export function nullable<const T extends PlainType>(type: T | NullableType<T>): NullableType<T> {
  refuseExtra('nullable', arguments, 1);
  if (type instanceof NullableType) return type;
  toColumnType('nullable: the type', type);
  return new NullableType(type);
}
