// Makes one chunk of several.

import { FACTS, type ElementType } from '../core/element-types';
import { bytesFor, copyBits } from './bitmaps';
import { hostBytes, spanOver, type Chunk, type Result, type Span } from './column';
import { arrayOver, newHostArray } from './host-arrays';

const NO_BYTES = new Uint8Array(0);

function grown(what: string, bytes: Uint8Array, least: number): Uint8Array {
  if (bytes.length >= least) return bytes;
  const larger = newHostArray(what, 'u8', Math.max(least, 2 * bytes.length));
  larger.set(bytes);
  return larger;
}

/** Chunks end to end. More can be added later, and what was given out before stays as it is. */
export class Joined {
  private rows = 0;
  private values: Uint8Array = NO_BYTES;
  private validity: Uint8Array = NO_BYTES;
  private hasNulls = false;

  constructor(private readonly element: ElementType) {}

  /** The chunks have an element for each row, and bitmaps for their validity. Gives all so far. */
  add(what: string, chunks: readonly Chunk<Span>[]): Chunk<Span> {
    const width = FACTS[this.element].bytes;
    const total = chunks.reduce((sum, { rows }) => sum + rows, this.rows);
    this.values = grown(what, this.values, total * width);
    this.validity = grown(what, this.validity, bytesFor(total));
    for (const { rows, values, validity } of chunks) {
      const bytes = hostBytes(values, 'to be joined');
      const first = values.start * width;
      this.values.set(bytes.subarray(first, first + rows * width), this.rows * width);
      const bitmap = validity && hostBytes(validity, 'to be joined');
      copyBits(this.validity, this.rows, { bitmap, start: validity?.start ?? 0, length: rows });
      this.hasNulls ||= bitmap !== undefined;
      this.rows += rows;
    }
    const buffer = total > 0 ? (this.values.buffer as ArrayBuffer) : new ArrayBuffer(0);
    return {
      rows: total,
      values: spanOver(arrayOver(this.element, buffer), total),
      validity: this.hasNulls ? spanOver(this.validity, total) : undefined,
    };
  }
}

/** The whole of a result whose conditions, if it has several chunks, are not packed. */
export function wholeOf(what: string, { chunks, encoding }: Result): Chunk<Span> {
  return chunks.length === 1 ? chunks[0] : new Joined(encoding.element).add(what, chunks);
}
