// Host and device arrays under one description.

import { expectedArray, typeError } from '../core/arguments';
import { DecimalArray, decimalParts } from '../columns/decimal-array';
import type { DecimalType } from '../core/decimal-type';
import type { ElementType } from '../core/element-types';
import { hostFacts, type HostArray, type HostArrays } from '../columns/host-arrays';
import { allocationOf, idOf, newDeviceArray, type DeviceArray } from './device-array';
import type { Place } from './execution';
import type { Job } from './job';
import type { JobQueue } from './job-queue';
import { newResultArray } from './results';

/** A typed array or a DeviceArray. */
export type Column<T extends ElementType = ElementType> = HostArray<T> | DeviceArray<T>;

/** The element type of an array type. */
export type TypeOf<A> =
  A extends DeviceArray<infer T extends ElementType>
    ? T
    : { [T in ElementType]: A extends HostArrays[T] ? T : never }[ElementType];

export interface ColumnFacts extends Place {
  array: Column;
  jobQueue: JobQueue | undefined;
}

/** A DecimalArray, or one that was uploaded. */
export type DecimalColumn = DecimalArray | DeviceArray<DecimalType>;

export function decimalTypeOf(value: unknown): DecimalType | undefined {
  return decimalParts(value)?.type ?? allocationOf(value)?.decimal;
}

/** Undefined if the value is neither kind of array. Decimals are refused. */
export function columnFacts(what: string, value: unknown): ColumnFacts | undefined {
  const type = decimalTypeOf(value);
  if (type) throw typeError(`${what} holds ${String(type)}, and decimals are not supported here`);
  return storedFacts(what, value);
}

/** The column that `stored` holds the unscaled values of. */
export function asDecimals(stored: Column, type: DecimalType): DecimalColumn {
  const allocation = allocationOf(stored);
  if (!allocation) return new DecimalArray(stored as BigInt64Array, type);
  allocation.decimal = type;
  return stored as never;
}

/** As columnFacts, and for decimals the facts of their unscaled values. */
export function storedFacts(what: string, given: unknown): ColumnFacts | undefined {
  const value = decimalParts(given)?.unscaled ?? given;
  const array = value as Column;
  const allocation = allocationOf(value);
  if (allocation) {
    const { type, length, jobQueue } = allocation;
    return {
      what,
      array,
      type,
      length,
      memory: idOf(what, allocation),
      resizable: false,
      jobQueue,
    };
  }
  const host = hostFacts(what, value);
  if (!host) return undefined;
  const { type, length, memory, resizable } = host;
  return { what, array, type, length, memory, resizable, jobQueue: undefined };
}

export function toColumn(what: string, value: unknown, type?: ElementType): ColumnFacts {
  const column = columnFacts(what, value);
  if (!column)
    throw expectedArray(what, `a typed array or a DeviceArray${type ? ` of ${type}` : ''}`, value);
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
  const { where, jobQueue } = job;
  if (!onDevice) return toColumn(where, newResultArray(where, type, length));
  const array = newDeviceArray(where, jobQueue, type, length, true);
  job.onFailure(() => array.dispose());
  return toColumn(where, array);
}

/** Has the job copy the first `length` elements of a host or device array to a new device array. */
export function copyToDevice(job: Job, source: Place, length = source.length): DeviceArray {
  const from = job.attach({ ...source, length }, 0);
  const target = newColumn(job, true, source.type, length);
  job.copy(from, job.attach(target, 0));
  return target.array as DeviceArray;
}
