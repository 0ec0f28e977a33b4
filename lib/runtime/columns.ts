// Host and device arrays under one description.

import { expected, typeError } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import { hostFacts, type HostArray, type HostArrays } from '../core/host-arrays';
import { allocationOf, idOf, newDeviceArray, type DeviceArray } from './device-array';
import type { Place } from './execution';
import type { Job } from './job';
import type { Lane } from './lane';
import { newResultArray } from './results';

/** A typed array or a DeviceArray. */
export type Column<T extends ElementType = ElementType> = HostArray<T> | DeviceArray<T>;

/** The element type of an array type. */
export type TypeOf<A> =
  A extends DeviceArray<infer T>
    ? T
    : { [T in ElementType]: A extends HostArrays[T] ? T : never }[ElementType];

export interface ColumnFacts extends Place {
  array: Column;
  lane: Lane | undefined;
}

/** Undefined if the value is neither kind of array. */
export function columnFacts(what: string, value: unknown): ColumnFacts | undefined {
  const array = value as Column;
  const allocation = allocationOf(value);
  if (allocation) {
    const { type, length, lane } = allocation;
    return { what, array, type, length, memory: idOf(what, allocation), resizable: false, lane };
  }
  const host = hostFacts(what, value);
  if (!host) return undefined;
  const { type, length, memory, resizable } = host;
  return { what, array, type, length, memory, resizable, lane: undefined };
}

export function toColumn(what: string, value: unknown, type?: ElementType): ColumnFacts {
  const column = columnFacts(what, value);
  if (!column)
    throw expected(what, `a typed array or a DeviceArray${type ? ` of ${type}` : ''}`, value);
  if (type && column.type !== type)
    throw typeError(`${what} must hold ${type} (got ${column.type})`);
  return column;
}

/** A result that the job will write all of. */
export function newColumn(
  job: Job,
  onDevice: boolean,
  type: ElementType,
  length: number,
): ColumnFacts {
  const { where, lane } = job;
  if (!onDevice) return toColumn(where, newResultArray(where, type, length));
  const array = newDeviceArray(where, lane, type, length);
  job.onFailure(() => array.dispose());
  return toColumn(where, array);
}
