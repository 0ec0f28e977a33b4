// Formulas over Arrow. The expressions are those of the main API.

import type { RecordBatch, Table as ArrowTable, TypeMap, Vector, DataType } from 'apache-arrow';
import { Fixed } from '../api/formula/format';
import { lookUp, lookUpPlain } from '../api/formula/lookup';
import type { Index, lookup as plainLookup } from '../api/formulas';
import { tableOver } from '../api/formula/table';
import type { Table } from '../api/formula/types';
import { refuseExtra } from '../core/arguments';
import { builder } from '../program/expression';
import type { Expression } from '../program/expression-types';
import type { Nulls } from '../program/kinds';
import { acceptTypes } from '../program/typing/casts';
import type { Dictionary } from '../columns/dictionary';
import type { Input } from '../runtime/execution';
import { hasNulls, layoutOf, type Layout } from './chunks';
import { isDictionary, namedType, unsupported, valueTypeOf } from './data-types';
import { ARROW } from './format';
import type { ArrowKind, RowOfTypes, RowOfVectors } from './formula-types';
import { isChunked, type Chunked } from './readers';
import { Numbering } from './strings';
import { Tables, tableTerm } from './tables';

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

const WHAT = 'lookup: the array';

class VectorTable extends Fixed {
  constructor(
    private readonly vector: Chunked,
    private readonly layout: Layout,
  ) {
    super();
  }

  inputs(strings: Dictionary): (Input | undefined)[] {
    const numbering = this.layout.type === 'string' ? new Numbering(strings, true) : undefined;
    return new Tables(this.layout, numbering).of(WHAT, this.vector.data);
  }
}

/** The element of a vector, or of an array, at each row's `index`. */
export const lookup: typeof plainLookup &
  (<T extends DataType>(vector: Vector<T>, index: Index) => Expression<ArrowKind<T>, Nulls>) =
  builder('lookup', 2, (call, [array, index]) => {
    if (!isChunked(array)) return lookUpPlain(call, array, index);
    const { type, data } = array;
    if (isDictionary(type)) throw unsupported(WHAT, type, 'look in its values instead');
    const layout = layoutOf(type, valueTypeOf(WHAT, type));
    const length = data.reduce((sum, chunk) => sum + chunk.length, 0);
    const nullable = data.some(hasNulls);
    return lookUp(call, index, length, (look) => {
      const node = look(layout.element, new VectorTable(array, layout), nullable);
      return tableTerm('the array', layout, nullable, () => node);
    });
  });
