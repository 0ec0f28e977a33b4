// The splitter reads UTF-8, so text in another encoding is turned into that on its way in.

import { expected, rangeError, shown } from '../core/arguments';
import { ByteReader } from '../streams/byte-reader';
import type { Chunks } from '../streams/bytes';

/** So much is decoded at a time, on the event loop. */
const PIECE_BYTES = 2 ** 16;

/** Gives the encoding's standard name. */
export function toEncoding(what: string, value: unknown = 'utf-8'): string {
  if (typeof value !== 'string') throw expected(what, "a name such as 'windows-1252'", value);
  try {
    return new TextDecoder(value).encoding;
  } catch {
    throw rangeError(`${what} must be a name that TextDecoder knows (got ${shown(value)})`);
  }
}

export function asUtf8(chunks: Chunks, encoding: string): Chunks {
  if (encoding === 'utf-8') return chunks;
  const decoder = new TextDecoder(encoding, { fatal: true });
  const reader = new ByteReader(chunks);
  const piece = new Uint8Array(PIECE_BYTES);
  return {
    async next() {
      const stream = !(await reader.isAtEnd());
      const text = decoder.decode(piece.subarray(0, reader.moveTo(piece)), { stream });
      return stream || text ? Buffer.from(text) : undefined;
    },
    close: () => chunks.close(),
  };
}
