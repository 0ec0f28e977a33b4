// Compiles a kernel, and probes the device if the kernel needs that, so that the first launch is
// not delayed.

import { toOptions, toSignal } from '../../core/arguments';
import { Job } from '../job';
import type { JobQueue } from '../job-queue';
import { resolveKernel } from '../pack/load';
import { contestFor } from './placement';

export async function prepare(
  jobQueue: JobQueue,
  handle: unknown,
  options: unknown,
): Promise<void> {
  const kernel = resolveKernel('prepare', handle);
  const signal = toSignal('prepare', toOptions('prepare', options, ['signal']).signal);
  jobQueue.requireOpen(kernel.name);
  const onHost = contestFor(kernel, jobQueue) !== undefined;
  const device = onHost ? jobQueue.device : jobQueue.openKernelDevice(kernel.name);
  const job = new Job(kernel.name, jobQueue, device, signal);
  if (kernel.needs.includes('warp_shuffle')) job.probe();
  job.prepare(kernel);
  await job.run();
}
