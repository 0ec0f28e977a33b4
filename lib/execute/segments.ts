// Cuts rows into segments, within which every column lies end to end.

import { spanOver, type Span } from '../columns/column';
import { newHostArray } from '../columns/host-arrays';
import { hasRows, type Input } from '../program/terms';
import type { Segment } from '../runtime/execution';
import type { Parts } from './column-reader';

function slice(input: Input, span: Span | undefined, from: number, rows: number): Span | undefined {
  if (!span || !hasRows(input) || (from === 0 && span.length === rows)) return span;
  return { storage: span.storage, start: span.start + from, length: rows };
}

/** A position among one column's chunks. */
export class Cursor {
  private at = 0;
  private from = 0;

  constructor(private readonly chunks: Parts[]) {}

  /** The rows left in this chunk, having passed over any that have none. */
  ahead(): number {
    const { chunks } = this;
    while (this.from === chunks[this.at].rows && this.at + 1 < chunks.length) {
      this.at++;
      this.from = 0;
    }
    return chunks[this.at].rows - this.from;
  }

  span(input: Input, rows: number): Span | undefined {
    return slice(input, this.chunks[this.at][input.part], this.from, rows);
  }

  advance(rows: number): void {
    this.from += rows;
  }
}

/**
 * Adds at least one segment to `segments`, with a cut wherever any column has one. For each input,
 * `sources` has the position of its cursor, or else its span.
 */
export function cut(
  segments: Segment[],
  total: number,
  cursors: Cursor[],
  inputs: Input[],
  sources: (number | Span | undefined)[],
): void {
  let left = total;
  do {
    let rows = left;
    for (const cursor of cursors) rows = Math.min(rows, cursor.ahead());
    const spans = sources.map((source, i) =>
      typeof source === 'number' ? cursors[source].span(inputs[i], rows) : source,
    );
    segments.push({ rows, inputs: spans });
    for (const cursor of cursors) cursor.advance(rows);
    left -= rows;
  } while (left > 0);
}

/** The same rows, in lists of segments that have at most `most` rows each. */
export function windowsOf(segments: Segment[], inputs: Input[], most: number): Segment[][] {
  const windows: Segment[][] = [[]];
  let room = most;
  for (const segment of segments) {
    let from = 0;
    do {
      if (room === 0) {
        windows.push([]);
        room = most;
      }
      const rows = Math.min(segment.rows - from, room);
      const spans = segment.inputs.map((span, i) => slice(inputs[i], span, from, rows));
      windows[windows.length - 1].push({ rows, inputs: spans });
      from += rows;
      room -= rows;
    } while (from < segment.rows);
  }
  return windows;
}

export const firstRowsOf = (segments: Segment[], inputs: Input[], rows: number): Segment[] => {
  const kept: Segment[] = [];
  for (const segment of segments) {
    const own = Math.min(segment.rows, rows);
    kept.push({
      rows: own,
      inputs: segment.inputs.map((span, i) => slice(inputs[i], span, 0, own)),
    });
    if ((rows -= own) === 0) break;
  }
  return kept;
};

export const rowsIn = (segments: Segment[]): number =>
  segments.reduce((sum, { rows }) => sum + rows, 0);

/** A segment of no rows, which refers to none of a batch's memory. */
export const emptyLike = ({ inputs }: Segment): Segment => ({
  rows: 0,
  inputs: inputs.map((span) => span && spanOver(newHostArray('from', span.storage.type, 0))),
});
