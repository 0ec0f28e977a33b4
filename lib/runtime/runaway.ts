// A failed check can make a kernel endless, as when a loop's counter wraps, and a kernel cannot be
// stopped. So an aborted launch whose kernel has failed, and still runs on, is not waited for.

import { clearInterval, setInterval } from 'node:timers';
import { binding, type KernelFailure } from './binding';

const LOOK_EVERY_MS = 500;

function peek(queue: number, job: number): KernelFailure | undefined {
  try {
    return binding().peek(queue, job);
  } catch {
    // A device that cannot be read has a fault, and that ends the job.
    return undefined;
  }
}

/** Returns the function that stops looking, which must be called when the job has ended either way. */
export function abandonIfRunaway(
  queue: number,
  job: number,
  abandoned: (failure: KernelFailure) => void,
): () => void {
  let before: string | undefined;
  const timer = setInterval(() => {
    const failure = peek(queue, job);
    // Seen twice, it is not one that was caught half written.
    const now = JSON.stringify(failure);
    if (failure && now === before) {
      binding().abandon(job);
      abandoned(failure);
    }
    before = now;
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
