// `toRows` of Arrow's tables and vectors.

import type { RecordBatch, Table, TypeMap } from 'apache-arrow';
import {
  cellsOfArray,
  plainCells,
  rowsOfCells,
  rowsOfRecord,
  withNullCells,
  type Cells,
} from '../api/rows/to-rows';
import { columnOf, FLAT, type Column } from '../columns/column';
import { Joined } from '../columns/joining';
import { INVALID_TEXT } from '../columns/strings';
import { refuseExtra } from '../core/arguments';
import { DomainError } from '../core/errors';
import { elementTypeOf } from '../core/value-types';
import { ColumnReader } from '../execute/column-reader';
import { Numbering } from '../execute/strings/numbering';
import { Unnumbered } from '../execute/strings/unnumbered';
import { arrayOf } from '../runtime/arrays';
import { ARROW, isTabular } from './adapter';
import type { CellOfType, RowsOfVectors } from './formula-types';
import { isChunked, isUntyped, vectorColumn } from './vectors';

function cellsOfColumn(what: string, column: Column): Cells {
  const { type, length } = column;
  if (length === 0) return [];
  const encoding = FLAT[elementTypeOf(type)];
  const numbering = new Numbering('toRows');
  const reader = new ColumnReader(encoding, new Unnumbered().readerFor(what, numbering, true));
  const table = reader.tableOfColumn(what, column, 'now');
  // Joining gives arrays of the column's own length, which start where it does.
  const chunk = new Joined(encoding.element).add(what, [table]);
  const values = arrayOf(chunk.values.storage, type);
  const flat = columnOf({ type, encoding }, chunk);
  if (type !== 'string') return withNullCells(cellsOfArray(values, type), flat);
  const strings = numbering.table();
  numbering.close();
  const numbers = withNullCells(values as Uint32Array, flat);
  return Array.from(numbers, (number, index) => {
    if (number === INVALID_TEXT)
      throw new DomainError(`${what} is not UTF-8 in row ${index}`, { index });
    return number === null ? null : strings.at(number as number);
  });
}

function cellsOf(what: string, value: unknown): Cells {
  if (!isChunked(value)) return plainCells(what, value);
  return isUntyped(value) ? [] : cellsOfColumn(what, vectorColumn(what, value));
}

/** As the main API's `toRows`, and also of a Table, a RecordBatch or an object of vectors. */
export function toRows<T extends TypeMap>(
  table: Table<T> | RecordBatch<T>,
): { -readonly [K in keyof T]: CellOfType<T[K]> }[];
export function toRows<C extends object>(columns: C): RowsOfVectors<C>;
export function toRows(given: unknown): unknown {
  refuseExtra('toRows', arguments, 1);
  if (!isTabular(given)) return rowsOfRecord(given, cellsOf);
  const batch = ARROW.batchOf(given);
  const names = batch.names();
  const columns = names.map((name) => {
    const what = `toRows: column '${name}'`;
    return cellsOfColumn(what, batch.column(what, name));
  });
  return rowsOfCells(names, columns);
}
