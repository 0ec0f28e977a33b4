// Many calls may share one signal, and Node warns of a leak at its eleventh listener. So each signal
// gets one listener, whatever the number of calls.

import { addAbortListener } from 'node:events';

interface Watch {
  acts: Set<() => void>;
  listener: Disposable;
}

const watches = new WeakMap<AbortSignal, Watch>();

/**
 * The error of an aborted launch whose kernel had already failed. It is a new error because other
 * calls share the signal's reason, which therefore cannot be given a cause.
 */
export function abortedAfter(cause: Error, reason: unknown): Error {
  const name = (reason as Error | null)?.name === 'TimeoutError' ? 'TimeoutError' : 'AbortError';
  const error = new Error(`The launch was aborted, and had failed: ${cause.message}`, { cause });
  return Object.assign(error, { name, code: 'ABORT_ERR' });
}

function startWatching(signal: AbortSignal): Watch {
  const acts = new Set<() => void>();
  // The latest call is stopped first, so that stopping a running job cannot start one behind it.
  const listener = addAbortListener(signal, () => [...acts].reverse().forEach((act) => act()));
  const watch = { acts, listener };
  watches.set(signal, watch);
  return watch;
}

/** Calls `act` when the signal is aborted. Returns the function that stops watching. */
export function onAbort(signal: AbortSignal, act: () => void): () => void {
  const { acts, listener } = watches.get(signal) ?? startWatching(signal);
  acts.add(act);
  return () => {
    if (!acts.delete(act) || acts.size > 0) return;
    // A signal from AbortSignal.any or AbortSignal.timeout is not collected while it has a listener.
    listener[Symbol.dispose]();
    watches.delete(signal);
  };
}
