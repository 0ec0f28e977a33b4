// The shapes in which built-in kernels are launched.

import type { Device } from '../runtime/devices';
import { FACTS, type ElementType } from '../core/element-types';

/** The elements that a work-item takes at once: chunk_length in native/kernels/chunk.hpp. */
export function chunkLength(device: Device, types: ElementType[]): number {
  return device.backend === 'cuda' ? 16 / Math.max(...types.map((type) => FACTS[type].bytes)) : 1;
}

export interface Tiling {
  groups: number;
  lanes: number;
}

const within = (wanted: number, most: number): number =>
  Math.max(1, Math.min(Math.ceil(wanted), most));

/** On a CPU a work-group is one vector, which then reads its tile from end to end. */
export function reductionTiling(device: Device, type: ElementType, length: number): Tiling {
  const chunks = length / chunkLength(device, [type]);
  return device.type === 'cpu'
    ? { lanes: 8, groups: within(chunks / 2 ** 16, device.computeUnits * 8) }
    : {
        lanes: device.backend === 'cuda' ? 512 : 256,
        groups: within(chunks / 2 ** 12, device.computeUnits * 12),
      };
}

/** A running sum is serial within a tile, so on a CPU a group of one spares it vector gathers. */
export function scanTiling(device: Device, length: number): Tiling {
  return device.type === 'cpu'
    ? { lanes: 1, groups: within(length / 2 ** 16, device.computeUnits * 4) }
    : { lanes: 64, groups: within(length / 2 ** 12, 1024) };
}
