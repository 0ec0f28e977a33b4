// Cuts a batch at every chunk boundary of any of its columns.

import type { Slot } from '../../program/terms';
import type { Input, Segment } from '../../runtime/execution';

/** A position among one column's chunks. */
export class Cursor {
  readonly rows: number;
  private at = 0;
  private from = 0;

  constructor(private readonly chunks: Segment[]) {
    this.rows = chunks.reduce((sum, { rows }) => sum + rows, 0);
  }

  /** The rows left in this chunk, having passed over any that have none. */
  ahead(): number {
    const { chunks } = this;
    while (this.from === chunks[this.at].rows && this.at + 1 < chunks.length) {
      this.at++;
      this.from = 0;
    }
    return chunks[this.at].rows - this.from;
  }

  input({ part, perRow }: Slot, rows: number): Input | undefined {
    const input = this.chunks[this.at].inputs[part];
    if (!input || !perRow || (this.from === 0 && input.length === rows)) return input;
    return { column: input.column, start: input.start + this.from, length: rows };
  }

  advance(rows: number): void {
    this.from += rows;
  }
}

/** Adds at least one segment to `segments`. Each slot has a cursor, or else an input of its own. */
export function cut(
  segments: Segment[],
  total: number,
  cursors: Cursor[],
  slots: Slot[],
  sources: (Cursor | Input | undefined)[],
): void {
  let left = total;
  do {
    let rows = left;
    for (const cursor of cursors) rows = Math.min(rows, cursor.ahead());
    const inputs = sources.map((source, i) =>
      source instanceof Cursor ? source.input(slots[i], rows) : source,
    );
    segments.push({ rows, inputs });
    for (const cursor of cursors) cursor.advance(rows);
    left -= rows;
  } while (left > 0);
}
