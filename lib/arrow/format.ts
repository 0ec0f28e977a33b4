// Arrow's tables, record batches and objects of vectors, as the tables of formulas.

import type { Data, DataType, RecordBatch, Table } from 'apache-arrow';
import type { Format } from '../api/formula/format';
import { fieldOf } from '../api/formula/plain';
import { isRecord, typeError } from '../core/arguments';
import { idOf, resultTypeOf, TYPE_ID } from './data-types';
import { libraryOf } from './library';
import { isChunked, readerOf, toChunked, type Chunked } from './readers';
import { newTable } from './results';

type Tabular = Table | RecordBatch;

function isTabular(value: unknown): value is Tabular {
  const { schema, getChildAt } = (value ?? {}) as Partial<Tabular>;
  return typeof getChildAt === 'function' && Array.isArray(schema?.fields);
}

/** For each batch, the chunk that has the columns as its children. */
const structsOf = (table: Tabular): Data[] =>
  'batches' in table ? table.batches.map(({ data }) => data) : [table.data];

const lengthOf = (chunks: readonly Data[]): number =>
  chunks.reduce((sum, { length }) => sum + length, 0);

function columnOf(table: Tabular, name: string): Chunked | undefined {
  const { fields } = table.schema;
  const at = fields.findIndex((field) => field.name === name);
  if (at < 0) return undefined;
  if (fields.findLastIndex((field) => field.name === name) !== at) {
    throw typeError(`from: the table has more than one column named '${name}'`);
  }
  return {
    type: fields[at].type as Chunked['type'],
    data: structsOf(table).map(({ children }) => children[at]),
  };
}

function firstVector(record: object): Chunked | undefined {
  for (const name of Object.keys(record)) {
    const value = fieldOf(record, name);
    if (isChunked(value)) return value;
  }
  return undefined;
}

export const ARROW: Format = {
  tables: 'a Table, a RecordBatch or an object of vectors',
  packs: true,
  resultType: resultTypeOf,
  storageOf: () => 'i128',
  isBatch: (value): value is object => isTabular(value) || isRecord(value),
  isBlank: (batch) =>
    (batch as Partial<Tabular>).numRows === 0 &&
    isTabular(batch) &&
    batch.schema.fields.some(({ type }) => idOf(type as DataType) === TYPE_ID.null),
  names: (batch) =>
    isTabular(batch) ? batch.schema.fields.map(({ name }) => name) : Object.keys(batch),
  column: (batch, name) => (isTabular(batch) ? columnOf(batch, name) : fieldOf(batch, name)),
  open: readerOf,

  /** A RecordBatchReader over memory, or the iterator of an array. A generator may refill its arrays. */
  isStable: (stream) =>
    (stream as { isSync?(): boolean }).isSync?.() === true ||
    Object.prototype.toString.call(stream) === '[object Array Iterator]',

  rows(where, batch) {
    if (isTabular(batch)) return lengthOf(structsOf(batch));
    const [name] = Object.keys(batch);
    if (name === undefined) return 0;
    return lengthOf(
      (firstVector(batch) ?? toChunked(`${where}: column '${name}'`, fieldOf(batch, name))).data,
    );
  },

  async table(where, results, strings, model) {
    const chunks = model && (isTabular(model) ? structsOf(model) : firstVector(model)?.data);
    return newTable(await libraryOf(chunks?.[0]), where, results, strings);
  },
};
