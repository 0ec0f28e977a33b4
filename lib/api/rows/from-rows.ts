// fromRows: a table over objects, with a property for each column.

import { expected, refuseExtra, toOptions, typeError } from '../../core/arguments';
import { toSchema, type Schema, type SchemaColumn } from '../../core/schema';
import { isPromise } from '../../execute/promises';
import type { Source } from '../../execute/feeds/source';
import { isIterable, keepError, passOver, type AnyIterable, type Pass } from '../../streams/passes';
import { READ_OPTIONS, toReadSettings, type ReadOptions } from '../../text/reading';
import type { RowOfSchema } from '../sources/schema-types';
import { tableOverSource } from '../tables/table';
import type { Table } from '../tables/table-types';
import { isCursor, isQueryResult, isRowsAndFields, passOverCursor, type Cursor } from './clients';
import { sliceOfAll, slicesOfArray, SlicesOfPass, type Slicing } from './passes';
import { Slicer } from './slicer';

/** Objects one after another, or what a query of `pg` gives: its result, or a cursor. */
export type Rows =
  | Iterable<object>
  | AsyncIterable<object>
  | { rows: readonly object[]; fields: readonly object[] }
  | Cursor;

/** A slice has about this many values. A larger one would save little more of the cost of its job. */
const VALUES_IN_A_SLICE = 2 ** 17;
/** An array of up to this many values is read at once. */
const VALUES_AT_ONCE = 2 ** 12;

function toInput(given: unknown): AnyIterable | Cursor {
  const what = 'fromRows: the rows';
  if (isQueryResult(given)) return given.rows;
  if (isRowsAndFields(given)) {
    throw typeError(`${what} are a query's [rows, fields]; write \`const [rows] = await ...\``);
  }
  if (isIterable(given) || isCursor(given)) return given;
  if (isPromise(given)) throw typeError(`${what} are a promise; await it first`);
  throw expected(what, 'an array, an iterable or an async iterable of objects', given);
}

/**
 * Starts a formula over objects, such as the rows of a database query or parsed JSON. The schema gives
 * the type of each property. Only those that the formula uses are read.
 *
 *     await fromRows(rows, { price: decimal(9, 2) }).aggregate((r) => ({ due: r.price.sum() }));
 */
export function fromRows<const S extends Schema>(
  rows: Rows,
  schema: S,
  options?: ReadOptions,
): Table<RowOfSchema<S>>;
export function fromRows(rows: unknown, schema: unknown, options?: unknown): unknown {
  refuseExtra('fromRows', arguments, 3);
  const input = toInput(rows);
  keepError(input);
  const columns = toSchema('fromRows', schema);
  const settings = toReadSettings('fromRows', toOptions('fromRows', options, READ_OPTIONS));
  const isArray = Array.isArray(input);
  // An iterable that hides a spent iterator would give the totals of no rows, with no warning.
  const history = { hadRows: false };

  const open = (where: string): Pass =>
    isIterable(input) ? passOver(where, input) : passOverCursor(where, input);
  const read: Source['read'] = (wanted: readonly SchemaColumn[], { where, signal }) => {
    const width = Math.max(wanted.length, 1);
    const slicing: Slicing = {
      where,
      signal,
      room: Math.ceil(VALUES_IN_A_SLICE / width),
      newSlicer: (room) => new Slicer(wanted, settings, room),
    };
    if (isArray && input.length * width <= VALUES_AT_ONCE) return sliceOfAll(input, slicing);
    if (isArray) return slicesOfArray(input, slicing);
    return new SlicesOfPass(open(where), slicing, history);
  };
  return tableOverSource({ schema: columns, read, discard: (where) => open(where).close() });
}
