// Launches a kernel of a user's pack.

import { toOptions, toSignal } from '../../core/arguments';
import { deviceError } from '../../core/failures';
import type { Device } from '../devices';
import { Job, type LaunchSettings } from '../job';
import type { JobQueue } from '../job-queue';
import { resolveKernel } from '../pack/load';
import { toArgument } from './arguments';
import { contestFor } from './placement';
import { product, toShape } from './shape';
import { beginTrial } from './trial';

/** Throws at once for a bad argument. The promise rejects with the launch's own error. */
export function launch(
  method: 'launch' | 'submit',
  jobQueue: JobQueue,
  handle: unknown,
  args: unknown,
  options: unknown,
): Promise<void> {
  const kernel = resolveKernel(method, handle);
  const { name, parameters } = kernel;
  jobQueue.requireOpen(name);
  const contest = contestFor(kernel, jobQueue);
  // `submit` throws for a launch beyond the device's limits, so it cannot wait to learn them.
  if (method === 'submit' && !contest) jobQueue.openNow(method);
  const limits = contest ? jobQueue.device : jobQueue.openKernelDevice(name);
  const { signal, onTiming, ...shape } = toShape(name, options, kernel, limits);
  const items = product(shape.range);
  const onHost = contest !== undefined && !contest.prefersSycl(items);
  // The other device may not be open before the launch has run.
  const deviceNow = (): Device => (onHost ? jobQueue.device : jobQueue.openKernelDevice(name));
  const job = new Job(name, jobQueue, deviceNow(), toSignal(name, signal));
  const names = parameters.map((parameter) => parameter.name);
  const named = toOptions(name, args, names, 'argument');
  const given = names.map((one) => named[one]);

  if (kernel.needs.includes('warp_shuffle')) job.probe();
  const values = parameters.map((parameter, i) => toArgument(job, parameter, given[i]));
  const settings: LaunchSettings = {
    ...shape,
    trap: jobQueue.listener?.trap,
    explain: ({ kind, index, file, line, message }) => {
      const workItem = index < 0 ? index : index % (shape.range.at(-1) ?? 1);
      return deviceError({ kind, index, workItem, file, line, expression: message });
    },
  };
  let ms = 0;
  const onTime = (deviceMs: number): void => {
    ms = deviceMs;
    if (onHost) contest.hearOfHost(items, ms);
    onTiming?.({ device: deviceNow().id, deviceMs });
  };
  job.launch(kernel, values, { ...settings, onTime: onHost || onTiming ? onTime : undefined });
  const trial = contest?.wantsTrial(items) && beginTrial(job, kernel, given, settings);
  const ended = job.run().then(() => {});
  if (trial) contest?.judge(ended.then(() => trial(ms)));
  return ended;
}
