// The addon's functions, and loading it. Nothing is loaded until a device is wanted.

import { dirname, resolve } from 'node:path';
import { RuntimeError } from '../errors';
import { unsupportedPlatform } from '../toolchain/platform';

export interface NativeDevice {
  /** Such as `'opencl:0'` or `'cuda:1'`. */
  readonly id: string;
  readonly name: string;
  readonly type: 'cpu' | 'gpu';
  readonly backend: 'opencl' | 'level_zero' | 'cuda';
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
  symbol: string;
  form: number;
  dimensions: number;
  /** `kind` is 0 for a scalar, 1 for an array and 2 for local memory. */
  parameters: { kind: number; bytes: number }[];
}

/** What kernels do with a host array. FRESH says that its pages have never been touched. */
export const READ = 1;
export const WRITTEN = 2;
export const FRESH = 4;

export interface Region {
  /** A device array's number, host memory, or nothing for scratch memory on the device. */
  memory: number | ArrayBufferView | undefined;
  bytes: number;
  access: number;
}

export interface LaunchStep {
  kernel: number;
  /** A region's index for an array, a length for local memory, the bits of a scalar. */
  args: (number | bigint)[];
  range: readonly number[];
  group: readonly number[] | undefined;
  cache: number;
  trap: boolean;
  judged: boolean;
}

export type Step =
  | LaunchStep
  | { from: number; to: number }
  | { fill: number; byte: number }
  | { probe: number; to?: number };

/** A failed check, as the device recorded it. */
export interface Failure {
  step: number;
  kind: number;
  index: number;
  file: string;
  line: number;
  message: string;
  operands: Uint8Array;
}

/** Anything else that went wrong. It is also what the functions below throw. */
export interface Fault {
  fault: 'backend' | 'out_of_memory' | 'limit' | 'argument' | 'pack' | 'feature';
  message: string;
}

export type Verdict = Failure | Fault | undefined;

export interface Binding {
  start(onVerdict: (job: number, verdict: Verdict) => void): void;
  /** Drops the jobs that have not started and waits for the others. */
  stop(): void;
  cudaDevices(): NativeDevice[];
  syclDevices(setup: { preload: string[]; environment: object; library: string }): NativeDevice[];
  openQueue(device: string): number;
  closeQueue(queue: number): void;
  allocate(queue: number, bytes: number): number;
  release(queue: number, array: number): void;
  defineKernel(definition: KernelDefinition): number;
  run(queue: number, regions: Region[], steps: Step[]): number;
}

const PACKAGE_ROOT = resolve(__dirname, '../..');
const waiting = new Map<number, (verdict: Verdict) => void>();
let loaded: Binding | undefined;
let folder: string | undefined;

/** The folder of the addon, which also holds its SYCL back end and the built-in pack. */
export function nativeFolder(): string {
  if (folder) return folder;
  const unsupported = unsupportedPlatform();
  if (unsupported) throw new RuntimeError(unsupported, { code: 'ERR_UNSUPPORTED_PLATFORM' });
  try {
    return (folder = dirname(gypBuild().path(PACKAGE_ROOT)));
  } catch (cause) {
    const message = 'The native part of safe-sycl has not been built. Run: npx safe-sycl setup';
    throw new RuntimeError(message, { code: 'ERR_NOT_BUILT', cause });
  }
}

export function binding(): Binding {
  if (loaded) return loaded;
  nativeFolder();
  const addon = gypBuild()(PACKAGE_ROOT);
  addon.start((job, verdict) => {
    waiting.get(job)?.(verdict);
    waiting.delete(job);
  });
  // process.exit() unloads the drivers without running Node's clean-up hooks.
  process.on('exit', () => addon.stop());
  return (loaded = addon);
}

/** Starts a job. `onVerdict` is called once, from the event loop. */
export function run(
  queue: number,
  regions: Region[],
  steps: Step[],
  onVerdict: (verdict: Verdict) => void,
): void {
  waiting.set(binding().run(queue, regions, steps), onVerdict);
}

function gypBuild(): ((root: string) => Binding) & { path(root: string): string } {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('node-gyp-build') as ReturnType<typeof gypBuild>;
}
