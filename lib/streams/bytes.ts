// Where bytes come from: a path, memory, or a stream.

import { promises as files } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { types } from 'node:util';
import { expected } from '../core/arguments';
import { LogicError } from '../core/errors';
import { isIterable, keepError, passOver, READ_ALREADY, type AnyIterable } from './passes';

/** A path, a file URL, bytes, or a stream of bytes. */
export type ByteSource =
  string | URL | Uint8Array | ArrayBuffer | AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface ChunkSupply {
  /**
   * Gives undefined at the end. The chunk may be of any size, and the following call may use its memory
   * again. A source may save a copy by putting it at the start of `room`.
   */
  next(room?: Uint8Array): Promise<Uint8Array | undefined>;
}

/** One pass over a source of bytes. A file is opened by the first `next`. */
export interface Chunks extends ChunkSupply {
  /** It may be called while `next` is pending, and never rejects, so that it hides no other error. */
  close(): Promise<void>;
  /** The whole source, if it can be read at any position. */
  seekable?(): Promise<Seekable | undefined>;
}

export interface Seekable {
  readonly size: number;
  /** Starts a pass at `position`, which ends any earlier pass. */
  from(position: number): ChunkSupply;
}

const CHUNK_BYTES = 2 ** 20;

/** Less room than this is not worth a read of its own. */
const LEAST_ROOM = 2 ** 16;

async function quietly(close: () => unknown): Promise<void> {
  try {
    await close();
  } catch {
    // The call has its answer already, or an error of its own.
  }
}

function chunksOfFile(where: string, path: string | URL): Chunks {
  let opening: Promise<FileHandle> | undefined;
  let isClosed = false;
  let buffer: Uint8Array | undefined;
  function file(): Promise<FileHandle> {
    // Reading on could open a file that nothing is left to close.
    if (isClosed) throw new LogicError(`${where}: the source has been closed`);
    return (opening ??= files.open(path));
  }
  /** A pipe has no positions, so null reads on from the last read. */
  const from = (position: number | null): ChunkSupply => ({
    async next(room) {
      const isRoomy = room && room.length >= LEAST_ROOM;
      const target = isRoomy ? room : (buffer ??= Buffer.allocUnsafeSlow(CHUNK_BYTES));
      const most = Math.min(target.length, 2 ** 30);
      const { bytesRead } = await (await file()).read(target, 0, most, position);
      if (position !== null) position += bytesRead;
      return bytesRead > 0 ? target.subarray(0, bytesRead) : undefined;
    },
  });
  return {
    ...from(null),
    close() {
      isClosed = true;
      return quietly(async () => (await opening)?.close());
    },
    async seekable() {
      const stats = await (await file()).stat();
      return stats.isFile() ? { size: stats.size, from } : undefined;
    },
  };
}

export function seekableBytes(bytes: Uint8Array): Seekable {
  return {
    size: bytes.length,
    from(position) {
      const chunks = [bytes.subarray(position)];
      return { next: () => Promise.resolve(chunks.pop()) };
    },
  };
}

function chunksOfBytes(bytes: Uint8Array): Chunks {
  const seekable = seekableBytes(bytes);
  return { ...seekable.from(0), close: async () => {}, seekable: () => Promise.resolve(seekable) };
}

function passesOverStream(where: string, stream: AnyIterable): () => Chunks {
  keepError(stream);
  let hasGiven = false;
  return () => {
    const pass = passOver(where, stream);
    // An iterable that hides a spent iterator would pass for an empty source.
    let mustGive = pass.wasRead || hasGiven;
    return {
      async next() {
        const { done, value } = await pass.next();
        if (done && mustGive) throw new LogicError(`${where}: ${READ_ALREADY}`);
        if (done) return undefined;
        mustGive = false;
        hasGiven = true;
        if (types.isUint8Array(value)) return value;
        throw expected(`${where}: each chunk of the source`, 'a Uint8Array', value);
      },
      close: () => quietly(() => pass.close()),
    };
  };
}

const SOURCES = "a path, a file URL, bytes or a stream of bytes, such as a response's body";

/** Checks a source, and returns the function that starts a pass over it. */
export function toChunks(where: string, given: unknown): () => Chunks {
  const source = types.isAnyArrayBuffer(given) ? new Uint8Array(given) : given;
  const isPath = typeof source === 'string' || source instanceof URL;
  if (isPath && !/^https?:\/\//i.test(String(source))) return () => chunksOfFile(where, source);
  if (types.isUint8Array(source)) return () => chunksOfBytes(source);
  if (isIterable(source)) return passesOverStream(where, source);
  throw expected(`${where}: the source`, SOURCES, source);
}
