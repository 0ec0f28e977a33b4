// Waiting for what a user's stream or callback returns.

import { onAbort } from '../runtime/abort';

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';

/** Settles as `promise` does, or rejects as soon as the signal is aborted. */
export function unlessAborted<T>(
  promise: PromiseLike<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  if (!signal) return Promise.resolve(promise);
  return new Promise((resolve, reject) => {
    // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors
    const abort = (): void => reject(signal.reason);
    const unwatch = onAbort(signal, abort);
    void Promise.resolve(promise).then(resolve, reject).finally(unwatch);
    if (signal.aborted) abort();
  });
}

/** Calling back gives the event loop a turn this often. */
const LONGEST_TURN_MS = 4;

/** Calls `listener` with each item, and waits for any promise that it returns. */
export async function tellEach<T>(
  items: Iterable<T>,
  listener: (item: T) => unknown,
  signal: AbortSignal | undefined,
): Promise<void> {
  let turnBegan = performance.now();
  for (const item of items) {
    const heard = listener(item);
    if (isPromise(heard)) await unlessAborted(heard, signal);
    if (performance.now() - turnBegan > LONGEST_TURN_MS) {
      await new Promise((resume) => setImmediate(resume));
      turnBegan = performance.now();
    }
    if (signal?.aborted) throw signal.reason;
  }
}
