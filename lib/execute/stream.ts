// Pulls batches from an iterable or an async iterable, and closes it if the call ends early.

import { expected } from '../core/arguments';
import { LogicError } from '../core/errors';
import type { Batch } from './batch';
import { isPromise, unlessAborted } from './promises';

export type AnyIterable = Iterable<unknown> | AsyncIterable<unknown>;

export const isIterable = (value: unknown): value is AnyIterable =>
  typeof value === 'object' &&
  value !== null &&
  !ArrayBuffer.isView(value) &&
  (Symbol.asyncIterator in value || Symbol.iterator in value);

/** How an adapter reads one stream, in one call. */
export interface StreamReading<Item = Batch> {
  /** Throws if the value is no batch. `what` is how errors name it. */
  batchOf(what: string, value: unknown): Item;
  /** It never waits, and its batches stay as they are once it has moved on, so they can share a job. */
  isStable: boolean;
  /** Set if it is an error for the stream to give no batch at all. */
  whyEmpty?: string;
}

/** The iterators, and the streams of Node and of the web, that a call has begun to read. */
const taken = new WeakSet<object>();

export const READ_ALREADY =
  'the stream has been read already, or is being read; make a new one for each call';

/** A second reader would get a part of the batches or none, and a wrong total with no warning. */
export function take(where: string, source: object): void {
  if (taken.has(source)) throw new LogicError(`${where}: ${READ_ALREADY}`);
  taken.add(source);
}

/** A web stream's own iterator cannot return while it waits. Like that one, this unlocks it at the end. */
function iteratorOfWebStream(stream: ReadableStream<unknown>): AsyncIterator<unknown> {
  const reader = stream.getReader();
  return {
    async next() {
      const next = (await reader.read()) as IteratorResult<unknown>;
      if (next.done) reader.releaseLock();
      return next;
    },
    async return() {
      await reader.cancel().finally(() => reader.releaseLock());
      return { done: true, value: undefined };
    },
  };
}

function iteratorOf(
  source: AnyIterable,
  isSync: boolean,
): Iterator<unknown> | AsyncIterator<unknown> {
  if ('getReader' in source) return iteratorOfWebStream(source as ReadableStream<unknown>);
  if (Symbol.asyncIterator in source && !isSync) return source[Symbol.asyncIterator]();
  return (source as Iterable<unknown>)[Symbol.iterator]();
}

export class Stream<Item extends object = Batch> {
  /** How many batches have been pulled. */
  count = 0;
  /** The last blank batch that was passed over. */
  blank: Item | undefined;
  private readonly iterator: Iterator<unknown> | AsyncIterator<unknown>;
  private readonly whyEmpty: string | undefined;
  private ended = false;

  constructor(
    private readonly where: string,
    private readonly source: AnyIterable,
    private readonly reading: StreamReading<Item>,
    private readonly signal: AbortSignal | undefined,
  ) {
    // Node's streams and the web's give a new iterator each time, though they can be read only once.
    const isOneWay = 'pipe' in source || 'getReader' in source;
    if (isOneWay) take(where, source);
    const wasRead =
      isOneWay && process.getBuiltinModule('node:stream').Readable.isDisturbed(source as never);
    this.whyEmpty = reading.whyEmpty ?? (wasRead ? READ_ALREADY : undefined);
    this.iterator = iteratorOf(source, reading.isStable);
    if (Object(this.iterator) !== this.iterator)
      throw expected(`${where}: the stream's iterator`, 'an object', this.iterator);
    take(where, this.iterator);
  }

  /** How many rows may wait for later batches, to share a job with them. */
  get rowsInAJob(): number {
    if (Array.isArray(this.source)) return Infinity;
    return this.reading.isStable ? 2 ** 17 : 0;
  }

  /** Undefined at the end. It gives a promise only if the stream does. */
  next(): Item | undefined | Promise<Item | undefined> {
    for (;;) {
      if (this.signal?.aborted) throw this.signal.reason;
      if (this.ended) return undefined;
      const next = this.iterator.next();
      if (isPromise(next)) {
        return unlessAborted(next, this.signal).then((got) => this.batchIn(got) ?? this.next());
      }
      const batch = this.batchIn(next);
      if (batch) return batch;
    }
  }

  /** As `for await` does, it lets the call's own error stand if closing fails too. */
  async close(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    try {
      // The iterator of a Node stream cannot return while it waits, or before it has begun.
      const { destroy, pipe } = this.source as Partial<Record<'destroy' | 'pipe', () => void>>;
      if (this.signal?.aborted && pipe) destroy?.call(this.source);
      const closing = this.iterator.return?.();
      if (isPromise(closing)) await unlessAborted(closing, this.signal);
    } catch {
      // The call's own error is on its way.
    }
  }

  private batchIn(next: IteratorResult<unknown, unknown>): Item | undefined {
    const { where, reading } = this;
    if (next.done) {
      this.ended = true;
      if (this.count === 0 && this.whyEmpty) throw new LogicError(`${where}: ${this.whyEmpty}`);
      return undefined;
    }
    const batch = reading.batchOf(`${where}: batch ${this.count}`, next.value);
    this.count++;
    if (!(batch as Partial<Batch>).isBlank) return batch;
    this.blank = batch;
    return undefined;
  }
}
