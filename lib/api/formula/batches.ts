// Pulls batches from an iterable or an async iterable, and closes it if the call ends early.

import { expected } from '../../core/arguments';
import { onAbort } from '../../runtime/abort';
import type { Format } from './format';

export type Stream = Iterable<unknown> | AsyncIterable<unknown>;

export const isStream = (value: unknown): value is Stream =>
  typeof value === 'object' &&
  value !== null &&
  !ArrayBuffer.isView(value) &&
  (Symbol.asyncIterator in value || Symbol.iterator in value);

function unlessAborted<T>(promise: PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(promise);
  return new Promise((resolve, reject) => {
    // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors
    const abort = (): void => reject(signal.reason);
    const unwatch = onAbort(signal, abort);
    void Promise.resolve(promise).then(resolve, reject).finally(unwatch);
    if (signal.aborted) abort();
  });
}

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';

export class Batches {
  /** How many have been pulled. */
  count = 0;
  private readonly iterator: Iterator<unknown> | AsyncIterator<unknown>;
  private ended = false;

  constructor(
    private readonly where: string,
    private readonly stream: Stream,
    private readonly format: Format,
    private readonly signal: AbortSignal | undefined,
  ) {
    const isAsync = Symbol.asyncIterator in stream && !format.isStable(stream);
    this.iterator = isAsync
      ? stream[Symbol.asyncIterator]()
      : (stream as Iterable<unknown>)[Symbol.iterator]();
  }

  /** Undefined at the end. It gives a promise only if the stream does. */
  next(): object | undefined | Promise<object | undefined> {
    for (;;) {
      if (this.signal?.aborted) throw this.signal.reason;
      if (this.ended) return undefined;
      const step = this.iterator.next();
      if (isPromise(step)) {
        return unlessAborted(step, this.signal).then((late) => this.take(late) ?? this.next());
      }
      const batch = this.take(step);
      if (batch) return batch;
    }
  }

  /** As `for await` does, it lets the call's own error stand if closing fails too. */
  async close(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    try {
      // The iterator of a Node stream cannot return while it waits, or before it has begun.
      const { destroy, pipe } = this.stream as Partial<Record<'destroy' | 'pipe', () => void>>;
      if (this.signal?.aborted && pipe) destroy?.call(this.stream);
      const closing = this.iterator.return?.();
      if (isPromise(closing)) await unlessAborted(closing, this.signal);
    } catch {
      // The call's own error is on its way.
    }
  }

  private take(step: IteratorResult<unknown, unknown>): object | undefined {
    if (step.done) {
      this.ended = true;
      return undefined;
    }
    const { value } = step;
    if (!this.format.isBatch(value))
      throw expected(`${this.where}: batch ${this.count}`, this.format.tables, value);
    this.count++;
    return this.format.isBlank?.(value) ? undefined : value;
  }
}
