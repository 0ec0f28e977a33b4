// Runs native work on text for a call, off the event loop.

import { hostDevice } from '../runtime/host';
import { Job } from '../runtime/job';
import { sharedJobQueue } from '../runtime/queue';
import type { Task } from '../runtime/task';
import type { Placement } from './placement';

/** The task takes its place in the call's queue at once. Gives what it has made. */
export async function runTask(
  where: string,
  { jobQueue = sharedJobQueue().jobQueue, signal }: Placement,
  task: Task,
): Promise<ArrayBuffer[]> {
  const job = new Job(where, jobQueue, hostDevice(), signal);
  let made: ArrayBuffer[] = [];
  job.task(task, (buffers) => (made = buffers));
  await job.run();
  return made;
}
