// Builds one call's work, runs it, and turns how it ended into the call's own result or error.

import type { Storage } from '../columns/column';
import { CallSite } from '../core/call-site';
import { faultError } from '../core/failures';
import { abortedAfter } from './abort';
import type { Ending, KernelFailure, LaunchCommand, Memory } from './binding';
import type { Device } from './devices';
import { failureIn, type Execution, type Outcome, type RowFailure } from './execution';
import type { JobQueue, Prerequisite, Refusal } from './job-queue';
import { indexRecord, sortRecord, type IndexCommand, type SortCommand } from './key-commands';
import { Message, type TaskArguments } from './message';
import { builtinKernel, nativeKernel, type LoadedKernel } from './pack/load';
import { CACHE_CONFIGS, type CacheConfig } from './pack/manifest';
import { stayAwake } from './stay-awake';

export interface LaunchSettings {
  range: readonly number[];
  group?: readonly number[];
  cacheConfig?: CacheConfig;
  trap?: boolean;
  /** Hears how long the kernel ran. */
  onTime?: (ms: number) => void;
  /** Makes the error for a failed check. */
  explain: (failure: KernelFailure) => Error;
}

export class Job {
  private readonly message: Message;
  /** By command. */
  private readonly explanations: (((failure: never) => Error) | undefined)[] = [];
  private readonly takers: (((made: ArrayBuffer[]) => void) | undefined)[] = [];
  private readonly subjects: (string | undefined)[] = [];
  private prerequisite: Prerequisite | undefined;
  private readonly cleanUps: (() => void)[] = [];
  private onTime: LaunchSettings['onTime'];

  /** `where` is the public function, for errors. `device` is the job queue's own, or the host. */
  constructor(
    readonly where: string,
    readonly jobQueue: JobQueue,
    readonly device: Device,
    readonly signal?: AbortSignal,
    private caller?: CallSite,
    /** Its call has reserved the queue, which may have been disposed of since. */
    private readonly isReserved = false,
  ) {
    if (!isReserved) jobQueue.requireOpen(where);
    this.message = new Message(jobQueue);
  }

  /** Known from the first time it is asked for, which must be within the user's call. */
  get site(): CallSite {
    return (this.caller ??= new CallSite());
  }

  /** Another job of the same call, which need not capture the stack again. */
  sibling(jobQueue = this.jobQueue, device = this.device, isReserved = false): Job {
    return new Job(this.where, jobQueue, device, this.signal, this.caller, isReserved);
  }

  get isEmpty(): boolean {
    return this.message.commands.length === 0;
  }

  region(memory: Memory, bytes: number, access = 0): number {
    return this.message.region(memory, bytes, access);
  }

  attach(storage: Storage, access: number): number {
    return this.message.attach(storage, access);
  }

  copy(from: number, to: number): void {
    this.message.commands.push({ from, to });
  }

  fill(region: number, byte: number): void {
    this.message.commands.push({ fill: region, byte });
  }

  /** Writes the sub-group probe's result to a region. Without one, it demands warp_shuffle. */
  probe(to?: number): void {
    const probe = nativeKernel(this.where, builtinKernel('probe'), this.device);
    this.message.commands.push(to === undefined ? { probe } : { probe, to });
  }

  launch(kernel: LoadedKernel, args: LaunchCommand['args'], settings: LaunchSettings): void {
    const { range, group, cacheConfig, trap = false, onTime, explain } = settings;
    this.onTime = onTime;
    this.explanations[this.message.commands.length] = explain;
    this.message.commands.push({
      kernel: nativeKernel(this.where, kernel, this.device),
      args,
      range,
      group,
      cache: cacheConfig ? CACHE_CONFIGS.indexOf(cacheConfig) : CACHE_CONFIGS.length,
      trap,
      timed: onTime !== undefined,
    });
  }

  prepare(kernel: LoadedKernel): void {
    this.message.commands.push({ prepare: nativeKernel(this.where, kernel, this.device) });
  }

  /** With `explain`, a failing row rejects the job. Without, failures are part of its outcome. */
  execute(execution: Execution, explain?: (failure: RowFailure) => Error): void {
    this.explanations[this.message.commands.length] = explain;
    this.message.execute(execution);
  }

  /** It leaves the job's outcome as it was. */
  sort(command: SortCommand): void {
    this.message.add('sort', sortRecord(this.message, command));
  }

  /** The outcome's `rows` is the number of different keys, with those of earlier jobs if it has a carry. */
  index(command: IndexCommand): void {
    this.message.add('index', indexRecord(this.message, command));
  }

  /** If the task makes any buffers, `take` gets them just before the job settles. A fault names `what`. */
  task(task: TaskArguments, take?: (made: ArrayBuffer[]) => void, what?: string): void {
    this.subjects[this.message.commands.length] = what;
    this.takers[this.message.commands.length] = take;
    this.message.task(task);
  }

  /** The job will take its place in line and hold its memory, but not begin before that work is done. */
  waitFor(work: Prerequisite): void {
    this.prerequisite = work;
  }

  onFailure(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp);
  }

  /** Submits at once, so calls run in the order they were made. Throws if it cannot. */
  run(): Promise<Outcome> {
    const { where, jobQueue, device, message, signal, prerequisite } = this;
    if (!signal?.aborted && !this.isReserved) jobQueue.requireOpen(where);
    const ending = signal?.aborted ? 0 : jobQueue.run(where, device, message, signal, prerequisite);
    if (!(ending instanceof Promise)) return this.finishNow(ending);
    // Capturing the stack is the slowest part of a small call, so it is done while the device is already at work.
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
    if (this.signal?.aborted) this.fail(this.abortion(ending, this.signal.reason));
    if (typeof ending === 'number') return { rows: ending, totals: [] };
    if ('refusal' in ending) this.fail(this.site.claim(ending.refusal));
    if ('fault' in ending) {
      const subject = this.subjects[ending.command ?? -1] ?? this.where;
      this.fail(this.site.claim(faultError(subject, ending)));
    }
    if (ending.deviceMs !== undefined) this.onTime?.(ending.deviceMs);
    if (!('rows' in ending))
      this.fail(this.site.claim(this.explain(ending.command, ending) as Error));
    const { command, failed, made } = ending;
    made?.forEach((buffers, i) => buffers && this.takers[i]?.(buffers));
    if (!failed) return ending;
    // The stack is gone by the time that the caller looks at the failures.
    const { site } = this;
    const error = this.explain(command, failureIn(failed, 0));
    if (error) this.fail(site.claim(error));
    return ending;
  }

  private abortion(ending: Ending | Refusal, reason: unknown): unknown {
    if (typeof ending === 'number' || 'refusal' in ending) return reason;
    if ('fault' in ending || 'rows' in ending) return reason;
    const cause = this.site.claim(this.explain(ending.command, ending) as Error);
    return this.site.claim(abortedAfter(cause, reason));
  }

  private explain(command: number, failure: KernelFailure | RowFailure): Error | undefined {
    return this.explanations[command]?.(failure as never);
  }

  private fail(reason: unknown): never {
    for (const cleanUp of this.cleanUps) cleanUp();
    throw reason;
  }
}
