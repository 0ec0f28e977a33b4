// Checks a launch's options against its kernel and the device's limits.

import {
  expected,
  rangeError,
  toChoice,
  toCount,
  toListener,
  toOptions,
  typeError,
} from '../../core/arguments';
import type { Device } from '../devices';
import type { LaunchSettings } from '../job';
import type { LaunchTiming } from './kernel';
import { CACHE_CONFIGS, type CacheConfig, type KernelEntry } from '../pack/manifest';

const MOST_WORK_ITEMS = 2 ** 40;
/** The number of work-items in a GPU's work-group, for a launch that has no `localRange`. */
const DEFAULT_GROUP = 256;

export const product = (extents: readonly number[]): number => extents.reduce((a, b) => a * b, 1);

function toExtents(what: string, value: unknown, dimensions: number, least: number): number[] {
  const list: unknown = typeof value === 'number' ? [value] : value;
  if (!Array.isArray(list) || list.length !== dimensions) {
    throw expected(
      what,
      dimensions === 1 ? 'a number' : `an Array of ${dimensions} numbers`,
      value,
    );
  }
  return Array.from({ length: dimensions }, (_, d) => toCount(what, list[d], least));
}

function requireWithin(what: string, size: number, limit: number): void {
  if (size > limit) throw rangeError(`${what} of ${size} exceeds the device's limit of ${limit}`);
}

function toGroup(where: string, value: unknown, range: number[], device: Device): number[] {
  const group = toExtents(`${where}: localRange`, value, range.length, 1);
  requireWithin(`${where}: a work-group`, product(group), device.maxWorkGroupSize);
  group.forEach((size, d) => {
    const axis = d + 3 - range.length;
    requireWithin(`${where}: localRange[${d}]`, size, device.maxLocalRange[axis]);
    if (range[d] % size !== 0) {
      throw rangeError(
        `${where}: range ${range[d]} is not a multiple of localRange ${size} in dimension ${d}`,
      );
    }
    requireWithin(
      `${where}: in dimension ${d}, a work-group count`,
      range[d] / size,
      device.maxWorkGroups[axis],
    );
  });
  return group;
}

function toCacheConfig(
  where: string,
  value: unknown,
  kernel: KernelEntry,
): CacheConfig | undefined {
  if (value === undefined) return kernel.cacheConfig;
  const chosen = toChoice(`${where}: cacheConfig`, value, CACHE_CONFIGS);
  if (!kernel.cacheConfig || kernel.cacheConfig === chosen) return chosen;
  throw typeError(
    `${where}: a launch has at most one cacheConfig, and the kernel embeds '${kernel.cacheConfig}'`,
  );
}

export function toShape(
  where: string,
  value: unknown,
  kernel: KernelEntry,
  device: Device,
): Pick<LaunchSettings, 'range' | 'group' | 'cacheConfig'> & {
  signal: unknown;
  onTiming?: (timing: LaunchTiming) => void;
} {
  const names = { single_task: [], range: ['range'], nd_range: ['range', 'localRange'] } as const;
  const options = toOptions(where, value, [
    ...names[kernel.form],
    'cacheConfig',
    'signal',
    'onTiming',
  ]);
  const { signal } = options;
  const onTiming = toListener(`${where}: onTiming`, options.onTiming);
  const cacheConfig = toCacheConfig(where, options.cacheConfig, kernel);
  if (kernel.form === 'single_task') return { range: [], cacheConfig, signal, onTiming };

  const range = toExtents(`${where}: range`, options.range, kernel.dimensions, 0);
  const grouped = kernel.form === 'nd_range';
  const limit = Math.min(
    MOST_WORK_ITEMS,
    grouped ? Infinity : device.maxWorkGroups[2] * DEFAULT_GROUP,
  );
  requireWithin(`${where}: a range`, product(range), limit);
  return {
    range,
    group: grouped ? toGroup(where, options.localRange, range, device) : undefined,
    cacheConfig,
    signal,
    onTiming,
  };
}
