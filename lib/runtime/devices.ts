// Which devices there are, and which one a selector means.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expected } from '../core/arguments';
import { RuntimeError } from '../core/errors';
import { binding, nativeFolder, type NativeDevice } from './binding';
import { frozen, hostDevice } from './host';
import type * as Toolchain from './toolchain';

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
    const found = list().map(frozen);
    return found.length > 0 ? { found } : { found, problem: explain('it offers no usable device') };
  } catch (error) {
    return { found: [], problem: explain((error as Error).message) };
  }
}

let cuda: Search | undefined;
let sycl: Search | undefined;

function searchCuda(): Search {
  const addon = binding();
  if (!existsSync(join(nativeFolder(), 'kernels'))) {
    return { found: [], problem: 'NVIDIA: this copy was built for the host device alone.' };
  }
  return (cuda ??= search(
    () => addon.cudaDevices(),
    (cause) => `NVIDIA: ${cause}. An NVIDIA GPU needs its driver installed.`,
  ));
}

function searchSycl(): Search {
  if (sycl) return sycl;
  const addon = binding();
  const library = join(nativeFolder(), 'sycl_backend.so');
  if (!existsSync(library)) {
    const remedy = 'On Linux x64, with oneAPI or a conda client, run: npx safe-sycl setup';
    return { found: [], problem: `SYCL: this copy was built for the host device alone. ${remedy}` };
  }
  // Loaded only now, which spares a process that stays on the host several milliseconds.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { cacheDir, findRuntime, passedOver } = require('./toolchain') as typeof Toolchain;
  const runtime = findRuntime();
  // Not remembered, so that a running service finds the runtime once it is installed.
  if (!runtime) {
    const where = `as an installed oneAPI or in ${cacheDir()}`;
    const sentences = [`SYCL: no runtime ${where}.`, passedOver(), 'Run: npx safe-sycl setup'];
    return { found: [], problem: sentences.filter(Boolean).join(' ') };
  }
  return (sycl = search(
    () => addon.syclDevices({ ...runtime, library }),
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

/** The devices that work can run on, best first. The first call starts their drivers. */
export function devices(): Device[] {
  return gpusFirst([hostDevice(), ...searchAll().flatMap(({ found }) => found)]);
}

/** Where a pack's kernels run for a queue on `device`. The host shares memory with the SYCL CPU. */
export function kernelDevice(where: string, device: Device): Device {
  if (device.backend !== 'host') return device;
  const { found, problem = 'SYCL: it has no CPU device. Run: npx safe-sycl doctor' } = searchSycl();
  const cpu = found.find(({ type }) => type === 'cpu');
  if (cpu) return cpu;
  const message = `${where}: a kernel pack needs the SYCL runtime to run on the CPU.\n  ${problem}`;
  throw new RuntimeError(message, { code: 'ERR_NO_DEVICE' });
}

export function namesDevice(): boolean {
  return toWanted(undefined) !== undefined;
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
  if (wanted !== undefined && matches(hostDevice())) return hostDevice();
  const nvidia = /^(opencl:|level_zero:)/.test(wanted ?? '') ? [] : searchCuda().found;
  const device =
    nvidia.find(matches) ?? gpusFirst([hostDevice(), ...searchSycl().found]).find(matches);
  if (device) return device;

  const source = selector === undefined ? ' (from SAFE_SYCL_DEVICE)' : '';
  const available = devices().map(({ id, type, name }) => `${id} (${type}, ${name})`);
  const lines = [
    `No device matches '${wanted}'${source}.`,
    `Available: ${available.join('; ')}. See: npx safe-sycl doctor`,
    ...searchAll().flatMap(({ problem }) => problem ?? []),
  ];
  throw new RuntimeError(lines.join('\n  '), { code: 'ERR_NO_DEVICE' });
}
