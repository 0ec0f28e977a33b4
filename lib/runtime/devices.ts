// Which devices there are, and which one a selector means.

import { join } from 'node:path';
import { expected } from '../core/arguments';
import { RuntimeError } from '../core/errors';
import { addonHas, nativeFolder } from './addon';
import { binding, type NativeDevice, type SyclSetup } from './binding';
import { frozen, hostDevice, usableMemory } from './host';
import type * as Toolchain from './toolchain';
import { unsupportedPlatform } from './toolchain/platform';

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
  if (!addonHas('kernels')) {
    return { found: [], problem: 'NVIDIA: this copy was built for the host device alone.' };
  }
  return (cuda ??= search(
    () => addon.cudaDevices(),
    (cause) => `NVIDIA: ${cause}. An NVIDIA GPU needs its driver installed.`,
  ));
}

const BACK_END = 'sycl_backend.so';

let toolchain: typeof Toolchain | undefined;

/** How to start the SYCL runtime, or why there is none to start. */
function locateSycl(): (SyclSetup & { root: string }) | string {
  if (!addonHas(BACK_END)) {
    const remedy =
      unsupportedPlatform() ?? 'With oneAPI or a conda client, run: npx safe-sycl setup';
    return `SYCL: this copy was built for the host device alone. ${remedy}`;
  }
  // Loaded only now, which spares a process that stays on the host several milliseconds.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  toolchain ??= require('./toolchain') as typeof Toolchain;
  const { cacheDir, findRuntime, passedOver } = toolchain;
  const runtime = findRuntime();
  if (runtime)
    return { ...runtime, library: join(nativeFolder(), BACK_END), memoryBytes: usableMemory() };
  const where = `as an installed oneAPI or in ${cacheDir()}`;
  const sentences = [`SYCL: no runtime ${where}.`, passedOver(), 'Run: npx safe-sycl setup'];
  return sentences.filter(Boolean).join(' ');
}

/** Undefined once the runtime has been started, and if there is none. */
export function syclToStart(): SyclSetup | undefined {
  const setup = sycl ? undefined : locateSycl();
  return typeof setup === 'string' ? undefined : setup;
}

/** It starts no driver, so until one has started it can only tell that a runtime is installed. */
export function mayHaveSyclCpu(): boolean {
  return sycl ? sycl.found.some(({ type }) => type === 'cpu') : syclToStart() !== undefined;
}

function searchSycl(): Search {
  if (sycl) return sycl;
  const addon = binding();
  const runtime = locateSycl();
  // Not remembered, so that a running service finds the runtime once it is installed.
  if (typeof runtime === 'string') return { found: [], problem: runtime };
  return (sycl = search(
    () => addon.syclDevices(runtime),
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

/** Where a queue on `device` runs SYCL kernels. The host shares memory with the SYCL CPU device. */
export function kernelDevice(where: string, device: Device): Device {
  if (device.backend !== 'host') return device;
  const { found, problem = 'SYCL: it has no CPU device. Run: npx safe-sycl doctor' } = searchSycl();
  const cpu = found.find(({ type }) => type === 'cpu');
  if (cpu) return cpu;
  const message = `${where} needs the SYCL runtime to run on the CPU.\n  ${problem}`;
  throw new RuntimeError(message, { code: 'ERR_NO_DEVICE' });
}

/** What SAFE_SYCL_DEVICE says. */
export function deviceSetting(): string | undefined {
  return process.env.SAFE_SYCL_DEVICE || undefined;
}

/** An id or a type, or undefined for the best device. */
type Wanted = string | undefined;

function matching(wanted: Wanted): (device: Device) => boolean {
  return ({ id, type }) => [undefined, id, type].includes(wanted);
}

// Starting a driver takes a while, so one that cannot have the answer is left alone.
export const namesHost = (wanted: Wanted): boolean =>
  wanted !== undefined && matching(wanted)(hostDevice());
export const mayBeNvidia = (wanted: Wanted): boolean =>
  !/^(opencl:|level_zero:)/.test(wanted ?? '');

export function findNvidia(wanted: Wanted): Device | undefined {
  return mayBeNvidia(wanted) ? searchCuda().found.find(matching(wanted)) : undefined;
}

export function selectDevice(selector: unknown): Device {
  if (selector === undefined) return selectWanted(deviceSetting(), true);
  const wanted = typeof selector === 'object' ? (selector as Partial<Device> | null)?.id : selector;
  if (typeof wanted === 'string') return selectWanted(wanted, false);
  throw expected('Queue: the selector', "'cpu', 'gpu', a device's id or a device", selector);
}

export function selectWanted(wanted: Wanted, isSetting: boolean): Device {
  if (namesHost(wanted)) return hostDevice();
  const device =
    findNvidia(wanted) ?? gpusFirst([hostDevice(), ...searchSycl().found]).find(matching(wanted));
  if (device) return device;

  const source = isSetting ? ' (from SAFE_SYCL_DEVICE)' : '';
  const available = devices().map(({ id, type, name }) => `${id} (${type}, ${name})`);
  const lines = [
    `No device matches '${wanted}'${source}.`,
    `Available: ${available.join('; ')}. See: npx safe-sycl doctor`,
    ...searchAll().flatMap(({ problem }) => problem ?? []),
  ];
  throw new RuntimeError(lines.join('\n  '), { code: 'ERR_NO_DEVICE' });
}
