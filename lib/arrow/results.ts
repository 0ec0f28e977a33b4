// Wraps results as vectors and tables, with no copy of their values.

import type { Data, DataType, Table } from 'apache-arrow';
import type { Part, Result } from '../api/formula/format';
import { joinBits } from '../columns/bitmaps';
import type { Dictionary } from '../columns/dictionary';
import { decimalWidth, idOf, newDataType, TYPE_ID } from './data-types';
import type { Classes, Library } from './library';
import { textBuffers } from './strings';

/** Arrow then counts the nulls when it is first asked. */
const UNKNOWN = -1;
const NO_BITS = new Uint8Array(0);

/** The lengths that come of cutting equally long vectors wherever any of them has a boundary. */
export function commonLengths(vectors: { data: readonly Data[] }[]): number[] {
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
 * A chunk for each of `lengths`, which add up to the part's rows. Each gets bitmaps of its own,
 * because Arrow writes the whole of a bitmap for every chunk that has a share in it.
 */
export function chunksOf(
  arrow: Classes,
  type: DataType,
  part: Part,
  lengths = [part.rows],
): Data[] {
  const { buffer, byteOffset, byteLength } = part.values;
  const stride = decimalWidth(type) / 32 || 1;
  const values = stride > 1 ? new Uint32Array(buffer, byteOffset, byteLength / 4) : part.values;
  let start = 0;
  return lengths.map((length) => {
    const bits = (bitmap: Uint8Array): Uint8Array =>
      lengths.length === 1 ? bitmap : joinBits([{ bitmap, start, length }]);
    const own =
      idOf(type) === TYPE_ID.bool
        ? bits(values as Uint8Array)
        : values.subarray(start * stride, (start + length) * stride);
    const buffers = [undefined, own, part.validity ? bits(part.validity) : NO_BITS];
    start += length;
    return new arrow.Data(type, 0, length, part.validity ? UNKNOWN : 0, buffers as never);
  });
}

function chunkOf(
  arrow: Library,
  where: string,
  type: DataType,
  part: Part,
  strings: Dictionary,
): Data {
  if (arrow.DataType.isNull(type)) return arrow.makeData({ type, length: part.rows });
  if (!arrow.DataType.isUtf8(type)) return chunksOf(arrow, type, part)[0];
  const [valueOffsets, data] = textBuffers(where, part, strings);
  return arrow.makeData({ type, length: part.rows, valueOffsets, data, nullBitmap: part.validity });
}

/** It has a batch for each of the results' parts. */
export function newTable(
  arrow: Library,
  where: string,
  results: Result[],
  strings: Dictionary,
): Table {
  const fields = results.map(
    ({ name, type }) => new arrow.Field(name, newDataType(arrow, type), true),
  );
  const schema = new arrow.Schema(fields);
  const batches = (results[0]?.parts ?? []).map(({ rows }, at) => {
    const children = results.map(({ parts }, i) =>
      chunkOf(arrow, where, fields[i].type, parts[at], strings),
    );
    const type = new arrow.Struct(fields);
    return new arrow.RecordBatch(
      schema,
      arrow.makeData({ type, length: rows, nullCount: 0, children }),
    );
  });
  return new arrow.Table(schema, batches);
}
