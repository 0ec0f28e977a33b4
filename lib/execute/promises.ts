// Waiting for what a user's stream or callback returns.

import { onAbort } from '../runtime/abort';
import { Pace } from '../runtime/pace';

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

const PATIENCE_MS = 50;

/** `late` settles once a slow source has been waited for long enough. */
export async function withPatience<T>(work: (late: Promise<'late'>) => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<'late'>((resolve) => (timer = setTimeout(resolve, PATIENCE_MS, 'late')));
  return work(late).finally(() => clearTimeout(timer));
}

/** Calls `listener` with each item, and waits for any promise that it returns. */
export async function tellEach<T>(
  items: Iterable<T>,
  listener: (item: T) => unknown,
  signal: AbortSignal | undefined,
): Promise<void> {
  const pace = new Pace(signal);
  for (const item of items) {
    const heard = listener(item);
    if (isPromise(heard)) await unlessAborted(heard, signal);
    if (pace.isDue) await pace.rest();
    if (signal?.aborted) throw signal.reason;
  }
}
