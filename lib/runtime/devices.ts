// Which devices there are, and which one a selector means.

import { join } from 'node:path';
import { expected } from '../core/arguments';
import { RuntimeError } from '../core/errors';
import { binding, nativeFolder, type NativeDevice } from './binding';
import { cacheDir, findRuntime } from './toolchain';

export type Device = NativeDevice;

/** `'cpu'`, `'gpu'`, a device's id, or a device. */
export type DeviceSelector = string | Device;

export interface Search {
  found: Device[];
  /** Why nothing was found, and what would mend it. */
  problem?: string;
}

function search(list: () => Device[], explain: (cause: string) => string): Search {
  try {
    const found = list().map(freeze);
    return found.length > 0 ? { found } : { found, problem: explain('it offers no usable device') };
  } catch (error) {
    return { found: [], problem: explain((error as Error).message) };
  }
}

function freeze(device: Device): Device {
  Object.freeze(device.maxLocalRange);
  Object.freeze(device.maxWorkGroups);
  return Object.freeze({ ...device });
}

let cuda: Search | undefined;
let sycl: Search | undefined;

function searchCuda(): Search {
  const addon = binding();
  return (cuda ??= search(
    () => addon.cudaDevices(),
    (cause) => `NVIDIA: ${cause}. An NVIDIA GPU needs its driver installed.`,
  ));
}

function searchSycl(): Search {
  if (sycl) return sycl;
  const addon = binding();
  const runtime = findRuntime();
  // Not remembered, so that a running service finds the runtime once it is installed.
  if (!runtime) {
    const where = `as an installed oneAPI or in ${cacheDir()}`;
    return { found: [], problem: `SYCL: no runtime ${where}. Run: npx safe-sycl setup` };
  }
  return (sycl = search(
    () => addon.syclDevices({ ...runtime, library: join(nativeFolder(), 'sycl_backend.so') }),
    (cause) => `SYCL runtime in ${runtime.root}: ${cause}. Run: npx safe-sycl doctor`,
  ));
}

/** Every back end's result, for `safe-sycl doctor`. */
export function searchAll(): Search[] {
  return [searchCuda(), searchSycl()];
}

function gpusFirst(list: Device[]): Device[] {
  return list.toSorted((a, b) => Number(b.type === 'gpu') - Number(a.type === 'gpu'));
}

/** The devices that kernels can run on, best first. The first call starts their drivers. */
export function devices(): Device[] {
  return gpusFirst(searchAll().flatMap(({ found }) => found));
}

/** An id or a type, or undefined for the best device. */
function toWanted(selector: unknown): string | undefined {
  if (selector === undefined) return process.env.SAFE_SYCL_DEVICE || undefined;
  const wanted = typeof selector === 'object' ? (selector as Partial<Device> | null)?.id : selector;
  if (typeof wanted === 'string') return wanted;
  throw expected('Queue: the selector', "'cpu', 'gpu', a device's id or a device", selector);
}

export function selectDevice(selector: unknown): Device {
  const wanted = toWanted(selector);
  const matches = ({ id, type }: Device): boolean => [undefined, id, type].includes(wanted);

  // Starting a driver takes a while, so one that cannot have the answer is left alone.
  const nvidia = /^(cpu$|opencl:|level_zero:)/.test(wanted ?? '') ? [] : searchCuda().found;
  const device = nvidia.find(matches) ?? gpusFirst(searchSycl().found).find(matches);
  if (device) return device;

  const source = selector === undefined ? ' (from SAFE_SYCL_DEVICE)' : '';
  const available = devices().map(({ id, type, name }) => `${id} (${type}, ${name})`);
  const lines = [
    wanted === undefined ? 'No device was found.' : `No device matches '${wanted}'${source}.`,
    ...(available.length > 0
      ? [`Available: ${available.join('; ')}. See: npx safe-sycl doctor`]
      : []),
    ...searchAll().flatMap(({ problem }) => problem ?? []),
  ];
  throw new RuntimeError(lines.join('\n  '), { code: 'ERR_NO_DEVICE' });
}
