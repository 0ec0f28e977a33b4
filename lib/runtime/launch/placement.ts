// Where a host queue runs a kernel: on its own threads, or through the SYCL runtime.

import { kernelDevice, mayHaveSyclCpu } from '../devices';
import { hostDevice } from '../host';
import { Job } from '../job';
import { JobQueue } from '../job-queue';
import { SYCL_CPU, warmUp } from '../opening';
import type { LoadedKernel } from '../pack/load';

/** A shorter launch is mostly the cost of a call, which is lower on the host. */
const LONG_LAUNCH_MS = 1;
/** The runtime is tried once the host has spent more on a kernel than starting it will take. */
const PATIENCE_MS = 1000;
const TRIALS = 3;
/** The runtime must take no more than this share of the host's time, so that noise does not decide. */
const MARGIN = 0.9;

/** How one launch went on both. */
export interface Trial {
  hostMs: number;
  syclMs: number;
  isSame: boolean;
}

/** Learns whether the runtime gives a kernel's long launches the same values sooner. */
export class Contest {
  private msPerItem = 0;
  private spentMs = 0;
  private trialsToBegin = 0;
  private hasSyclWon = false;
  private readonly trials: Trial[] = [];

  /** `getReady` resolves once the runtime has compiled the kernel. Without it, the host keeps all. */
  constructor(private readonly getReady?: () => Promise<void>) {}

  wantsTrial(items: number): boolean {
    return this.trialsToBegin > 0 && this.isLong(items);
  }

  prefersSycl(items: number): boolean {
    return this.hasSyclWon && this.isLong(items);
  }

  hearOfHost(items: number, ms: number): void {
    if (ms < LONG_LAUNCH_MS || this.spentMs > PATIENCE_MS) return;
    this.msPerItem = Math.min(this.msPerItem || Infinity, ms / items);
    this.spentMs += ms;
    if (this.spentMs <= PATIENCE_MS) return;
    // If the runtime is missing or does not work, the host goes on as it has.
    this.getReady?.().then(
      () => (this.trialsToBegin = TRIALS),
      () => {},
    );
  }

  judge(trial: Promise<Trial>): void {
    const { trials } = this;
    const hear = (outcome: Trial): void => {
      if (trials.push(outcome) < TRIALS || !trials.every(({ isSame }) => isSame)) return;
      const wins = trials.filter(({ hostMs, syclMs }) => syclMs < MARGIN * hostMs);
      this.hasSyclWon = wins.length > TRIALS / 2;
    };
    this.trialsToBegin--;
    // A launch that failed or was dropped tells nothing, and another takes its place.
    trial.then(hear, () => this.trialsToBegin++);
  }

  private isLong(items: number): boolean {
    return items * this.msPerItem >= LONG_LAUNCH_MS;
  }
}

/** On a job queue of its own, so that no launch waits for it. */
async function compileForSycl(kernel: LoadedKernel): Promise<void> {
  await warmUp(SYCL_CPU);
  const jobQueue = new JobQueue(kernelDevice('prepare', hostDevice()));
  try {
    const job = new Job('prepare', jobQueue, jobQueue.device);
    job.prepare(kernel);
    await job.run();
  } finally {
    jobQueue.close();
  }
}

const contests = new WeakMap<LoadedKernel, Contest>();

/** Undefined if this job queue does not run the kernel on the host's own threads. */
export function contestFor(kernel: LoadedKernel, { device }: JobQueue): Contest | undefined {
  if (device.backend !== 'host' || !kernel.host) return undefined;
  if (!contests.has(kernel)) {
    // Its last digits must not change from one launch to the next, so there can be no contest. The
    // runtime computes such functions several at a time, and the host's C library one by one.
    const { approximates } = kernel.host;
    if (approximates && mayHaveSyclCpu()) return undefined;
    const mayMove = kernel.form === 'range' && !approximates;
    contests.set(kernel, new Contest(mayMove ? () => compileForSycl(kernel) : undefined));
  }
  return contests.get(kernel);
}
