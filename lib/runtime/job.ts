// Builds one call's device work, runs it, and turns its verdict into the call's own error.

import { CallSite } from '../core/call-site';
import type { Channel } from './lane';
import { faultError } from '../core/failures';
import type { Failure, LaunchStep, Region, Step } from './binding';
import { stayAwake } from './stay-awake';
import { builtinKernel, nativeKernel, type LoadedKernel } from './pack/load';
import { CACHE_CONFIGS, type CacheConfig } from './pack/manifest';

export interface LaunchSettings {
  range: readonly number[];
  group?: readonly number[];
  cacheConfig?: CacheConfig;
  trap?: boolean;
  /** Makes the error for a failed check. Without it, the kernel is taken to record none. */
  explain?: (failure: Failure) => Error;
}

export class Job {
  private caller: CallSite | undefined;
  private readonly regions: Region[] = [];
  private readonly steps: Step[] = [];
  private readonly explanations: LaunchSettings['explain'][] = [];
  private readonly cleanUps: (() => void)[] = [];
  private nothing: number | undefined;

  /** `where` is the public function, for errors. */
  constructor(
    readonly where: string,
    readonly channel: Channel,
  ) {
    channel.requireOpen(where);
  }

  /** Known from the first time it is asked for, which must be within the user's call. */
  get site(): CallSite {
    return (this.caller ??= new CallSite());
  }

  region(memory: Region['memory'], bytes: number, access = 0): number {
    return this.regions.push({ memory, bytes, access }) - 1;
  }

  /** Device memory that lasts for this job, with any contents. */
  scratch(bytes: number): number {
    return this.region(undefined, bytes);
  }

  /** An empty array, for a kernel parameter that this call does not use. */
  get absent(): number {
    return (this.nothing ??= this.scratch(0));
  }

  copy(from: number, to: number): void {
    this.steps.push({ from, to });
  }

  fill(region: number, byte: number): void {
    this.steps.push({ fill: region, byte });
  }

  /** Writes the sub-group probe's result to a region. Without one, it demands warp_shuffle. */
  probe(to?: number): void {
    const probe = nativeKernel(this.where, builtinKernel('probe'), this.channel.device);
    this.steps.push(to === undefined ? { probe } : { probe, to });
  }

  launch(kernel: LoadedKernel, args: LaunchStep['args'], settings: LaunchSettings): void {
    const { range, group, cacheConfig, trap = false, explain } = settings;
    this.explanations[this.steps.length] = explain;
    this.steps.push({
      kernel: nativeKernel(this.where, kernel, this.channel.device),
      args,
      range,
      group,
      cache: cacheConfig ? CACHE_CONFIGS.indexOf(cacheConfig) : CACHE_CONFIGS.length,
      trap,
      judged: explain !== undefined,
    });
  }

  onFailure(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  /** Submits at once, so calls run in the order they were made. Throws if it cannot. */
  run(): Promise<void> {
    const ended = this.channel.run(this.where, this.regions, this.steps);
    // The dearest part of a small call, so it is done while the device is already at work.
    const { site } = this;
    stayAwake(ended, this.channel.device);
    return ended.then((verdict) => {
      if (!verdict) return;
      for (const cleanUp of this.cleanUps) cleanUp();
      const error =
        'fault' in verdict
          ? faultError(this.where, verdict)
          : this.explanations[verdict.step]?.(verdict);
      throw site.claim(error as Error);
    });
  }
}
