// Results as plain objects, whose values JSON and database clients take without changing them.

import { bitAt } from '../../columns/bitmaps';
import { hostBytes, type Column } from '../../columns/column';
import { DecimalArray } from '../../columns/decimal-array';
import {
  expected,
  expectedArray,
  hasValuesAndValidity,
  isArrow,
  isRecord,
  refuseExtra,
  typeError,
} from '../../core/arguments';
import { decimal, MAX_PRECISION } from '../../core/decimal-type';
import { FACTS } from '../../core/element-types';
import { isElement, isFloat, type ValueType } from '../../core/value-types';
import { isPromise } from '../../execute/promises';
import { commonLength } from '../../execute/reader';
import { allocationOf } from '../../runtime/device-array';
import { toPlainColumn } from '../plain-columns';
import { newRows } from './properties';
import type { RowsOf } from './row-types';

/** A column's values as a row has them. */
export type Cells = ArrayLike<unknown>;

/** JSON would make null of a NaN and of an infinity. */
const floatCell = (x: number): number | string => (Number.isFinite(x) ? x : String(x));

function mapped<T>(list: ArrayLike<T>, change: (value: T) => unknown): unknown[] {
  const cells = new Array<unknown>(list.length);
  for (let i = 0; i < cells.length; i++) cells[i] = change(list[i]);
  return cells;
}

/** The cells of one of this package's host arrays, which holds `type`. */
export function cellsOfArray(values: object, type: ValueType): Cells {
  if (Array.isArray(values)) return values as string[];
  if (type === 'bool') return mapped(values as Uint8Array, (bit) => bit !== 0);
  if (isFloat(type)) return mapped(values as Float64Array, floatCell);
  if (isElement(type) && FACTS[type].bytes <= 4) return values as Int32Array;
  if (type === 'u64') return mapped(values as BigUint64Array, String);
  // A DecimalArray writes most values without making a bigint of each.
  if (type === 'i64' || type === 'i128')
    return new DecimalArray(values as BigInt64Array, decimal(MAX_PRECISION, 0)).toJSON();
  return (values as { toJSON(): string[] }).toJSON();
}

/** `cells`, with null wherever the column's one chunk has a null. */
export function withNullCells(cells: Cells, { chunks, encoding }: Column): Cells {
  const [{ validity }] = chunks;
  if (!validity) return cells;
  const bytes = hostBytes(validity, 'to become rows');
  const result = new Array<unknown>(cells.length);
  for (let i = 0, at = validity.start; i < result.length; i++, at++)
    result[i] = (encoding.masked ? bytes[at] : bitAt(bytes, at)) ? cells[i] : null;
  return result;
}

export function plainCells(what: string, given: unknown): Cells {
  const values = hasValuesAndValidity(given) ? given.values : given;
  if (allocationOf(values)) throw typeError(`${what} is on a device; download it first`);
  const column = toPlainColumn(what, given);
  const cells = withNullCells(cellsOfArray(values as object, column.type), column);
  if (!Array.isArray(values)) return cells;
  const mayBeNull = cells !== values;
  const other = (cells as unknown[]).findIndex(
    (cell) => typeof cell !== 'string' && !(mayBeNull && cell === null),
  );
  if (other < 0) return cells;
  throw expected(`${what}: element ${other}`, 'a string', cells[other]);
}

export function rowsOfCells(names: string[], columns: Cells[]): object[] {
  if (names.length === 0) return [];
  return newRows(
    names,
    columns,
    commonLength('toRows', columns, (i) => `column '${names[i]}'`),
  );
}

const isScalar = (value: unknown): boolean =>
  value === null || ['string', 'number', 'bigint', 'boolean'].includes(typeof value);

function scalarCell(value: unknown): unknown {
  if (typeof value === 'number') return floatCell(value);
  return typeof value === 'bigint' ? String(value) : value;
}

/** Refuses anything but an object of columns or of scalars, such as a call gives once it is awaited. */
export function toResult(where: string, given: unknown): object {
  const what = `${where}: the result`;
  if (isPromise(given)) throw typeError(`${what} is a promise; await it first`);
  if (isArrow(given) || !isRecord(given)) throw expectedArray(what, 'an object of columns', given);
  const { aggregate } = given as { aggregate?: unknown };
  if (typeof aggregate === 'function')
    throw typeError(`${what} is a table that has yet to run; pass \`await table.select()\``);
  return given;
}

/** The rows of an object of columns, or the one row of an object of scalars. */
export function rowsOfRecord(given: unknown, cellsOf: typeof plainCells): object[] {
  const result = toResult('toRows', given);
  const [names, values] = [Object.keys(result), Object.values(result) as unknown[]];
  const columns = values.every(isScalar)
    ? values.map((value) => [scalarCell(value)])
    : values.map((value, i) => cellsOf(`toRows: column '${names[i]}'`, value));
  return rowsOfCells(names, columns);
}

/**
 * An object for each row of a result. Decimals, times and integers of 64 bits or more are strings.
 * The totals of an `aggregate` with no groups are one row.
 *
 *     response.json(toRows(await orders.groupBy('customer').aggregate(totals)));
 */
export function toRows<C extends object>(columns: C): RowsOf<C>;
export function toRows(columns: unknown): unknown {
  refuseExtra('toRows', arguments, 1);
  return rowsOfRecord(columns, plainCells);
}
