// Pulls batches from an iterable or an async iterable, and closes it if the call ends early.

import { LogicError } from '../../core/errors';
import { passOver, READ_ALREADY, type AnyIterable, type Pass } from '../../streams/passes';
import type { Batch } from './batch';
import { isPromise, unlessAborted } from '../promises';

/** How an adapter reads one stream, in one call. */
export interface StreamReading<Item = Batch> {
  /** Throws if the value is no batch. `what` is how errors name it. */
  batchOf(what: string, value: unknown): Item;
  /** It never waits, and its batches stay as they are once it has moved on, so they can share a job. */
  isStable: boolean;
  /** Set if it is an error for the stream to give no batch at all. */
  whyEmpty?: string;
}

export class Stream<Item extends object = Batch> {
  /** How many batches have been pulled. */
  count = 0;
  /** The last blank batch that was passed over. */
  blank: Item | undefined;
  private readonly pass: Pass;
  private readonly whyEmpty: string | undefined;
  private ended = false;

  constructor(
    private readonly where: string,
    private readonly source: AnyIterable,
    private readonly reading: StreamReading<Item>,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.pass = passOver(where, source, reading.isStable);
    this.whyEmpty = reading.whyEmpty ?? (this.pass.wasRead ? READ_ALREADY : undefined);
  }

  get isStable(): boolean {
    return this.reading.isStable;
  }

  /** How many rows may wait for later batches, to share a job with them. */
  get rowsInAJob(): number {
    if (Array.isArray(this.source)) return Infinity;
    return this.isStable ? 2 ** 17 : 0;
  }

  /** Undefined at the end. It gives a promise only if the stream does. */
  next(): Item | undefined | Promise<Item | undefined> {
    for (;;) {
      if (this.signal?.aborted) throw this.signal.reason;
      if (this.ended) return undefined;
      const next = this.pass.next();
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
      const closing = this.pass.close();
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
