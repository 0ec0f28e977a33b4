import { inspect } from 'node:util';
import { expected, typeError } from '../core/arguments';
import type { Channel } from './lane';
import { FACTS, type ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import { Job } from './job';
import { FRESH } from './binding';
import { hostFacts, newResultArray, type HostArray } from '../core/host-arrays';

export interface Allocation {
  channel: Channel;
  type: ElementType;
  length: number;
  /** Undefined once disposed. */
  id: number | undefined;
}

const allocations = new WeakMap<object, Allocation>();
const collected = new FinalizationRegistry(release);
let making = false;

function release(allocation: Allocation): void {
  if (allocation.id !== undefined) allocation.channel.release(allocation.id);
  allocation.id = undefined;
}

function own(array: object): Allocation {
  const allocation = allocations.get(array);
  if (!allocation) throw expected('the receiver', 'a DeviceArray', array);
  return allocation;
}

/**
 * An array in a device's memory, from `queue.upload`, `queue.alloc` or an operation on others. It
 * belongs to that queue. The collector frees it in the end, and `dispose` does so at once.
 */
export class DeviceArray<T extends ElementType = ElementType> {
  /** @internal */
  constructor() {
    if (!making) throw typeError('a DeviceArray comes from queue.upload or queue.alloc');
  }

  get type(): T {
    return own(this).type as T;
  }

  get length(): number {
    return own(this).length;
  }

  /** A copy of the array, as it is after the work submitted so far. */
  async download(): Promise<HostArray<T>> {
    const { channel, type, length } = own(this);
    const memory = idOf('download: the array', own(this));
    const copy = newResultArray('download', type, length);
    const bytes = length * FACTS[type].bytes;
    const job = new Job('download', channel);
    job.copy(job.region(memory, bytes), job.region(hostFacts('', copy)?.memory, bytes, FRESH));
    await job.run();
    return copy as HostArray<T>;
  }

  /** Work already submitted keeps the memory until it has finished. Safe to call twice. */
  dispose(): void {
    release(own(this));
    collected.unregister(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get [Symbol.toStringTag](): 'DeviceArray' {
    return 'DeviceArray';
  }

  [inspect.custom](): string {
    const { channel, type, length, id } = own(this);
    const place = id === undefined || channel.closed ? 'disposed' : `on ${channel.device.id}`;
    return `DeviceArray<${type}>(${length}) ${place}`;
  }
}

/** Its contents are whatever was there before, so the caller must write all of it. */
export function newDeviceArray<T extends ElementType>(
  where: string,
  channel: Channel,
  type: T,
  length: number,
): DeviceArray<T> {
  const allocation = {
    channel,
    type,
    length,
    id: channel.allocate(where, length * FACTS[type].bytes),
  };
  making = true;
  const array = new DeviceArray<T>();
  making = false;
  allocations.set(array, allocation);
  collected.register(array, allocation, array);
  return array;
}

/** Undefined if the value is not a DeviceArray. */
export function allocationOf(value: unknown): Allocation | undefined {
  return allocations.get(value as object);
}

export function idOf(what: string, { id, channel }: Allocation): number {
  if (id === undefined) throw new LogicError(`${what} has been disposed`, 'ERR_DISPOSED');
  if (channel.closed) throw new LogicError(`${what} was disposed with its queue`, 'ERR_DISPOSED');
  return id;
}
