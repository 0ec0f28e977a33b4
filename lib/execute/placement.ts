// Where a call's work runs.

import type { Storage } from '../columns/column';
import { toSignal } from '../core/arguments';
import type { Segment } from '../runtime/execution';
import { hostDevice } from '../runtime/host';
import { Job } from '../runtime/job';
import type { JobQueue } from '../runtime/job-queue';
import { jobQueueOf, sharedJobQueue } from '../runtime/queue';

/** The options that every call takes, once they have been checked. */
export interface Placement {
  jobQueue: JobQueue | undefined;
  signal: AbortSignal | undefined;
}

export function toPlacement(where: string, queue: unknown, signal: unknown): Placement {
  return {
    signal: toSignal(where, signal),
    jobQueue: queue === undefined ? undefined : jobQueueOf(`${where}: queue`, queue),
  };
}

/** The job queue of the first device array among the inputs. */
function homeOf(segments: Segment[]): object | undefined {
  for (const { inputs } of segments) {
    for (const span of inputs) if (span?.storage.jobQueue) return span.storage.jobQueue;
  }
  return undefined;
}

/** Work runs on the queue that is named, else where its device arrays are, else on the host. */
export function firstJob(
  where: string,
  { jobQueue, signal }: Placement,
  segments: Segment[],
  out: Storage | undefined,
): Job {
  const own = jobQueue ?? ((homeOf(segments) ?? out?.jobQueue) as JobQueue | undefined);
  if (own) return new Job(where, own, own.device, signal);
  const shared = sharedJobQueue();
  const device = shared.named ? shared.jobQueue.device : hostDevice();
  return new Job(where, shared.jobQueue, device, signal);
}

/**
 * Work on a call's totals goes where its rows went. The host does it if that queue has been disposed
 * of meanwhile, or if its device has no f64, which is the type of a mean.
 */
export function jobOnTotals(earlier: Job, segments: Segment[]): Job {
  const { jobQueue, device } = earlier;
  if (homeOf(segments) || (!jobQueue.closed && device.supportsF64)) return earlier.sibling();
  return earlier.sibling(jobQueue.closed ? sharedJobQueue().jobQueue : jobQueue, hostDevice());
}
