// The dictionaries of one column, from chunk to chunk and from batch to batch.

import type { Data } from 'apache-arrow';
import type { Chunk } from '../columns/column';
import { bytesOf } from '../columns/host-arrays';
import { chunksOf, type Layout } from './chunks';

function bytesIn({ values, valueOffsets, nullBitmap, variadicBuffers }: Data): Uint8Array[] {
  const buffers: unknown[] = [values, valueOffsets, nullBitmap, ...(variadicBuffers ?? [])];
  return buffers.filter((buffer) => ArrayBuffer.isView(buffer)).map(bytesOf);
}

/**
 * Batches mostly share their dictionary, or add Data to the end of the last one. What has been seen
 * before gets the same chunks again, which tells the driver that it need not read them again.
 */
export class Dictionaries {
  private data: readonly Data[] = [];
  private chunks: readonly Chunk[] = [];
  /** By Data: its bytes when it was first seen. */
  private copies: Uint8Array[][] = [];

  /** With `mayBeRefilled`, a later batch may have the same Data with other bytes in it. */
  constructor(private readonly mayBeRefilled = false) {}

  beginBatch(): void {
    const isUnchanged = (copy: Uint8Array[], i: number): boolean => {
      const now = bytesIn(this.data[i]);
      return now.length === copy.length && now.every((x, j) => Buffer.compare(x, copy[j]) === 0);
    };
    if (!this.copies.every(isUnchanged)) this.forget();
  }

  chunksOf(what: string, data: readonly Data[], layout: Layout): readonly Chunk[] {
    if (data === this.data) return this.chunks;
    if (!this.data.every((each, i) => each === data[i])) this.forget();
    const added = data.slice(this.data.length);
    this.data = data;
    if (added.length === 0) return this.chunks;
    this.chunks = this.chunks.concat(added.flatMap((each) => chunksOf(what, [each], layout)));
    if (this.mayBeRefilled)
      for (const each of added) this.copies.push(bytesIn(each).map((bytes) => bytes.slice()));
    return this.chunks;
  }

  private forget(): void {
    [this.data, this.chunks, this.copies] = [[], [], []];
  }
}
