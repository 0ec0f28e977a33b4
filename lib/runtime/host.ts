// The host device, and how much of the machine it may use.

import { availableParallelism, totalmem } from 'node:os';
import { rangeError, toChoice } from '../core/arguments';
import { binding, type NativeDevice } from './binding';
import { cpuQuota, memoryLimit } from './control-groups';

/** In the order of Vectors in native/host/system/vectors.hpp. */
const VECTORS = ['baseline', 'avx2', 'avx512'] as const;
const MOST_THREADS = 1024;

function countIn(variable: string, most: number): number | undefined {
  const text = process.env[variable];
  if (!text) return undefined;
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= most) return count;
  throw rangeError(`${variable} must be a whole number from 1 to ${most} (got '${text}')`);
}

export function frozen(device: NativeDevice): NativeDevice {
  Object.freeze(device.maxLocalRange);
  Object.freeze(device.maxWorkGroups);
  return Object.freeze({ ...device });
}

/** The system kills a process that nears its limit. Stopping short makes running out an error. */
export const usableMemory = (): number => Math.floor(Math.min(totalmem(), memoryLimit()) * 0.75);

let host: NativeDevice | undefined;

export function hostDevice(): NativeDevice {
  if (host) return host;
  const widest = process.env.SAFE_SYCL_VECTORS || 'avx512';
  const setup = {
    threads:
      countIn('SAFE_SYCL_THREADS', MOST_THREADS) ??
      Math.min(availableParallelism(), cpuQuota(), MOST_THREADS),
    memoryBytes: countIn('SAFE_SYCL_MEMORY', Number.MAX_SAFE_INTEGER) ?? usableMemory(),
    vectors: VECTORS.indexOf(toChoice('SAFE_SYCL_VECTORS', widest, VECTORS)),
  };
  return (host = frozen(binding().hostDevice(setup)));
}
