// The adapter for this package's own arrays, and for tables that are objects of them.

import { hasClearBit, joinBits } from '../columns/bitmaps';
import { BITS, flatShape, type Result } from '../columns/column';
import { wholeOf } from '../columns/joining';
import { untypedColumn, withNulls } from '../columns/nullable';
import { expected, expectedArray, isRecord } from '../core/arguments';
import { arrayOf } from '../runtime/arrays';
import type { Adapter } from './adapter';
import { ObjectBatch, type ColumnReading } from './object-batch';
import { arrayColumn, plainLength, toPlainColumn } from './plain-columns';

const COLUMNS: ColumnReading = { toColumn: (what, value) => toPlainColumn(what, value), lengthOf: plainLength };

/** An array, or `{ values, validity }` if the result is declared to hold nulls or turns out to. */
function toUsers(where: string, result: Result): unknown {
  const { type, encoding, nullable, strings } = result;
  if (type === 'unknown') return untypedColumn();
  const { rows, values, validity } = wholeOf(where, result);
  const { storage } = values;
  const array =
    type === 'string'
      ? Array.from(storage.array as Uint32Array, (number) => strings[number])
      : arrayOf(storage, encoding === BITS ? 'u8' : type);
  const bitmap = validity?.storage.array as Uint8Array | undefined;
  if (validity?.storage.jobQueue) return { values: array, validity: bitmap };
  if (!nullable && !(bitmap && hasClearBit(bitmap, rows))) return array;
  return withNulls(array, bitmap ?? joinBits([{ bitmap, start: 0, length: rows }]));
}

export const PLAIN: Adapter = {
  noun: 'an array',
  tables: 'an object of columns',
  hasOwnNulls: false,
  shapeOf: flatShape,

  operandOf: arrayColumn,
  notAnOperand: (what, value, orScalar) =>
    expectedArray(
      what,
      orScalar
        ? 'a typed array, a DeviceArray, a number or a bigint'
        : 'a typed array or a DeviceArray',
      value,
    ),
  resultsOf: (where, results) => results.map((result) => toUsers(where, result)),

  isTable: isRecord,
  batchOf: (table) => new ObjectBatch(table, COLUMNS),
  readingOf: () => ({
    isStable: false,
    batchOf(what, value) {
      if (!isRecord(value)) throw expected(what, PLAIN.tables, value);
      return new ObjectBatch(value, COLUMNS, { mayBeRow: true });
    },
  }),
  tableOf: (where, results) =>
    Object.fromEntries(results.map(([name, result]) => [name, toUsers(where, result)])),
};
