// Arrow's vectors as columns, with no copy of their values.

import type { Data, DataType } from 'apache-arrow';
import { encodingOf, hasValidity, type Column, type Shape } from '../columns/column';
import { chunksOf, layoutOf, type DictionaryOf, type Layout } from './chunks';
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

/** All that follows from a vector's type. */
interface Typing extends Shape {
  dataType: DataType;
  values: Layout;
  indices: Layout | undefined;
}

function typingOf(what: string, dataType: DataType): Typing {
  const type = valueTypeOf(what, dataType);
  const values = layoutOf(isDictionary(dataType) ? dataType.dictionary : dataType, type);
  const indices = isDictionary(dataType)
    ? layoutOf(dataType.indices, valueTypeOf(what, dataType.indices))
    : undefined;
  // The spread is last, because V8 builds a new hidden class each time a property follows one.
  const encoding = encodingOf({ index: indices?.element, ...values });
  return { dataType, type, encoding, values, indices };
}

/** Reads one column, in one batch after another. They mostly share its type and its dictionary. */
export class VectorReader {
  private typing: Typing | undefined;

  /** Any of Arrow's columns may have nulls in a later batch, so one that `isStreamed` is nullable. */
  constructor(
    private readonly dictionaries = new Dictionaries(),
    private readonly isStreamed = false,
  ) {}

  columnOf(what: string, { type: dataType, data }: Chunked): Column {
    if (this.typing?.dataType !== dataType) this.typing = typingOf(what, dataType);
    const { type, encoding, values, indices } = this.typing;
    const chunks = chunksOf(what, data, indices ?? values, indices && this.lookUp(what, values));
    // A dictionary may have nulls of its own.
    const nullable = this.isStreamed || indices !== undefined || hasValidity({ chunks });
    const length = chunks.reduce((sum, { rows }) => sum + rows, 0);
    return { type, encoding, nullable, length, chunks };
  }

  private lookUp(what: string, values: Layout): DictionaryOf {
    this.dictionaries.beginBatch();
    return ({ dictionary }) =>
      this.dictionaries.chunksOf(what, (dictionary as Chunked | undefined)?.data ?? [], values);
  }
}

export const vectorColumn = (what: string, vector: Chunked): Column =>
  new VectorReader().columnOf(what, vector);
