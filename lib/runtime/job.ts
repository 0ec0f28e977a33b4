// Builds one call's work, runs it, and turns how it ended into the call's own result or error.

import { CallSite } from '../core/call-site';
import { faultError } from '../core/failures';
import type { Ending, KernelFailure, LaunchStep, Memory } from './binding';
import type { Device } from './devices';
import {
  failureIn,
  failuresIn,
  type Execution,
  type Outcome,
  type Place,
  type RowFailure,
} from './execution';
import type { Lane, Refusal } from './lane';
import { Message } from './message';
import { builtinKernel, nativeKernel, type LoadedKernel } from './pack/load';
import { CACHE_CONFIGS, type CacheConfig } from './pack/manifest';
import { stayAwake } from './stay-awake';

export interface LaunchSettings {
  range: readonly number[];
  group?: readonly number[];
  cacheConfig?: CacheConfig;
  trap?: boolean;
  /** Makes the error for a failed check. */
  explain: (failure: KernelFailure) => Error;
}

export class Job {
  private caller: CallSite | undefined;
  private readonly message: Message;
  /** By step. */
  private readonly explanations: (((failure: never) => Error) | undefined)[] = [];
  private readonly cleanUps: (() => void)[] = [];

  /** `where` is the public function, for errors. `device` is the lane's own, or the host. */
  constructor(
    readonly where: string,
    readonly lane: Lane,
    readonly device: Device,
    readonly signal?: AbortSignal,
  ) {
    lane.requireOpen(where);
    this.message = new Message(lane);
  }

  /** Known from the first time it is asked for, which must be within the user's call. */
  get site(): CallSite {
    return (this.caller ??= new CallSite());
  }

  region(memory: Memory, bytes: number, access = 0): number {
    return this.message.region(memory, bytes, access);
  }

  attach(column: Place, access: number): number {
    return this.message.attach(column, access);
  }

  copy(from: number, to: number): void {
    this.message.steps.push({ from, to });
  }

  fill(region: number, byte: number): void {
    this.message.steps.push({ fill: region, byte });
  }

  /** Writes the sub-group probe's result to a region. Without one, it demands warp_shuffle. */
  probe(to?: number): void {
    const probe = nativeKernel(this.where, builtinKernel('probe'), this.device);
    this.message.steps.push(to === undefined ? { probe } : { probe, to });
  }

  launch(kernel: LoadedKernel, args: LaunchStep['args'], settings: LaunchSettings): void {
    const { range, group, cacheConfig, trap = false, explain } = settings;
    this.explanations[this.message.steps.length] = explain;
    this.message.steps.push({
      kernel: nativeKernel(this.where, kernel, this.device),
      args,
      range,
      group,
      cache: cacheConfig ? CACHE_CONFIGS.indexOf(cacheConfig) : CACHE_CONFIGS.length,
      trap,
    });
  }

  /** With `explain`, a failing row rejects the job. Without, failures are part of its outcome. */
  execute(execution: Execution, explain?: (failure: RowFailure) => Error): void {
    this.explanations[this.message.steps.length] = explain;
    this.message.execute(execution);
  }

  onFailure(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  /** Submits at once, so calls run in the order they were made. Throws if it cannot. */
  run(): Promise<Outcome> {
    const { where, lane, device, message, signal } = this;
    const ending = signal?.aborted ? 0 : lane.run(where, device, message, signal);
    if (!(ending instanceof Promise)) return this.finishNow(ending);
    // The dearest part of a small call, so it is done while the device is already at work.
    void this.site;
    stayAwake(ending, device);
    return ending.then((late) => this.finish(late));
  }

  // Not in a promise's executor, whose frame would stand above the caller's in an error's stack.
  // eslint-disable-next-line @typescript-eslint/require-await
  private async finishNow(ending: Ending): Promise<Outcome> {
    return this.finish(ending);
  }

  private finish(ending: Ending | Refusal): Outcome {
    if (this.signal?.aborted) this.fail(this.signal.reason);
    if (typeof ending === 'number') return { rows: ending, failures: [], totals: [] };
    if ('refusal' in ending) this.fail(this.site.claim(ending.refusal));
    if ('fault' in ending) this.fail(this.site.claim(faultError(this.where, ending)));
    if (!('rows' in ending)) this.fail(this.site.claim(this.explain(ending.step, ending) as Error));
    const { step, rows, totals, failed } = ending;
    if (!failed) return { rows, failures: [], totals };
    // The stack is gone by the time that the caller looks at the failures.
    const { site } = this;
    const error = this.explain(step, failureIn(failed, 0));
    if (error) this.fail(site.claim(error));
    return { rows, failures: failuresIn(failed), totals };
  }

  private explain(step: number, failure: KernelFailure | RowFailure): Error | undefined {
    return this.explanations[step]?.(failure as never);
  }

  private fail(reason: unknown): never {
    for (const cleanUp of this.cleanUps) cleanUp();
    throw reason;
  }
}
