// The host device, and how much of the machine it may use.

import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { dirname } from 'node:path/posix';
import { rangeError, toChoice } from '../core/arguments';
import { binding, type NativeDevice } from './binding';

/** In the order of Vectors in native/host/system/vectors.hpp. */
const VECTORS = ['baseline', 'avx2', 'avx512'] as const;
const MOST_THREADS = 1024;

function read(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

/**
 * The cores' worth of time that Linux control groups allow, which Node takes into account only from
 * version 22.12. A limit on any group above ours applies too.
 */
export function cpuQuota(root = '/sys/fs/cgroup', membership = read('/proc/self/cgroup')): number {
  const limits = [
    `${read(`${root}/cpu/cpu.cfs_quota_us`)} ${read(`${root}/cpu/cpu.cfs_period_us`)}`,
  ];
  for (let group = /^0::(\/.*)$/m.exec(membership)?.[1] ?? '/'; ; group = dirname(group)) {
    limits.push(read(`${root}${group}/cpu.max`));
    if (group === '/') break;
  }
  const cores = limits.map((limit) => {
    const [time, period] = limit.trim().split(/\s+/).map(Number);
    return time > 0 && period > 0 ? Math.max(1, Math.floor(time / period)) : Infinity;
  });
  return Math.min(...cores);
}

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

let host: NativeDevice | undefined;

export function hostDevice(): NativeDevice {
  if (host) return host;
  const widest = process.env.SAFE_SYCL_VECTORS || 'avx512';
  // The system kills a process that nears its limit. Stopping short makes running out an error.
  const memory = Math.min(totalmem(), process.constrainedMemory?.() || Infinity) * 0.75;
  const setup = {
    threads:
      countIn('SAFE_SYCL_THREADS', MOST_THREADS) ??
      Math.min(availableParallelism(), cpuQuota(), MOST_THREADS),
    memoryBytes: countIn('SAFE_SYCL_MEMORY', Number.MAX_SAFE_INTEGER) ?? Math.floor(memory),
    vectors: VECTORS.indexOf(toChoice('SAFE_SYCL_VECTORS', widest, VECTORS)),
  };
  return (host = frozen(binding().hostDevice(setup)));
}
