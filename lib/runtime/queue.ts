import { inspect } from 'node:util';
import {
  expected,
  expectedArray,
  refuseExtra,
  toCount,
  toElementType,
  toOptions,
  toSignal,
} from '../core/arguments';
import type { DecimalArray } from '../columns/decimal-array';
import type { DecimalType } from '../core/decimal-type';
import type { TimeArray } from '../columns/time-array';
import type { TimeKind, TimeTypeName } from '../core/time-type';
import { onAbort } from './abort';
import { arrayOf, copyToDevice, storageOf, toStorage, valueTypeOf, type TypeOf } from './arrays';
import { binding } from './binding';
import { newDeviceArray, type DeviceArray } from './device-array';
import type { HostArray } from '../columns/host-arrays';
import { JobQueue } from './job-queue';
import { hostDevice } from './host';
import {
  deviceSetting,
  namesHost,
  selectDevice,
  type Device,
  type DeviceSelector,
} from './devices';
import type { ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import { Job } from './job';
import type { Kernel, LaunchRest } from './launch/kernel';
import { launch } from './launch/launch';
import { prepare } from './launch/prepare';
import { namedDevice, UNOPENED } from './opening';
import type { KernelEntry } from './pack/manifest';
import { capabilitiesOf, probe, type Capabilities, type SubGroupProbe } from './probe';

type Form = KernelEntry['form'];
const jobQueues = new WeakMap<object, JobQueue>();
/** The job queue for the next Queue to take as its own. */
let adopted: JobQueue | undefined;

export function jobQueueOf(what: string, queue: unknown): JobQueue {
  const jobQueue = jobQueues.get(queue as object);
  if (!jobQueue) throw expected(what, 'a Queue', queue);
  return jobQueue;
}

const own = (queue: unknown): JobQueue => jobQueueOf('the receiver', queue);

export interface QueueOptions {
  /** With `false`, an NVIDIA card only interprets this queue's formulas. */
  compileFormulas?: boolean;
}

/** How often `compiled` looks at the compiler, which takes a tenth of a second or more a formula. */
const COMPILER_LOOK_MS = 5;

/**
 * Runs work on one device, in the order it was asked for, off the event loop. Until a call has
 * settled, leave the typed arrays that it was given alone.
 *
 *     const queue = new Queue('gpu');
 *     await queue.launch(accrue, { balance, interest, rate: 125n }, { range: n });
 */
export class Queue {
  /** With no selector: the device that SAFE_SYCL_DEVICE names, else the best one. */
  constructor(selector?: DeviceSelector, options?: QueueOptions) {
    const { compileFormulas = true } = toOptions('Queue', options, ['compileFormulas']);
    if (typeof compileFormulas !== 'boolean')
      throw expected('Queue: compileFormulas', 'true or false', compileFormulas);
    const jobQueue = adopted ?? new JobQueue(selectDevice(selector));
    jobQueue.compilesFormulas = compileFormulas;
    jobQueues.set(this, jobQueue);
  }

  get device(): Device {
    return own(this).device;
  }

  /** Copies a typed array, a DecimalArray or a TimeArray to the device. */
  upload<K extends TimeKind>(
    array: TimeArray<K>,
    options?: { signal?: AbortSignal },
  ): Promise<DeviceArray<TimeTypeName<K>>>;
  upload(
    array: DecimalArray,
    options?: { signal?: AbortSignal },
  ): Promise<DeviceArray<DecimalType>>;
  upload<A extends HostArray>(
    array: A,
    options?: { signal?: AbortSignal },
  ): Promise<DeviceArray<TypeOf<A>>>;
  async upload(
    array: HostArray | DecimalArray | TimeArray,
    options?: { signal?: AbortSignal },
  ): Promise<unknown> {
    refuseExtra('upload', arguments, 2);
    const { signal } = toOptions('upload', options, ['signal']);
    const job = new Job('upload', own(this), this.device, toSignal('upload', signal));
    const what = 'upload: the array';
    const source = storageOf(what, array);
    if (!source || source.jobQueue) throw expectedArray(what, 'a typed array', array);
    const target = copyToDevice(job, source);
    await job.run();
    return arrayOf(target, valueTypeOf(source));
  }

  /** A device array of zeros. With `'bool'` it holds conditions, as a BoolArray does. */
  alloc<T extends ElementType>(type: T, length: number): DeviceArray<T>;
  alloc(type: 'bool', length: number): DeviceArray<'u8'>;
  alloc(type: ElementType | 'bool', length: number): object {
    const job = new Job('alloc', own(this), this.device);
    const element = type === 'bool' ? 'u8' : toElementType('alloc: the type', type);
    const count = toCount('alloc: the length', length);
    const array = newDeviceArray('alloc', job.jobQueue, element, count, false);
    const storage = toStorage('alloc', array, element);
    job.fill(job.attach(storage, 0), 0);
    // If this fails, every job that uses the array is refused with the cause.
    job.run().catch(() => {});
    return arrayOf(storage, type);
  }

  /** Loads and compiles a kernel off the event loop, so that its first launch need not. */
  async prepare(kernel: Kernel, options?: { signal?: AbortSignal }): Promise<void> {
    refuseExtra('prepare', arguments, 2);
    await prepare(own(this), kernel, options);
  }

  /** Runs a kernel of a pack, and rejects with that launch's own error. */
  async launch<Args, F extends Form, N extends number>(
    kernel: Kernel<Args, F, N>,
    args: NoInfer<Args>,
    ...[options]: LaunchRest<F, N>
  ): Promise<void> {
    refuseExtra('launch', arguments, 3);
    await launch('launch', own(this), kernel, args, options);
  }

  /** Starts a kernel, whose error goes to this queue's DeviceErrorContext. A bad argument throws. */
  submit<Args, F extends Form, N extends number>(
    kernel: Kernel<Args, F, N>,
    args: NoInfer<Args>,
    ...[options]: LaunchRest<F, N>
  ): void {
    refuseExtra('submit', arguments, 3);
    const jobQueue = own(this);
    const { listener } = jobQueue;
    if (!listener) {
      const remedy = 'Make one with new DeviceErrorContext(queue), or await queue.launch instead';
      throw new LogicError(
        `submit needs a live DeviceErrorContext on its queue. ${remedy}`,
        'ERR_NO_CONTEXT',
      );
    }
    listener.hear(launch('submit', jobQueue, kernel, args, options));
  }

  /** Resolves when all work so far has ended. Each call reports its own error; this reports none. */
  async wait(options?: { signal?: AbortSignal }): Promise<void> {
    refuseExtra('wait', arguments, 1);
    const signal = toSignal('wait', toOptions('wait', options, ['signal']).signal);
    const latest = own(this).idle;
    if (signal && !signal.aborted) {
      await new Promise<void>((wake) => void latest.then(onAbort(signal, wake)).then(wake));
    }
    if (signal?.aborted) throw signal.reason;
    await latest;
  }

  /**
   * Resolves when all work so far has ended, and its formulas have been compiled or refused. Only an
   * NVIDIA card compiles them. Other calls go on meanwhile.
   */
  async compiled(options?: { signal?: AbortSignal }): Promise<void> {
    refuseExtra('compiled', arguments, 1);
    const signal = toSignal('compiled', toOptions('compiled', options, ['signal']).signal);
    await this.wait({ signal });
    const { asked } = binding().compilations();
    while (binding().compilations().done < asked) {
      await new Promise((wake) => setTimeout(wake, COMPILER_LOOK_MS));
      if (signal?.aborted) throw signal.reason;
    }
  }

  /** How the device lays out sub-groups, or null if it could not be measured. */
  async probeSubGroups(): Promise<SubGroupProbe | null> {
    const result = await probe('probeSubGroups', this.device);
    return result instanceof Error ? null : result;
  }

  async capabilities(): Promise<Capabilities> {
    return capabilitiesOf(await probe('capabilities', this.device));
  }

  /** Frees the queue and its arrays once the work so far has ended. Safe to call twice. */
  dispose(): void {
    own(this).close();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  [inspect.custom](): string {
    const { device, closed } = own(this);
    return `Queue on ${device.id} (${device.name})${closed ? ', disposed' : ''}`;
  }
}

interface Shared {
  jobQueue: JobQueue;
  /** SAFE_SYCL_DEVICE chose the job queue's device, so calls that name no queue run there. */
  named: boolean;
  queue?: Queue;
}

let shared: Shared | undefined;

/** The default queue's job queue. Asking for it never waits for a driver. */
export function sharedJobQueue(): Shared {
  if (!shared || shared.jobQueue.closed || shared.jobQueue.foundNoDevice) {
    const name = deviceSetting();
    const jobQueue =
      name === undefined || namesHost(name)
        ? new JobQueue(hostDevice())
        : JobQueue.opening(namedDevice(name));
    shared = { jobQueue, named: name !== undefined };
  }
  return shared;
}

/**
 * The queue, on the best device, whose order calls that name none take their place in. If it is
 * disposed of, the next call makes another.
 */
export function defaultQueue(): Queue {
  const current = sharedJobQueue();
  if (current.queue) return current.queue;
  if (!current.named) current.jobQueue.moveTo(selectDevice(undefined));
  else if (current.jobQueue.device === UNOPENED) current.jobQueue.openNow('Queue');
  adopted = current.jobQueue;
  current.queue = new Queue();
  adopted = undefined;
  return current.queue;
}
