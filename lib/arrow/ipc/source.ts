// Where bytes come from: a path, memory, or a stream. A stream's own error is passed on as it is.

import { promises as files } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { types } from 'node:util';
import { expected } from '../../core/arguments';

/** A path, a file URL, bytes, or a stream of bytes. */
export type ByteSource =
  string | URL | Uint8Array | ArrayBuffer | AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** One pass over a source. Nothing is opened before the first `next`. */
export interface Chunks {
  /** The source, or its iterator if each pass gets a new one. Two passes cannot share it. */
  readonly identity: object;
  /** The chunk may be of any size, and the following call may use its memory again. */
  next(): Promise<{ done?: boolean; value?: unknown }>;
  /** Works even while `next` is pending. */
  close(): unknown;
  /** The whole source, if it can be read at any position. */
  seekable?(): Promise<Seekable | undefined>;
}

export interface Seekable {
  readonly size: number;
  /** Starts a pass at `position`, which ends any earlier pass. */
  from(position: number): Pick<Chunks, 'next'>;
}

const CHUNK_BYTES = 2 ** 20;

function chunksOfFile(path: string | URL): Chunks {
  let opening: Promise<FileHandle> | undefined;
  const file = (): Promise<FileHandle> => (opening ??= files.open(path));
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  /** A pipe has no positions, so null reads on from the last read. */
  const from = (position: number | null): Pick<Chunks, 'next'> => ({
    async next() {
      const { bytesRead } = await (await file()).read(buffer, 0, CHUNK_BYTES, position);
      if (position !== null) position += bytesRead;
      return { done: bytesRead === 0, value: buffer.subarray(0, bytesRead) };
    },
  });
  return {
    ...from(null),
    identity: buffer,
    close: async () => (await opening)?.close(),
    async seekable() {
      const stats = await (await file()).stat();
      return stats.isFile() ? { size: stats.size, from } : undefined;
    },
  };
}

export function seekableBytes(bytes: Uint8Array): Seekable {
  return { size: bytes.length, from: (position) => chunksOfIterable([bytes.subarray(position)]) };
}

function chunksOfIterable(source: AsyncIterable<unknown> | Iterable<unknown>): Chunks {
  const iterator =
    Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  return {
    identity: iterator,
    next: async () => iterator.next(),
    close: () => iterator.return?.(),
  };
}

/** The iterator of a Node stream cannot return while it waits, so the stream is destroyed instead. */
function chunksOfNodeStream(stream: Readable): Chunks {
  return { ...chunksOfIterable(stream), identity: stream, close: () => stream.destroy() };
}

function chunksOfWebStream(stream: ReadableStream<unknown>): Chunks {
  let reader: ReadableStreamDefaultReader<unknown> | undefined;
  return {
    identity: stream,
    next: async () => (reader ??= stream.getReader()).read(),
    close: () => (reader ?? stream).cancel(),
  };
}

const has = (value: object, ...methods: PropertyKey[]): boolean =>
  methods.every((name) => typeof Reflect.get(value, name) === 'function');

const SOURCES = "a path, a file URL, bytes or a stream of bytes, such as a response's body";

/** Checks a source, and returns the function that starts a pass over it. */
export function toChunks(given: unknown): () => Chunks {
  const source = types.isAnyArrayBuffer(given) ? new Uint8Array(given) : given;
  const isPath = typeof source === 'string' || source instanceof URL;
  if (isPath && !/^https?:\/\//i.test(String(source))) return () => chunksOfFile(source);
  if (types.isUint8Array(source)) {
    const seekable = (): Promise<Seekable> => Promise.resolve(seekableBytes(source));
    return () => ({ ...chunksOfIterable([source]), seekable });
  }
  if (typeof source === 'object' && source !== null && !ArrayBuffer.isView(source)) {
    if (has(source, 'on', 'destroy', Symbol.asyncIterator)) {
      // With no listener, an error before the first call would end the process. The stream keeps it.
      (source as Readable).on('error', () => {});
      return () => chunksOfNodeStream(source as Readable);
    }
    if (has(source, 'getReader')) return () => chunksOfWebStream(source as ReadableStream);
    if (has(source, Symbol.asyncIterator) || has(source, Symbol.iterator)) {
      return () => chunksOfIterable(source as Iterable<unknown>);
    }
  }
  throw expected('fromIPC: the source', SOURCES, source);
}

/** Cuts chunks of any size into pieces of the sizes that are asked for. */
export class ByteReader {
  private rest: Uint8Array = new Uint8Array(0);
  private ended = false;

  constructor(
    private readonly chunks: Pick<Chunks, 'next'>,
    /** Where in the source the next byte is. */
    public position = 0,
  ) {}

  /** Waits for more bytes, or for the end. */
  async isAtEnd(): Promise<boolean> {
    while (this.rest.length === 0 && !this.ended) {
      const { done, value } = await this.chunks.next();
      if (done) this.ended = true;
      else if (types.isUint8Array(value)) this.rest = value;
      else throw expected('fromIPC: each chunk of the source', 'a Uint8Array', value);
    }
    return this.rest.length === 0;
  }

  /** Copies the next bytes into `target`. Returns the part filled, which is short only at the end. */
  async fill(target: Buffer): Promise<Buffer> {
    let filled = 0;
    while (filled < target.length && !(await this.isAtEnd())) {
      const piece = this.rest.subarray(0, target.length - filled);
      target.set(piece, filled);
      filled += piece.length;
      this.rest = this.rest.subarray(piece.length);
    }
    this.position += filled;
    return target.subarray(0, filled);
  }

  /** Everything that is left, after the bytes of `start`. */
  async readAll(start: Uint8Array): Promise<Uint8Array> {
    const pieces = [start];
    while (!(await this.isAtEnd())) pieces.push(await this.fill(Buffer.alloc(this.rest.length)));
    return Buffer.concat(pieces);
  }
}
