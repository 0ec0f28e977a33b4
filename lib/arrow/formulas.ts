// Formulas over Arrow. The expressions are those of the main API.

import type { RecordBatch, Table as ArrowTable, TypeMap, Vector, DataType } from 'apache-arrow';
import type { Adapter } from '../api/adapter';
import type { Index, lookup as plainLookup } from '../api/tables/formulas';
import { toPlainColumn } from '../api/plain-columns';
import { toResult } from '../api/rows/to-rows';
import { tableOver } from '../api/tables/table';
import { rowsOfData, TableSource } from '../api/tables/table-source';
import type { Table } from '../api/tables/table-types';
import { refuseExtra } from '../core/arguments';
import { selecting } from '../execute/select';
import { builder } from '../program/expression';
import type { Expression } from '../program/expression-types';
import { lookupIn } from '../program/functions';
import type { Nulls } from '../program/kinds';
import { acceptTypes } from '../program/typing/casts';
import { namedType } from './data-types';
import type { ArrowKind, RowOfTypes, RowOfVectors, TableOfColumns } from './formula-types';
import { isChunked, vectorColumn } from './vectors';

acceptTypes(namedType);

type Batches<T> = T | Iterable<T> | AsyncIterable<T>;

/**
 * Starts a formula over a Table, a RecordBatch, an object of vectors or of this package's columns, or
 * a stream of any of these. For IPC, use `fromIPC`. `select` and a grouped `aggregate` give a Table.
 *
 *     await from(table).groupBy('region').aggregate((r) => ({ due: r.amount.sum() }));
 */
export interface From {
  <T extends TypeMap>(table: ArrowTable<T> | RecordBatch<T>): Table<RowOfTypes<T>, 'arrow'>;
  <T extends TypeMap>(
    batches: Batches<ArrowTable<T> | RecordBatch<T>>,
  ): Table<RowOfTypes<T>, 'arrow'>;
  <V extends object>(batches: Iterable<V> | AsyncIterable<V>): Table<RowOfVectors<V>, 'arrow'>;
  <V extends object>(vectors: V): Table<RowOfVectors<V>, 'arrow'>;
}

export const fromWith = (adapter: Adapter): From =>
  function from(data: unknown) {
    refuseExtra('from', arguments, 1);
    return tableOver(adapter, data);
  };

/**
 * An Arrow Table of an object of columns, such as the result of a formula over rows or a CSV file.
 *
 *     tableToIPC(await toArrow(await fromCsv('usage.csv', schema).select()));
 */
export type ToArrow = <C extends object>(columns: C) => Promise<TableOfColumns<C>>;

export const toArrowWith = (adapter: Adapter): ToArrow =>
  async function toArrow(columns: unknown) {
    refuseExtra('toArrow', arguments, 1);
    const where = 'toArrow';
    const source = new TableSource(adapter, rowsOfData(adapter, toResult(where, columns)));
    const request = { where, steps: [], planner: selecting((row) => row) };
    const { answer, origin } = await source.query(request, undefined);
    return adapter.tableOf(where, answer, origin) as never;
  };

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
