// Host and device arrays under one description, and how either joins a job.

import { expected, typeError } from '../core/arguments';
import type { Channel } from './lane';
import { FACTS, type ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import type { Job } from './job';
import { FRESH, WRITTEN } from './binding';
import { allocationOf, idOf, newDeviceArray, type DeviceArray } from './device-array';
import { hostFacts, newResultArray, snapshot, type HostArray } from '../core/host-arrays';

/** A typed array or a DeviceArray. */
export type Column<T extends ElementType = ElementType> = HostArray<T> | DeviceArray<T>;

export interface ColumnFacts {
  /** How errors name it, such as `add: out`. */
  what: string;
  array: Column;
  type: ElementType;
  length: number;
  memory: number | ArrayBufferView;
  resizable: boolean;
  /** Set for a device array. */
  channel?: Channel;
}

/** Undefined if the value is neither kind of array. */
export function columnFacts(what: string, value: unknown): ColumnFacts | undefined {
  const array = value as Column;
  const allocation = allocationOf(value);
  if (allocation) {
    const { type, length, channel } = allocation;
    return { what, array, type, length, memory: idOf(what, allocation), resizable: false, channel };
  }
  const host = hostFacts(what, value);
  return host && { what, array, ...host };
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
  const { where, channel } = job;
  if (!onDevice) return toColumn(where, newResultArray(where, type, length));
  const array = newDeviceArray(where, channel, type, length);
  job.onFailure(() => array.dispose());
  return toColumn(where, array);
}

export const NEW_RESULT = WRITTEN | FRESH;

/** Makes the array a region of the job, and returns the region's index. */
export function attach(job: Job, column: ColumnFacts, access: number, bytes?: number): number {
  const { what, type, length, memory, channel } = column;
  bytes ??= length * FACTS[type].bytes;
  if (channel && channel !== job.channel) {
    throw new LogicError(`${what} belongs to another queue`, 'ERR_WRONG_QUEUE');
  }
  if (!column.resizable) return job.region(memory, bytes, access);
  if (access & WRITTEN) throw typeError(`${what} cannot be written: its buffer is resizable`);
  return job.region(snapshot(memory as ArrayBufferView, bytes), bytes, access);
}
