// The adapter for Arrow's vectors, and for its tables, record batches and objects of vectors.

import type { Data, RecordBatch, Table } from 'apache-arrow';
import type { Adapter } from '../api/adapter';
import { fieldOf, ObjectBatch, type ColumnReading } from '../api/object-batch';
import { plainLength, toPlainColumn } from '../api/plain-columns';
import { columnOf, flatShape, spanOver } from '../columns/column';
import { expected, isRecord, typeError } from '../core/arguments';
import type { Batch } from '../execute/feeds/batch';
import { resultShape } from './data-types';
import { Dictionaries } from './dictionaries';
import { libraryOf, requiredLibrary, type Loader } from './library';
import { newTable, newVector } from './results';
import {
  isChunked,
  isUntyped,
  lengthOf,
  vectorColumn,
  VectorReader,
  type Chunked,
} from './vectors';

type Tabular = Table | RecordBatch;

export function isTabular(value: unknown): value is Tabular {
  const { schema, getChildAt } = (value ?? {}) as Partial<Tabular>;
  return typeof getChildAt === 'function' && Array.isArray(schema?.fields);
}

const NO_ROWS = { rows: 0, values: spanOver(new Uint8Array(0)), validity: undefined };
const UNTYPED = columnOf(flatShape('unknown'), NO_ROWS, true);

/** All that `libraryOf` needs of a Data, and none of its memory. */
const originOf = (data: Data | undefined): object | undefined =>
  data && { constructor: data.constructor };

/** In a stream, `readerOf` gives the reader of the column that has a name. */
function readingWith(readerOf?: (name: string) => VectorReader): ColumnReading {
  return {
    lengthOf: (what, value) => (isChunked(value) ? lengthOf(value.data) : plainLength(what, value)),
    toColumn(what, value, name) {
      if (!isChunked(value)) {
        const column = toPlainColumn(what, value, 'an Arrow vector, ');
        // A later batch may have a vector here, with nulls.
        return readerOf ? { ...column, nullable: true } : column;
      }
      if (isUntyped(value)) return UNTYPED;
      return readerOf ? readerOf(name).columnOf(what, value) : vectorColumn(what, value);
    },
  };
}

function tabularBatch(table: Tabular, reading: ColumnReading): Batch {
  const { fields } = table.schema;
  // For each record batch, the Data that has the columns as its children.
  const structs = 'batches' in table ? table.batches.map(({ data }) => data) : [table.data];
  const rows = lengthOf(structs);
  const vectorAt = (at: number): Chunked => ({
    type: fields[at].type as Chunked['type'],
    data: structs.map(({ children }) => children[at]),
  });
  return {
    names: () => fields.map(({ name }) => name),
    has: (name) => fields.some((field) => field.name === name),
    column(what, name) {
      const at = fields.findIndex((field) => field.name === name);
      if (fields.findLastIndex((field) => field.name === name) !== at)
        throw typeError(`from: the table has more than one column named '${name}'`);
      return reading.toColumn(what, vectorAt(at), name);
    },
    rows: () => rows,
    isBlank: rows === 0 && fields.some((_, at) => isUntyped(vectorAt(at))),
    origin: originOf(structs[0]),
  };
}

function batchOf(table: object, reading = readingWith(), mayBeRow = false): Batch {
  if (isTabular(table)) return tabularBatch(table, reading);
  const vectors = Object.keys(table)
    .map((name) => fieldOf(table, name))
    .filter(isChunked);
  const isBlank = vectors.some(isUntyped) && vectors.every(({ data }) => lengthOf(data) === 0);
  return new ObjectBatch(table, reading, {
    origin: originOf(vectors[0]?.data[0]),
    isBlank,
    mayBeRow,
  });
}

const NO_BATCH =
  'the RecordBatchReader gave no batch, so its source is empty, has failed or was read already; ' +
  "read it with fromIPC, which reports the source's own error";

/** A result is of the copy of apache-arrow that made the input, if any did. */
const tableMaker =
  (load: Loader): Adapter['tableOf'] =>
  async (where, results, origin) =>
    newTable(await (origin ? libraryOf(origin as Data) : load()), where, results);

export const ARROW: Adapter = {
  noun: 'a vector',
  tables: 'a Table, a RecordBatch or an object of vectors',
  hasOwnNulls: true,
  shapeOf: resultShape,
  timesAsText: false,

  operandOf: (what, value) => (isChunked(value) ? vectorColumn(what, value) : undefined),
  notAnOperand: (what, value, orScalar) =>
    expected(what, orScalar ? 'an Arrow vector, a number or a bigint' : 'an Arrow vector', value),
  resultsOf: (_, results, args) =>
    Promise.all(results.map((result) => newVector(result, args.filter(isChunked)))),

  isTable: (value): value is object => isTabular(value) || isRecord(value),
  batchOf,

  readingOf(stream) {
    const isSync = (stream as { isSync?(): boolean }).isSync?.();
    const isReader = isSync !== undefined;
    const isList = Object.prototype.toString.call(stream) === '[object Array Iterator]';
    // Only a generator or the like can write to its earlier batches.
    const mayRefill = !isReader && !isList && !Array.isArray(stream);
    const readers = new Map<string, VectorReader>();
    const reading = readingWith((name) => {
      let reader = readers.get(name);
      if (!reader)
        readers.set(name, (reader = new VectorReader(new Dictionaries(mayRefill), true)));
      return reader;
    });
    return {
      isStable: isSync === true || isList,
      whyEmpty: isReader ? NO_BATCH : undefined,
      batchOf(what, value) {
        if (!ARROW.isTable(value)) throw expected(what, ARROW.tables, value);
        return batchOf(value, reading, true);
      },
    };
  },

  tableOf: tableMaker(requiredLibrary),
};

/** The adapter of an entry point, whose copy of apache-arrow `load` gives. */
export const adapterUsing = (load: Loader): Adapter => ({ ...ARROW, tableOf: tableMaker(load) });
