// Wraps results as vectors and tables, with no copy of their values.

import type { Data, DataType, Table, Vector } from 'apache-arrow';
import { joinBits } from '../columns/bitmaps';
import type { Chunk, Result, Span } from '../columns/column';
import type { HostArray } from '../columns/host-arrays';
import type { NamedResults } from '../execute/select';
import {
  decimalWidth,
  typeIdOf,
  isDictionary,
  newDataType,
  TYPE_ID,
  valueTypeOf,
} from './data-types';
import { classesOf, libraryOf, type Classes, type Library } from './library';
import { textBuffers } from './strings';
import type { Chunked } from './vectors';

/** Arrow then counts the nulls when it is first asked. */
const UNKNOWN = -1;
const NO_BITS = new Uint8Array(0);

/** The lengths that come of cutting equally long vectors wherever any of them has a boundary. */
function commonLengths(vectors: Chunked[]): number[] {
  const cursors = vectors.map(({ data }) => ({ data, next: 0, end: 0 }));
  const lengths: number[] = [];
  for (let start = 0; ;) {
    let end = Infinity;
    for (const cursor of cursors) {
      const { data } = cursor;
      while (cursor.end === start && cursor.next < data.length)
        cursor.end += data[cursor.next++].length;
      end = Math.min(end, cursor.end);
    }
    if (end === start) return lengths.length > 0 ? lengths : [0];
    lengths.push(end - start);
    start = end;
  }
}

/**
 * A Data for each of `lengths`, which add up to the chunk's rows. Each gets bitmaps of its own, because
 * Arrow writes the whole of a bitmap for every Data that has a share in it.
 */
function dataOf(arrow: Classes, type: DataType, chunk: Chunk<Span>, lengths: number[]): Data[] {
  const array = chunk.values.storage.array as HostArray;
  const validity = chunk.validity?.storage.array as Uint8Array | undefined;
  const { buffer, byteOffset, byteLength } = array;
  const stride = decimalWidth(type) / 32 || 1;
  const values = stride > 1 ? new Uint32Array(buffer, byteOffset, byteLength / 4) : array;
  let start = 0;
  return lengths.map((length) => {
    const bits = (bitmap: Uint8Array): Uint8Array =>
      lengths.length === 1 ? bitmap : joinBits([{ bitmap, start, length }]);
    const own =
      typeIdOf(type) === TYPE_ID.bool
        ? bits(values as Uint8Array)
        : values.subarray(start * stride, (start + length) * stride);
    // The bitmap is copied because two results may share it, and setting an element writes to it.
    const buffers = [undefined, own, validity ? bits(validity).slice() : NO_BITS];
    start += length;
    return new arrow.Data(type, 0, length, validity ? UNKNOWN : 0, buffers as never);
  });
}

/** The result of an eager call. It has a chunk boundary wherever one of the `operands` has. */
export async function newVector(result: Result, operands: Chunked[]): Promise<Vector> {
  const [model] = operands;
  const isPlain = !isDictionary(model.type) && !decimalWidth(model.type);
  // The operand's own type and classes need no search for the library that they came from.
  const own =
    isPlain && String(result.type) === String(valueTypeOf('', model.type)) && classesOf(model);
  const classes = own || (await libraryOf(model.data[0]));
  const type = own ? model.type : newDataType(classes as Library, result.type);
  return new classes.Vector(dataOf(classes, type, result.chunks[0], commonLengths(operands)));
}

function childOf(arrow: Library, where: string, type: DataType, result: Result, at: number): Data {
  const chunk = result.chunks[at];
  const { rows: length, values, validity } = chunk;
  if (arrow.DataType.isNull(type)) return arrow.makeData({ type, length });
  if (!arrow.DataType.isUtf8(type)) return dataOf(arrow, type, chunk, [length])[0];
  const numbers = values.storage.array as Uint32Array;
  const [valueOffsets, data] = textBuffers(where, numbers, result.strings);
  const nullBitmap = validity?.storage.array as Uint8Array | undefined;
  return arrow.makeData({ type, length, valueOffsets, data, nullBitmap });
}

/** It has a batch for each of the results' chunks. */
export function newTable(arrow: Library, where: string, results: NamedResults): Table {
  const fields = results.map(
    ([name, { type }]) => new arrow.Field(name, newDataType(arrow, type), true),
  );
  const schema = new arrow.Schema(fields);
  const batches = (results[0]?.[1].chunks ?? []).map(({ rows }, at) => {
    const children = results.map(([, result], i) =>
      childOf(arrow, where, fields[i].type, result, at),
    );
    const type = new arrow.Struct(fields);
    return new arrow.RecordBatch(
      schema,
      arrow.makeData({ type, length: rows, nullCount: 0, children }),
    );
  });
  return new arrow.Table(schema, batches);
}
