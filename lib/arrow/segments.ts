// Cuts vectors at every chunk boundary of any of them, so that each piece is one plain call.

import type { Data } from 'apache-arrow';
import { newHostArray, type HostArray } from '../core/host-arrays';
import { Int128Array } from '../core/wide-arrays';
import type { ElementType } from '../core/element-types';
import { addNulls, allValid } from './bitmaps';
import { requireSameLength, type Input } from './inputs';

export interface Segment {
  /** The index in the vectors of its first element. */
  start: number;
  length: number;
  /** For each input, a view of its values. */
  columns: HostArray[];
  /** Null where any input is. Never an input's own bitmap, so a result may keep it. */
  validity: Uint8Array | undefined;
}

// Slicing a chunk narrows its values but not its bitmap: `offset` applies to the bitmap alone.
function viewOf(chunk: Data, type: ElementType, from: number, length: number): HostArray {
  const values = chunk.values as HostArray;
  if (type !== 'i128') return values.subarray(from, from + length);
  return new Int128Array(values.buffer, values.byteOffset + from * 16, length);
}

/** In order, and at least one, so that an empty call still has its arguments checked. */
export function split(where: string, inputs: Input[]): Segment[] {
  requireSameLength(where, inputs);
  const total = inputs[0].vector.length;
  if (total === 0) {
    const columns = inputs.map(({ type }) => newHostArray(where, type, 0));
    return [{ start: 0, length: 0, columns, validity: undefined }];
  }

  const cursors = inputs.map(({ vector, type }) => ({ chunks: vector.data, type, i: 0, from: 0 }));
  const segments: Segment[] = [];
  for (let start = 0; start < total;) {
    for (const cursor of cursors) {
      while (cursor.from === cursor.chunks[cursor.i].length) {
        cursor.i++;
        cursor.from = 0;
      }
    }
    const length = Math.min(...cursors.map(({ chunks, i, from }) => chunks[i].length - from));
    const segment: Segment = { start, length, columns: [], validity: undefined };
    for (const cursor of cursors) {
      const chunk = cursor.chunks[cursor.i];
      segment.columns.push(viewOf(chunk, cursor.type, cursor.from, length));
      if (chunk.nullCount > 0 && chunk.nullBitmap?.length) {
        segment.validity ??= allValid(length);
        addNulls(segment.validity, 0, chunk.nullBitmap, chunk.offset + cursor.from, length);
      }
      cursor.from += length;
    }
    segments.push(segment);
    start += length;
  }
  return segments;
}

/** A copy of the segments as one, for work whose state cannot pass from one call to the next. */
export function join(where: string, inputs: Input[], segments: Segment[]): Segment {
  const { length } = inputs[0].vector;
  const columns = inputs.map(({ type }) => newHostArray(where, type, length));
  let validity: Uint8Array | undefined;
  for (const segment of segments) {
    columns.forEach((column, i) => column.set(segment.columns[i] as never, segment.start));
    if (!segment.validity) continue;
    addNulls((validity ??= allValid(length)), segment.start, segment.validity, 0, segment.length);
  }
  return { start: 0, length, columns, validity };
}
