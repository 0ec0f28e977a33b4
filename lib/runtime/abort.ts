// Many calls may share one signal, and Node warns of a leak at its eleventh listener. So each signal
// gets one listener, whatever the number of calls.

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/** For an aborted launch whose kernel had failed. The reason is shared, so it cannot be given a cause. */
export function abortedAfter(cause: Error, reason: unknown): Error {
  const name = (reason as Error | null)?.name === 'TimeoutError' ? 'TimeoutError' : 'AbortError';
  const error = new Error(`The launch was aborted, and had failed: ${cause.message}`, { cause });
  return Object.assign(error, { name, code: 'ABORT_ERR' });
}

/** Returns the function that stops watching. */
export function onAbort(signal: AbortSignal, act: () => void): () => void {
  const acts = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) {
    watchers.set(signal, acts);
    // Latest first, so that stopping a running job does not let a doomed one behind it start.
    signal.addEventListener('abort', () => [...acts].reverse().forEach((each) => each()));
  }
  acts.add(act);
  return () => void acts.delete(act);
}
