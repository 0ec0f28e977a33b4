// Arrow's vectors as columns, with no copy of their values.

import type { Data, DataType } from 'apache-arrow';
import { encodingOf, hasValidity, type Column } from '../columns/column';
import { chunksOf, layoutOf, type DictionaryOf } from './chunks';
import { typeIdOf, isDataType, isDictionary, TYPE_ID, valueTypeOf } from './data-types';
import { Dictionaries } from './dictionaries';

/** A Vector, or a column of a table. */
export interface Chunked {
  type: DataType;
  data: readonly Data[];
}

export function isChunked(value: unknown): value is Chunked {
  const { type, data } = (value ?? {}) as Partial<Chunked>;
  return isDataType(type) && Array.isArray(data);
}

export const lengthOf = (chunks: readonly { length: number }[]): number =>
  chunks.reduce((sum, { length }) => sum + length, 0);

/** Arrow gives the type Null to a column of no rows whose type it could not infer. */
export const isUntyped = ({ type, data }: Chunked): boolean =>
  typeIdOf(type) === TYPE_ID.null && lengthOf(data) === 0;

/** In a stream, the same `dictionaries` serve the column in every batch. */
export function vectorColumn(
  what: string,
  { type: dataType, data }: Chunked,
  dictionaries = new Dictionaries(),
): Column {
  const type = valueTypeOf(what, dataType);
  const values = layoutOf(isDictionary(dataType) ? dataType.dictionary : dataType, type);
  const indices = isDictionary(dataType)
    ? layoutOf(dataType.indices, valueTypeOf(what, dataType.indices))
    : undefined;
  dictionaries.beginBatch();
  const dictionaryOf: DictionaryOf = ({ dictionary }) =>
    dictionaries.chunksOf(what, (dictionary as Chunked | undefined)?.data ?? [], values);
  const chunks = chunksOf(what, data, indices ?? values, indices && dictionaryOf);
  return {
    type,
    // The spread is last, because V8 builds a new hidden class each time a property follows one.
    encoding: encodingOf({ index: indices?.element, ...values }),
    // A dictionary may have nulls of its own.
    nullable: indices !== undefined || hasValidity({ chunks }),
    length: chunks.reduce((sum, { rows }) => sum + rows, 0),
    chunks,
  };
}
