// The addon's functions, and loading it. Nothing is loaded until a device is wanted.

import { dirname } from 'node:path';
import { RuntimeError } from '../core/errors';
import { PACKAGE_ROOT } from '../core/package';
import { unsupportedPlatform } from './toolchain/platform';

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
  /** Drops the jobs that have not started, waits for the others, and takes no more. */
  stop(): void;
  cudaDevices(): NativeDevice[];
  syclDevices(setup: { preload: string[]; environment: object; library: string }): NativeDevice[];
  openQueue(device: string): number;
  closeQueue(queue: number): void;
  allocate(queue: number, bytes: number): number;
  release(queue: number, array: number): void;
  /** Not zeroed. Undefined if the pool cannot serve that size. */
  resultBuffer(bytes: number): ArrayBuffer | undefined;
  defineKernel(definition: KernelDefinition): number;
  run(queue: number, regions: Region[], steps: Step[]): number;
}

const waiting = new Map<number, (verdict: Verdict) => void>();
let loaded: Binding | undefined;
let file: string | undefined;

/** node-gyp-build looks in build/Release first, so an old prebuild never hides a new build. */
function addonFile(): string {
  if (file) return file;
  const unsupported = unsupportedPlatform();
  if (unsupported) throw new RuntimeError(unsupported, { code: 'ERR_UNSUPPORTED_PLATFORM' });
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const gypBuild = require('node-gyp-build') as { path(root: string): string };
    return (file = gypBuild.path(PACKAGE_ROOT));
  } catch (cause) {
    const message = 'The native part of safe-sycl has not been built. Run: npx safe-sycl setup';
    throw new RuntimeError(message, { code: 'ERR_NOT_BUILT', cause });
  }
}

/** The folder of the addon, which also holds its SYCL back end and the built-in pack. */
export function nativeFolder(): string {
  return dirname(addonFile());
}

// Not `require`, whose cache can outlive this module, as it does under Jest or a hot reload. Each
// copy of this module needs a load of its own to hear its verdicts.
function loadAddon(path: string): Binding {
  const addon = { exports: {} };
  try {
    process.dlopen(addon, path);
  } catch (cause) {
    const message =
      `The native part of safe-sycl cannot be loaded: ${(cause as Error).message}\n  It needs ` +
      'glibc 2.28 and the libstdc++ of GCC 12, or later ones. If you have those, install it again.';
    throw new RuntimeError(message, { code: 'ERR_NOT_BUILT', cause });
  }
  return addon.exports as Binding;
}

export function binding(): Binding {
  if (loaded) return loaded;
  const addon = loadAddon(addonFile());
  addon.start((job, verdict) => {
    waiting.get(job)?.(verdict);
    waiting.delete(job);
  });
  // process.exit() unloads the drivers without running Node's clean-up hooks. This goes first,
  // because a listener that throws or exits keeps the later ones from running.
  process.prependListener('exit', () => addon.stop());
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
