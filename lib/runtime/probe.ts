// The public form of the sub-group probe, which native/runtime/probe.cpp runs.

import { JobQueue } from './job-queue';
import { kernelDevice, syclToStart, type Device } from './devices';
import { Job } from './job';
import { SYCL_CPU, warmUp } from './opening';
import type { Feature } from './pack/manifest';

export interface SubGroupProbe {
  /** The sub-group size that the first work-item of the first shape reported. */
  readonly width: number;
  /** Every work-item of every shape reported that size, and a lane of its linear id modulo it. */
  readonly laneMappingOk: boolean;
  /** The first work-group shape, as [x, y], for which that failed. */
  readonly failingShape: readonly [number, number] | null;
}

export interface Capabilities {
  /** The measured sub-group width, or 1 if the device could not be measured. */
  warpSize: number;
  features: Feature[];
  /** Why it could not be measured this time. The next call tries again. */
  probeError?: Error;
}

async function measure(device: Device): Promise<SubGroupProbe | null> {
  // A job queue of its own, so that the answer waits for no queue's work and outlives any queue.
  const jobQueue = new JobQueue(device);
  try {
    const answer = new Uint32Array(4);
    const job = new Job('probeSubGroups', jobQueue, device);
    job.probe(job.region(answer, answer.byteLength));
    await job.run();
    const [width, lanesMatch, x, y] = answer;
    if (width === 0) return null;
    const failingShape = lanesMatch ? null : Object.freeze([x, y] as const);
    return Object.freeze({ width, laneMappingOk: lanesMatch === 1, failingShape });
  } finally {
    jobQueue.close();
  }
}

type Probed = SubGroupProbe | null | Error;

const probes = new Map<string, Promise<Probed>>();

/**
 * Measures each device once, on a queue of its own. A failed attempt gives its error, and is
 * forgotten. It throws only for the host, while that has no SYCL runtime to hand kernels to.
 */
export async function probe(where: string, own: Device): Promise<Probed> {
  if (own.backend === 'host' && syclToStart()) await warmUp(SYCL_CPU);
  const device = kernelDevice(where, own);
  const failed = (error: Error): Error => (probes.delete(device.id), error);
  const result = probes.get(device.id) ?? measure(device).catch(failed);
  probes.set(device.id, result);
  return result;
}

export function capabilitiesOf(result: Probed): Capabilities {
  if (result instanceof Error) return { warpSize: 1, features: [], probeError: result };
  return { warpSize: result?.width ?? 1, features: result?.laneMappingOk ? ['warp_shuffle'] : [] };
}
