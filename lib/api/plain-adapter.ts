// The adapter for this package's own arrays, and for tables that are objects of them.

import { hasClearBit, joinBits } from '../columns/bitmaps';
import { BITS, flatShape, type Chunk, type Result, type Span } from '../columns/column';
import { wholeOf } from '../columns/joining';
import { untypedColumn, withNulls } from '../columns/nullable';
import { expected, expectedArray, isRecord } from '../core/arguments';
import { listOf } from '../execute/strings/results';
import { arrayOf } from '../runtime/arrays';
import { Pace } from '../runtime/pace';
import type { Adapter } from './adapter';
import { ObjectBatch, type ColumnReading } from './object-batch';
import { arrayColumn, plainLength, toPlainColumn } from './plain-columns';

const COLUMNS: ColumnReading = {
  toColumn: (what, value) => toPlainColumn(what, value),
  lengthOf: plainLength,
};

/** An array, or `{ values, validity }` if the result is declared to hold nulls or turns out to. */
function withItsNulls(array: unknown, { rows, validity }: Chunk<Span>, nullable: boolean): unknown {
  const bitmap = validity?.storage.array as Uint8Array | undefined;
  if (validity?.storage.jobQueue) return { values: array, validity: bitmap };
  if (!nullable && !(bitmap && hasClearBit(bitmap, rows))) return array;
  return withNulls(array, bitmap ?? joinBits([{ bitmap, start: 0, length: rows }]));
}

function toUsers(where: string, result: Result): unknown {
  const { type, encoding, nullable } = result;
  if (type === 'unknown') return untypedColumn();
  const whole = wholeOf(where, result);
  const array = arrayOf(whole.values.storage, encoding === BITS ? 'u8' : type);
  return withItsNulls(array, whole, nullable);
}

async function stringsToUsers(where: string, result: Result): Promise<unknown> {
  const whole = wholeOf(where, result);
  const list = await listOf(result.strings, whole.values.storage.array as Uint32Array);
  return withItsNulls(list, whole, result.nullable);
}

export const PLAIN: Adapter = {
  noun: 'an array',
  tables: 'an object of columns',
  hasOwnNulls: false,
  shapeOf: flatShape,
  timesAsText: true,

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
  async tableOf(where, results) {
    const columns: [string, unknown][] = [];
    const pace = new Pace();
    for (const [name, result] of results) {
      // The chunks of a stream are copied into one array.
      if (result.chunks.length > 1 && pace.isDue) await pace.rest();
      const isText = result.type === 'string';
      columns.push([name, isText ? await stringsToUsers(where, result) : toUsers(where, result)]);
    }
    return Object.fromEntries(columns);
  },
};
