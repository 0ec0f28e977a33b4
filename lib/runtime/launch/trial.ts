// Runs a launch of the host's on the SYCL CPU device too, where it writes to copies. The caller never
// sees what the device made, so a kernel moves there only once it has given the same bytes.

import { isSharedArrayBuffer } from 'node:util/types';
import type { Storage } from '../../columns/column';
import { FACTS } from '../../core/element-types';
import { Access } from '../../program/format';
import { storageOf } from '../arrays';
import type { Job, LaunchSettings } from '../job';
import type { LoadedKernel } from '../pack/load';
import { toArgument } from './arguments';
import type { Trial } from './placement';

/** The two copies are compared on the event loop. */
const MOST_BYTES = 2 ** 28;

const bytesOf = ({ type, length }: Storage): number => length * FACTS[type].bytes;

// JavaScript may be talking to the kernel through such an array.
const isShared = ({ memory }: Storage): boolean =>
  typeof memory === 'object' && isSharedArrayBuffer(memory.buffer);

/** Has the job copy an array as it then is. */
function copyIn(job: Job, storage: Storage): { copy: Buffer; region: number } {
  const copy = Buffer.allocUnsafeSlow(bytesOf(storage));
  const region = job.region(copy, copy.length, Access.read | Access.written);
  job.copy(job.attach(storage, 0), region);
  return { copy, region };
}

/**
 * `job` has the host's launch, of the arguments `given`, and is about to run. When it has, the result
 * takes its milliseconds. There is none if the launch does not suit a trial.
 */
export function beginTrial(
  job: Job,
  kernel: LoadedKernel,
  given: unknown[],
  settings: LaunchSettings,
): ((hostMs: number) => Promise<Trial>) | undefined {
  const written = kernel.parameters.flatMap(({ name, kind }, at) =>
    kind === 'out' || kind === 'inout' ? { at, ...(storageOf(name, given[at]) as Storage) } : [],
  );
  const bytes = written.reduce((sum, storage) => sum + bytesOf(storage), 0);
  if (bytes > MOST_BYTES || written.some(isShared)) return undefined;

  const other = job.sibling(job.jobQueue, job.jobQueue.openKernelDevice(job.where));
  const values = kernel.parameters.map((parameter, i) => toArgument(other, parameter, given[i]));
  const pairs = written.map((storage) => {
    const { copy, region } = copyIn(other, storage);
    values[storage.at] = region;
    return [copy, copyIn(job, storage).copy];
  });
  let syclMs = Infinity;
  other.launch(kernel, values, { ...settings, onTime: (ms) => (syclMs = ms) });
  const succeeded = other.run().then(
    () => true,
    () => false,
  );
  return async (hostMs) => {
    const isSame = (await succeeded) && pairs.every(([one, another]) => one.equals(another));
    return { hostMs, syclMs, isSame };
  };
}
