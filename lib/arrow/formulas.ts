// Formulas over Arrow. The expressions are those of the main API.

import type { RecordBatch, Table as ArrowTable, TypeMap, Vector, DataType } from 'apache-arrow';
import type { Index, lookup as plainLookup } from '../api/formulas';
import { toPlainColumn } from '../api/plain-columns';
import { tableOver } from '../api/table';
import type { Table } from '../api/table-types';
import { refuseExtra } from '../core/arguments';
import { builder } from '../program/expression';
import type { Expression } from '../program/expression-types';
import { lookupIn } from '../program/functions';
import type { Nulls } from '../program/kinds';
import { acceptTypes } from '../program/typing/casts';
import { ARROW } from './adapter';
import { namedType } from './data-types';
import type { ArrowKind, RowOfTypes, RowOfVectors } from './formula-types';
import { isChunked, vectorColumn } from './vectors';

acceptTypes(namedType);

type Batches<T> = T | Iterable<T> | AsyncIterable<T>;

/**
 * Starts a formula over a Table, a RecordBatch, an object of vectors, or a stream of any of these.
 * For IPC, use `fromIPC`. `select` and a grouped `aggregate` give a Table.
 *
 *     await from(table).groupBy('region').aggregate((r) => ({ due: r.amount.sum() }));
 */
export function from<T extends TypeMap>(
  table: ArrowTable<T> | RecordBatch<T>,
): Table<RowOfTypes<T>, 'arrow'>;
export function from<T extends TypeMap>(
  batches: Batches<ArrowTable<T> | RecordBatch<T>>,
): Table<RowOfTypes<T>, 'arrow'>;
export function from<V extends object>(
  batches: Iterable<V> | AsyncIterable<V>,
): Table<RowOfVectors<V>, 'arrow'>;
export function from<V extends object>(vectors: V): Table<RowOfVectors<V>, 'arrow'>;
export function from(data: unknown): unknown {
  refuseExtra('from', arguments, 1);
  return tableOver(ARROW, data);
}

/** The element of a vector, or of an array, at each row's `index`. */
export const lookup: typeof plainLookup &
  (<T extends DataType>(vector: Vector<T>, index: Index) => Expression<ArrowKind<T>, Nulls>) =
  builder(
    'lookup',
    2,
    lookupIn((what, array) =>
      isChunked(array) ? vectorColumn(what, array) : toPlainColumn(what, array),
    ),
  );
