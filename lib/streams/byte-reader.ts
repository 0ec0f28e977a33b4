// Cuts chunks of any size into pieces of the sizes that are asked for.

import { LogicError } from '../core/errors';
import type { ChunkSupply } from './bytes';

export class ByteReader {
  /** Undefined at the end. */
  private rest: Uint8Array | undefined = new Uint8Array(0);
  /** How long `rest` should be. A buffer that is transferred or shrunk would otherwise pass for the end. */
  private left = 0;

  constructor(
    private readonly chunks: ChunkSupply,
    /** Where in the source the next byte is. */
    public position = 0,
  ) {}

  /** Waits for more bytes, or for the end. `room` is where the caller will move those bytes. */
  async isAtEnd(room?: Uint8Array): Promise<boolean> {
    while (this.rest && this.left === 0) {
      this.rest = await this.chunks.next(room);
      this.left = this.rest?.length ?? 0;
    }
    return !this.rest;
  }

  /** Moves the bytes that have arrived into `room`, as far as they fit, and returns how many. */
  moveTo(room: Uint8Array): number {
    if (!this.rest) return 0;
    if (this.rest.length < this.left)
      throw new LogicError("the source's bytes were taken away before the call had settled");
    const piece = this.rest.subarray(0, Math.min(room.length, this.left));
    if (piece.buffer !== room.buffer || piece.byteOffset !== room.byteOffset) room.set(piece);
    this.rest = this.rest.subarray(piece.length);
    this.left -= piece.length;
    this.position += piece.length;
    return piece.length;
  }

  /** Copies the next bytes into `target`. Returns the part filled, which is short only at the end. */
  async fill(target: Buffer): Promise<Buffer> {
    let room = target;
    while (room.length > 0 && !(await this.isAtEnd(room))) room = room.subarray(this.moveTo(room));
    return target.subarray(0, target.length - room.length);
  }

  /** Everything that is left, after the bytes of `start`. */
  async readAll(start: Uint8Array): Promise<Uint8Array> {
    const pieces = [start];
    while (!(await this.isAtEnd())) pieces.push(await this.fill(Buffer.alloc(this.left)));
    return Buffer.concat(pieces);
  }
}
