// One pass over an iterable, or over a stream of Node or of the web. A stream's own error is passed on as it is.

import type { Readable } from 'node:stream';
import { expected } from '../core/arguments';
import { LogicError } from '../core/errors';

export type AnyIterable = Iterable<unknown> | AsyncIterable<unknown>;

export const isIterable = (value: unknown): value is AnyIterable =>
  typeof value === 'object' &&
  value !== null &&
  !ArrayBuffer.isView(value) &&
  (Symbol.asyncIterator in value || Symbol.iterator in value);

const has = (value: object, ...methods: string[]): boolean =>
  methods.every((name) => typeof Reflect.get(value, name) === 'function');

const isNodeStream = (value: object): value is Readable => has(value, 'on', 'pipe', 'destroy');

const isWebStream = (value: object): value is ReadableStream<unknown> => has(value, 'getReader');

/** With no listener, a Node stream's error before the first call would end the process. The stream keeps it. */
export function keepError(source: object): void {
  if (isNodeStream(source)) source.on('error', () => {});
}

export interface Pass {
  /** Something else has read from the stream before, so if it gives nothing, it was not empty. */
  readonly wasRead: boolean;
  /** It gives a promise only if the source does. */
  next(): IteratorResult<unknown, unknown> | PromiseLike<IteratorResult<unknown, unknown>>;
  /** Ends a stream at once. A generator ends only when its pending `next` has. */
  close(): unknown;
}

export const READ_ALREADY =
  'the stream has been read already, or is being read; make a new one for each call';

/** The iterators and the streams that a call has begun to read. */
const taken = new WeakSet<object>();

/** A second reader would get a part of the rows or none, and a wrong total with no warning. */
export function take(where: string, source: object): void {
  if (taken.has(source)) throw new LogicError(`${where}: ${READ_ALREADY}`);
  taken.add(source);
}

/** Streams give a new iterator each time, though they can be read only once. */
function takeStream(where: string, stream: object): boolean {
  take(where, stream);
  return process.getBuiltinModule('node:stream').Readable.isDisturbed(stream as never);
}

/** A web stream's own iterator cannot return while it waits. Like that one, this unlocks it at the end. */
function passOverWebStream(where: string, stream: ReadableStream<unknown>): Pass {
  const wasRead = takeStream(where, stream);
  const reader = stream.getReader();
  return {
    wasRead,
    async next() {
      const next = (await reader.read()) as IteratorResult<unknown>;
      if (next.done) reader.releaseLock();
      return next;
    },
    close: () => reader.cancel().finally(() => reader.releaseLock()),
  };
}

/** The iterator of a Node stream cannot return while it waits, so the stream is destroyed instead. */
function passOverNodeStream(where: string, stream: Readable): Pass {
  const wasRead = takeStream(where, stream);
  const iterator = stream[Symbol.asyncIterator]();
  return {
    wasRead,
    next: () => iterator.next(),
    close() {
      stream.destroy();
      return iterator.return?.();
    },
  };
}

/** With `isSync`, a source that has both kinds of iterator is read by the one that never waits. */
export function passOver(where: string, source: AnyIterable, isSync = false): Pass {
  if (isWebStream(source)) return passOverWebStream(where, source);
  if (isNodeStream(source)) return passOverNodeStream(where, source);
  const iterator =
    Symbol.asyncIterator in source && !isSync
      ? source[Symbol.asyncIterator]()
      : (source as Iterable<unknown>)[Symbol.iterator]();
  if (Object(iterator) !== iterator)
    throw expected(`${where}: the stream's iterator`, 'an object', iterator);
  take(where, iterator);
  return { wasRead: false, next: () => iterator.next(), close: () => iterator.return?.() };
}
