import { inspect } from 'node:util';
import { expected, toOptions, toSignal, typeError } from '../core/arguments';
import { DecimalArray } from '../core/decimal-array';
import type { DecimalType } from '../core/decimal-type';
import type { Lane } from './lane';
import { FACTS, type ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import { Job } from './job';
import { Access } from '../program/format';
import { isMask, setMask } from './masks';
import { newResultArray } from './results';
import { hostFacts, type HostArray } from '../core/host-arrays';

export interface Allocation {
  lane: Lane;
  type: ElementType;
  /** Set if the elements are unscaled decimals. */
  decimal?: DecimalType;
  length: number;
  /** Undefined once disposed. */
  id: number | undefined;
}

const allocations = new WeakMap<object, Allocation>();
const collected = new FinalizationRegistry(release);
let making = false;

function release(allocation: Allocation): void {
  if (allocation.id !== undefined) allocation.lane.release(allocation.id);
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
export class DeviceArray<T extends ElementType | DecimalType = ElementType> {
  /** @internal */
  constructor() {
    if (!making) throw typeError('a DeviceArray comes from queue.upload or queue.alloc');
  }

  get type(): T {
    const { decimal, type } = own(this);
    return (decimal ?? type) as T;
  }

  get length(): number {
    return own(this).length;
  }

  /** A copy of the array, as it is after the work submitted so far. */
  download(
    this: DeviceArray<DecimalType>,
    options?: { signal?: AbortSignal },
  ): Promise<DecimalArray>;
  download(options?: { signal?: AbortSignal }): Promise<HostArray<T & ElementType>>;
  async download(options?: { signal?: AbortSignal }): Promise<unknown> {
    const { lane, type, decimal, length } = own(this);
    const { signal } = toOptions('download', options, ['signal']);
    const memory = idOf('download: the array', own(this));
    const copy = newResultArray('download', type, length);
    const target = hostFacts('', copy)?.memory as ArrayBufferView;
    const bytes = length * FACTS[type].bytes;
    const job = new Job('download', lane, lane.device, toSignal('download', signal));
    job.copy(job.region(memory, bytes), job.region(target, bytes, Access.fresh));
    if (isMask(this)) setMask(copy, true);
    await job.run();
    return decimal ? new DecimalArray(copy as BigInt64Array, decimal) : copy;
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
    const { lane, length, id } = own(this);
    const place = id === undefined || lane.closed ? 'disposed' : `on ${lane.device.id}`;
    return `DeviceArray<${String(this.type)}>(${length}) ${place}`;
  }
}

/** Its contents are whatever was there before, so the caller must write all of it. */
export function newDeviceArray<T extends ElementType>(
  where: string,
  lane: Lane,
  type: T,
  length: number,
): DeviceArray<T> {
  const allocation = {
    lane,
    type,
    length,
    id: lane.allocate(where, length * FACTS[type].bytes),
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

export function idOf(what: string, { id, lane }: Allocation): number {
  if (id === undefined) throw new LogicError(`${what} has been disposed`, 'ERR_DISPOSED');
  if (lane.closed) throw new LogicError(`${what} was disposed with its queue`, 'ERR_DISPOSED');
  return id;
}
