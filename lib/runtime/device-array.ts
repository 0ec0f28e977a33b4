import { inspect } from 'node:util';
import {
  expected,
  expectedArray,
  rangeError,
  refuseExtra,
  toOptions,
  toSignal,
  typeError,
} from '../core/arguments';
import { BoolArray } from '../columns/bool-array';
import { hostStorage, type Storage } from '../columns/column';
import { DecimalArray } from '../columns/decimal-array';
import { TimeArray } from '../columns/time-array';
import { unscaledParts } from '../columns/unscaled-array';
import type { DecimalType } from '../core/decimal-type';
import {
  publicTimeType,
  type TimeKindOf,
  type TimeType,
  type TimeTypeName,
} from '../core/time-type';
import { isTime, sameType } from '../core/value-types';
import type { JobQueue } from './job-queue';
import { FACTS, type ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import { Job } from './job';
import { Access } from '../program/format';
import { newResultArray } from './results';
import type { HostArray } from '../columns/host-arrays';

/** The memory that an array shares with its views. It goes with the last of them. */
interface Backing {
  id: number;
  arrays: number;
}

/** What the elements of an array stand for, if not for themselves. */
type Meaning = DecimalType | TimeType | 'bool';

/** The `type` of a DeviceArray. */
export type DeviceArrayType = ElementType | DecimalType | TimeTypeName;

export interface Allocation {
  jobQueue: JobQueue;
  type: ElementType;
  holds?: Meaning;
  length: number;
  /** Undefined once disposed. */
  id: number | undefined;
  backing: Backing;
}

const allocations = new WeakMap<object, Allocation>();
const collected = new FinalizationRegistry(release);
let making = false;

function release(allocation: Allocation): void {
  const { id, jobQueue, backing } = allocation;
  if (id === undefined) return;
  allocation.id = undefined;
  if (id !== backing.id) jobQueue.release(id);
  if (--backing.arrays === 0) jobQueue.release(backing.id);
}

function wrap<T extends DeviceArrayType>(allocation: Allocation): DeviceArray<T> {
  making = true;
  const array = new DeviceArray<T>();
  making = false;
  allocation.backing.arrays++;
  allocations.set(array, allocation);
  collected.register(array, allocation, array);
  return array;
}

/** As a typed array reads the bounds of a subarray, except that they must be whole numbers. */
function toBound(what: string, value: unknown, length: number): number {
  if (typeof value !== 'number') throw expected(what, 'a number', value);
  if (value !== Math.trunc(value))
    throw rangeError(`${what} must be a whole number (got ${value})`);
  return value < 0 ? Math.max(length + value, 0) : Math.min(value + 0, length);
}

const typeIn = ({ holds, type }: Allocation): ElementType | DecimalType | TimeType =>
  holds && holds !== 'bool' ? holds : type;

function toTarget(out: unknown, allocation: Allocation): Storage {
  const { type, length, holds } = allocation;
  const [what, wanted] = ['download: out', typeIn(allocation)];
  const parts = unscaledParts(out);
  const facts = hostStorage(what, parts?.unscaled ?? out);
  if (!facts) {
    const array = isTime(wanted) ? 'a TimeArray' : 'a DecimalArray';
    throw expectedArray(what, wanted === type ? 'a typed array' : array, out);
  }
  const given = parts?.type ?? facts.type;
  if (facts.type !== type || !sameType(given, wanted)) {
    const name = (stored: string, of: typeof given): string =>
      of === stored ? stored : `${String(of)} as ${stored}`;
    throw typeError(`${what} must hold ${name(type, wanted)} (got ${name(facts.type, given)})`);
  }
  if (out instanceof BoolArray && holds !== 'bool')
    throw typeError(`${what} is a BoolArray, and the array does not hold conditions`);
  if (facts.length !== length) {
    throw rangeError(`download: lengths differ (the array ${length}, out ${facts.length})`);
  }
  return facts;
}

/** An array over the same memory, which says what its elements stand for. */
export function holding(array: HostArray, meaning: Meaning): object {
  if (isTime(meaning)) return new TimeArray(array as BigInt64Array, meaning);
  if (meaning !== 'bool') return new DecimalArray(array as BigInt64Array, meaning);
  return new BoolArray(array.buffer as ArrayBuffer, array.byteOffset, array.length);
}

function newCopy({ type, length, holds }: Allocation): object {
  const stored = newResultArray('download', type, length);
  return holds ? holding(stored, holds) : stored;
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
export class DeviceArray<T extends DeviceArrayType = ElementType> {
  /** @internal */
  constructor() {
    if (!making) throw typeError('a DeviceArray comes from queue.upload or queue.alloc');
  }

  get type(): T {
    const type = typeIn(own(this));
    return (isTime(type) ? publicTimeType(type) : type) as T;
  }

  get length(): number {
    return own(this).length;
  }

  /**
   * A view of the same memory, with bounds as for a typed array. The memory stays until the array
   * and all of its views have been disposed of or collected.
   */
  subarray(start = 0, end = Infinity): DeviceArray<T> {
    const whole = own(this);
    const { jobQueue, type, backing } = whole;
    const first = toBound('subarray: start', start, whole.length);
    const length = Math.max(toBound('subarray: end', end, whole.length) - first, 0);
    const from = idOf('subarray: the array', whole);
    const { bytes } = FACTS[type];
    // All of an array needs no view, and so keeps the padding that kernels are quickest with.
    const isAll = from === backing.id && length === whole.length;
    const id = isAll ? from : jobQueue.view(from, first * bytes, length * bytes);
    return wrap({ ...whole, id, length });
  }

  /** A copy of the array, as it is after the work submitted so far, in `out` or in a new array. */
  download(
    this: DeviceArray<DecimalType>,
    options?: { out?: DecimalArray; signal?: AbortSignal },
  ): Promise<DecimalArray>;
  download<U extends TimeTypeName>(
    this: DeviceArray<U>,
    options?: { out?: TimeArray<TimeKindOf<NoInfer<U>>>; signal?: AbortSignal },
  ): Promise<TimeArray<TimeKindOf<U>>>;
  // A signature in terms of T would keep a DeviceArray<'i32'> from being a DeviceArray<ElementType>.
  download<U extends ElementType>(
    this: DeviceArray<U>,
    options?: { out?: HostArray<NoInfer<U>>; signal?: AbortSignal },
  ): Promise<HostArray<U>>;
  async download(options?: unknown): Promise<unknown> {
    refuseExtra('download', arguments, 1);
    const allocation = own(this);
    const { jobQueue, type, length } = allocation;
    const { out, signal } = toOptions('download', options, ['out', 'signal']);
    const memory = idOf('download: the array', allocation);
    const job = new Job('download', jobQueue, jobQueue.device, toSignal('download', signal));
    const copy = out === undefined ? newCopy(allocation) : out;
    const access = out === undefined ? Access.fresh : Access.written;
    const to = job.attach(toTarget(copy, allocation), access);
    job.copy(job.region(memory, length * FACTS[type].bytes), to);
    await job.run();
    return copy;
  }

  /** Work already submitted keeps the memory until it has finished. Safe to call twice. */
  dispose(): void {
    release(own(this));
    collected.unregister(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** It throws, so that `JSON.stringify` cannot give `{}` in place of the values. */
  toJSON(): never {
    throw typeError('a DeviceArray has no JSON; give JSON.stringify the result of download()');
  }

  get [Symbol.toStringTag](): 'DeviceArray' {
    return 'DeviceArray';
  }

  [inspect.custom](): string {
    const { jobQueue, length, id, holds } = own(this);
    const place = id === undefined || jobQueue.closed ? 'disposed' : `on ${jobQueue.device.id}`;
    return `DeviceArray<${String(holds === 'bool' ? holds : this.type)}>(${length}) ${place}`;
  }
}

/**
 * Its contents are whatever was there before, so the caller must write all of it. With `later`, the
 * job that does so takes the memory, and nobody may see the array until that has ended.
 */
export function newDeviceArray<T extends ElementType>(
  where: string,
  jobQueue: JobQueue,
  type: T,
  length: number,
  later: boolean,
): DeviceArray<T> {
  const id = jobQueue.allocate(where, length * FACTS[type].bytes, later);
  return wrap({ jobQueue, type, length, id, backing: { id, arrays: 0 } });
}

/** Forgets the end of a new array, which nobody has seen yet. */
export function shorten(array: DeviceArray, length: number): void {
  own(array).length = length;
}

/** Undefined if the value is not a DeviceArray. */
export function allocationOf(value: unknown): Allocation | undefined {
  return allocations.get(value as object);
}

export function idOf(what: string, { id, jobQueue }: Allocation): number {
  if (id === undefined) throw new LogicError(`${what} has been disposed`, 'ERR_DISPOSED');
  if (jobQueue.closed) throw new LogicError(`${what} was disposed with its queue`, 'ERR_DISPOSED');
  return id;
}
