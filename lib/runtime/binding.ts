// The addon's functions, and loading it. Nothing is loaded until there is work for it.

import type { Fault } from '../core/failures';
import { loadAddon } from './addon';
import type { FailureColumns, StageTiming, TotalColumn } from './execution';

export interface NativeDevice {
  /** Such as `'host:0'`, `'opencl:0'` or `'cuda:1'`. */
  readonly id: string;
  readonly name: string;
  readonly type: 'cpu' | 'gpu';
  readonly backend: 'host' | 'opencl' | 'level_zero' | 'cuda';
  readonly supportsF64: boolean;
  /** Whether kernels use typed arrays where they lie, with no copy. */
  readonly sharesHostMemory: boolean;
  readonly computeUnits: number;
  readonly memoryBytes: number;
  readonly localMemoryBytes: number;
  readonly maxWorkGroupSize: number;
  /** For three dimensions; a launch with fewer has the last ones. So has `maxWorkGroups`. */
  readonly maxLocalRange: readonly number[];
  readonly maxWorkGroups: readonly number[];
}

export interface KernelDefinition {
  name: string;
  library: string;
  ptx: string;
  host: string;
  symbol: string;
  form: number;
  dimensions: number;
  /** `kind` is 0 for a scalar, 1 for an array and 2 for local memory. */
  parameters: { name: string; kind: number; bytes: number }[];
}

/** A device array's number, or host memory. */
export type Memory = number | ArrayBufferView;

export interface LaunchCommand {
  kernel: number;
  /** A region's index for an array, a length for local memory, the bits of a scalar. */
  args: (number | bigint)[];
  range: readonly number[];
  group: readonly number[] | undefined;
  cache: number;
  trap: boolean;
  timed: boolean;
}

/**
 * A number is where an ExecutionRecord starts among the job's numbers. `at` is the same for the record of
 * a sort, an index or a task, and `name` is `sort`, `index` or the task's own.
 */
export type Command =
  | number
  | LaunchCommand
  | { name: string; at: number }
  | { from: number; to: number }
  | { fill: number; byte: number }
  | { prepare: number }
  | { probe: number; to?: number };

interface Timed {
  /** Only for a program that was `timed`: its stages, in the order of first use. */
  stages?: StageTiming[];
}

/** A failed check, as a user's kernel recorded it. */
export interface KernelFailure {
  command: number;
  kind: number;
  index: number;
  file: string;
  line: number;
  message: string;
  deviceMs?: number;
}

export interface ProgramEnding extends Timed {
  command: number;
  rows: number;
  totals: TotalColumn[];
  outputs?: ArrayBuffer[];
  failed?: FailureColumns;
  skipped?: number;
  /** By command: what a task has made, if anything. */
  made?: (ArrayBuffer[] | undefined)[];
  /** Of a timed launch. */
  deviceMs?: number;
}

/** How a job ended. A number is the `rows` of a program that has nothing else to tell. */
export type Ending =
  number | ProgramEnding | KernelFailure | (Fault & Timed & { command?: number });

/** Where a job runs. `now` is the host too, on the caller's own thread if the job is small. */
export const RUN_ON = { device: 0, host: 1, now: 2 } as const;

export interface SyclSetup {
  preload: string[];
  environment: object;
  library: string;
  /** The most memory that a CPU device may use. */
  memoryBytes: number;
}

/** The SYCL runtime to start, `'cuda'` for NVIDIA's driver, or the id of a device to open. */
export type WarmUp = SyclSetup | string;

export interface Binding {
  /**
   * False if this JavaScript engine's buffers cannot be held safely, or `copy` asks for that. Jobs
   * then work on copies, and each waits for `begin`.
   */
  start(onEnd: (job: number, ending: Ending) => void, copy: boolean): boolean;
  /** Drops the jobs that have not started, gives the others a while to end, and takes no more. */
  stop(): void;
  hostDevice(setup: { threads: number; memoryBytes: number; vectors: number }): NativeDevice;
  cudaDevices(): NativeDevice[];
  syclDevices(setup: SyclSetup): NativeDevice[];
  /** A job that does the slow part of `cudaDevices`, `syclDevices` or `attach` ahead of them. */
  warmUp(queue: number, job: number, what: WarmUp): void;
  /** Of formulas' kernels, in the whole process. They are done in the order of asking. */
  compilations(): { asked: number; done: number };
  /** A queue can always use the host, and also one other device once that is attached. */
  openQueue(): number;
  attach(queue: number, device: string): void;
  closeQueue(queue: number): void;
  /** With `later`, a device's memory is taken by the first job that uses it, off this thread. */
  allocate(queue: number, bytes: number, place: number, later: boolean): number;
  /** Another array, in that one's memory. */
  view(queue: number, array: number, offset: number, bytes: number): number;
  release(queue: number, array: number): void;
  openCarry(): number;
  closeCarry(carry: number): void;
  openState(): number;
  closeState(state: number): void;
  /** Runs tasks on this thread, however long they take. */
  runNow(
    memories: Memory[],
    numbers: Float64Array,
    commands: Command[],
  ): number | ProgramEnding | Fault;
  /** Not zeroed. Undefined if the pool cannot serve that size. */
  resultBuffer(bytes: number): ArrayBuffer | undefined;
  defineKernel(definition: KernelDefinition): number;
  /**
   * Undefined unless the job has ended already. `builtin` is asked, once for each name, for the
   * kernel that a program needs on a device. A `deferred` job takes hold of its memory, and waits
   * for `begin`.
   */
  run(
    queue: number,
    job: number,
    place: number,
    memories: Memory[],
    numbers: Float64Array,
    commands: Command[],
    builtin?: (name: string) => KernelDefinition,
    deferred?: boolean,
  ): Ending | undefined;
  /** With `builtin`, a job that was made for the host runs on the queue's device instead. */
  begin(queue: number, job: number, builtin?: (name: string) => KernelDefinition): void;
  /** True if the job had not started, and so will never end. Otherwise it ends as soon as it can. */
  cancel(queue: number, job: number): boolean;
  /** What a running job's kernel has recorded so far. It may be half written, and names no command. */
  peek(queue: number, job: number): KernelFailure | undefined;
  /** A running job no longer keeps the process alive, and nobody hears of its end. */
  abandon(job: number): void;
}

/** Bun and Deno lack V8's shared pointer to a buffer, and Electron's is of another C++ library. */
const FOREIGN_ENGINES = ['bun', 'deno', 'electron'];

/** Who is to hear of each job's end. */
export const waiting = new Map<number, (ending: Ending) => void>();
let lastJob = 0;
export const newJobId = (): number => ++lastJob;

let holdsBuffers = true;
let loaded: Binding | undefined;

export function binding(): Binding {
  if (loaded) return loaded;
  const addon = loadAddon() as Binding;
  const copy =
    Boolean(process.env.SAFE_SYCL_COPY_BUFFERS) ||
    FOREIGN_ENGINES.some((name) => name in process.versions);
  holdsBuffers = addon.start((job, ending) => waiting.get(job)?.(ending), copy);
  // process.exit() unloads the drivers without running Node's clean-up hooks. This goes first,
  // because a listener that throws or exits keeps the later ones from running.
  process.prependListener('exit', () => addon.stop());
  return (loaded = addon);
}

/** Whether jobs use JavaScript's own memory. If not, each is begun only when its turn has come. */
export function canHoldBuffers(): boolean {
  return holdsBuffers;
}
