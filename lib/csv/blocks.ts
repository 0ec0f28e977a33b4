// Gathers a source's bytes into blocks that are worth sharing among threads. The next block is read
// while the last is being worked on, and two buffers take turns, so memory does not follow the file.

import { unlessAborted, withPatience } from '../execute/promises';
import { hostDevice } from '../runtime/host';
import { giveBack, lendArray } from '../runtime/lent-arrays';
import { Pace } from '../runtime/pace';
import { ByteReader } from '../streams/byte-reader';
import type { Chunks } from '../streams/bytes';

/** Blocks start small and grow, so that a small file takes little memory. */
const FIRST_BLOCK_BYTES = 2 ** 18;
const mostBlockBytes = (): number => 2 ** 22 * Math.min(hostDevice().computeUnits, 4);

/** The room before a block, for the unfinished row of the block before. */
const HEADROOM = 2 ** 16;

interface Block {
  buffer: Buffer;
  /** Where its bytes end. They start at HEADROOM. */
  end: number;
  isLast: boolean;
  /** The source failed after these bytes. */
  failure?: { error: unknown };
}

export class Blocks {
  /** The bytes that have come and have not been dropped. They are a copy, which may be changed. */
  bytes: Buffer = Buffer.alloc(0);
  /** No bytes follow them. */
  isLast = false;
  /** How many bytes came before them. */
  dropped = 0;
  private readonly reader: ByteReader;
  /** The reader's wait for bytes, which may outlast the block that began it. */
  private waiting: Promise<boolean> | undefined;
  private current: Block | undefined;
  private ahead: Promise<Block> | undefined;
  private readonly lent: Uint8Array[] = [];
  private size = FIRST_BLOCK_BYTES;
  private isClosed = false;

  constructor(
    private readonly chunks: Chunks,
    readonly signal: AbortSignal | undefined,
  ) {
    this.reader = new ByteReader(chunks);
  }

  drop(count: number): void {
    this.bytes = this.bytes.subarray(count);
    this.dropped += count;
  }

  /** Adds the next block to `bytes`. The memory of all earlier ones is then used again. */
  async extend(): Promise<void> {
    const { bytes: rest, current: spent } = this;
    if (spent?.failure) throw spent.failure.error;
    const block = await unlessAborted(this.ahead ?? this.read(), this.signal);
    const { buffer, end } = block;
    if (rest.length > HEADROOM) this.bytes = Buffer.concat([rest, buffer.subarray(HEADROOM, end)]);
    else (this.bytes = buffer.subarray(HEADROOM - rest.length, end)).set(rest);
    this.current = block;
    this.isLast = block.isLast;
    if (block.isLast || block.failure) return;
    if (end === buffer.length) this.size = Math.min(8 * this.size, mostBlockBytes());
    this.ahead = this.read(spent?.buffer);
    // If the call ends first, this is never awaited.
    this.ahead.catch(() => {});
  }

  /** A generator closes only once its pending read has ended, which may be never. */
  async close(): Promise<void> {
    this.isClosed = true;
    // After an early end, a read or a task may still be writing to the buffers.
    if (this.isLast && this.bytes.length === 0) this.lent.splice(0).forEach(giveBack);
    await withPatience((late) => Promise.race([this.chunks.close(), late]));
  }

  /** The source's failure is kept in the block, since the rows that came before it are read first. */
  private async read(spare?: Buffer): Promise<Block> {
    const length = HEADROOM + this.size;
    const buffer = spare?.length === length ? spare : this.newBuffer(length);
    const block: Block = { buffer, end: HEADROOM, isLast: false };
    try {
      await withPatience((late) => this.fill(block, late));
    } catch (error) {
      block.failure = { error };
    }
    return block;
  }

  private newBuffer(length: number): Buffer {
    const array = lendArray('fromCsv', 'u8', length);
    this.lent.push(array);
    return Buffer.from(array.buffer, 0, length);
  }

  /** Once a slow source is `late`, the rows that have come are worked on. */
  private async fill(block: Block, late: Promise<'late'>): Promise<void> {
    const pace = new Pace();
    while (block.end < block.buffer.length && !this.isClosed) {
      const room = block.buffer.subarray(block.end);
      const waiting = (this.waiting ??= this.reader.isAtEnd(room));
      const isAtEnd = await (block.end > HEADROOM ? Promise.race([late, waiting]) : waiting);
      if (isAtEnd === 'late') return;
      this.waiting = undefined;
      block.isLast = isAtEnd;
      if (isAtEnd) return;
      block.end += this.reader.moveTo(room);
      if (pace.isDue) await pace.rest();
    }
  }
}
