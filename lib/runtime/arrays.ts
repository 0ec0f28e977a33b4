// Between the arrays that users hold, on the host or on a device, and their storage.

import { BoolArray } from '../columns/bool-array';
import { hostStorage, type Storage } from '../columns/column';
import type { DecimalArray } from '../columns/decimal-array';
import { unscaledParts } from '../columns/unscaled-array';
import type { HostArray, HostArrays } from '../columns/host-arrays';
import type { TimeArray } from '../columns/time-array';
import type { TimeKind, TimeTypeName } from '../core/time-type';
import { expectedArray, typeError } from '../core/arguments';
import type { DecimalType } from '../core/decimal-type';
import type { ElementType } from '../core/element-types';
import { isDecimal, isTime, type ValueType } from '../core/value-types';
import { allocationOf, holding, idOf, newDeviceArray, type DeviceArray } from './device-array';
import type { Job } from './job';
import { newResultArray } from './results';

/** A typed array or a DeviceArray. */
export type NumberArray<T extends ElementType = ElementType> = HostArray<T> | DeviceArray<T>;

/** The element type of an array type. */
export type TypeOf<A> =
  A extends DeviceArray<infer T extends ElementType>
    ? T
    : { [T in ElementType]: A extends HostArrays[T] ? T : never }[ElementType];

/** A DecimalArray, or one that was uploaded. */
export type DecimalColumn = DecimalArray | DeviceArray<DecimalType>;

/** A TimeArray, or one that was uploaded. */
export type TimeColumn<K extends TimeKind = TimeKind> = TimeArray<K> | DeviceArray<TimeTypeName<K>>;

/** Undefined if the value is none of this package's arrays. That of decimals or times is their unscaled values. */
export function storageOf(what: string, array: unknown): Storage | undefined {
  const allocation = allocationOf(array);
  if (allocation) {
    const { type, length, jobQueue } = allocation;
    const memory = idOf(what, allocation);
    return { what, array: array as object, type, length, memory, resizable: false, jobQueue };
  }
  const parts = unscaledParts(array);
  const storage = hostStorage(what, parts ? parts.unscaled : array);
  return parts && storage ? { ...storage, array: array as object } : storage;
}

/** What an array says that its elements stand for: decimals, times, conditions, or else themselves. */
export function valueTypeOf({ array, type, jobQueue }: Storage): ValueType {
  if (jobQueue) return allocationOf(array)?.holds ?? type;
  if (type === 'u8') return array instanceof BoolArray ? 'bool' : type;
  return unscaledParts(array)?.type ?? type;
}

/** An array of the storage that says it holds `type`. Nobody else may have seen the storage, if it does not yet. */
export function arrayOf(storage: Storage, type: ValueType): object {
  const { array } = storage;
  if (type !== 'bool' && !isDecimal(type) && !isTime(type)) return array;
  if (valueTypeOf(storage) === type || unscaledParts(array)) return array;
  const allocation = allocationOf(array);
  if (allocation) {
    allocation.holds = type;
    return array;
  }
  return holding(array as HostArray, type);
}

export const notSupportedHere = (what: string, held: ValueType): TypeError =>
  typeError(
    `${what} holds ${String(held)}, and ${isTime(held) ? 'times' : 'decimals'} are not supported here`,
  );

/** Refuses anything but a typed array or a DeviceArray of `type`. */
export function toStorage(what: string, value: unknown, type: ElementType): Storage {
  const storage = storageOf(what, value);
  if (!storage) throw expectedArray(what, `a typed array or a DeviceArray of ${type}`, value);
  const held = valueTypeOf(storage);
  if (isDecimal(held) || isTime(held)) throw notSupportedHere(what, held);
  if (storage.type !== type) throw typeError(`${what} must hold ${type} (got ${storage.type})`);
  return storage;
}

/** A result that the job will write all of. */
export function newStorage(
  job: Job,
  onDevice: boolean,
  type: ElementType,
  length: number,
): Storage {
  const { where, jobQueue } = job;
  if (!onDevice) return hostStorage(where, newResultArray(where, type, length)) as Storage;
  const array = newDeviceArray(where, jobQueue, type, length, true);
  job.onFailure(() => array.dispose());
  return storageOf(where, array) as Storage;
}

/** Has the job copy the first `length` elements of a host or device array to a new device array. */
export function copyToDevice(job: Job, source: Storage, length = source.length): Storage {
  const from = job.attach({ ...source, length }, 0);
  const target = newStorage(job, true, source.type, length);
  job.copy(from, job.attach(target, 0));
  return target;
}
