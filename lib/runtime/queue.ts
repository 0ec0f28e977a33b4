import { inspect } from 'node:util';
import { expected, toCount, toElementType } from '../core/arguments';
import { attach, newColumn, toColumn } from './columns';
import type { DeviceArray } from './device-array';
import type { HostArray } from '../core/host-arrays';
import { Channel } from './lane';
import { selectDevice, type Device, type DeviceSelector } from './devices';
import { FACTS, type ElementType } from '../core/element-types';
import { LogicError } from '../core/errors';
import { Job } from './job';
import type { Kernel, LaunchRest } from './launch/kernel';
import { launch } from './launch/launch';
import type { TypeOf } from '../api/types';
import type { KernelEntry } from './pack/manifest';
import { capabilitiesOf, probe, type Capabilities, type SubGroupProbe } from './probe';

type Form = KernelEntry['form'];
const channels = new WeakMap<object, Channel>();

export function channelOf(what: string, queue: unknown): Channel {
  const channel = channels.get(queue as object);
  if (!channel) throw expected(what, 'a Queue', queue);
  return channel;
}

const own = (queue: unknown): Channel => channelOf('the receiver', queue);

/**
 * Runs work on one device, in the order it was asked for, off the event loop. Until a call has
 * settled, leave the typed arrays that it was given alone.
 *
 *     const queue = new Queue('gpu');
 *     await queue.launch(accrue, { balance, interest, rate: 125n }, { range: n });
 */
export class Queue {
  /** With no selector: the device that SAFE_SYCL_DEVICE names, else the best one. */
  constructor(selector?: DeviceSelector) {
    channels.set(this, new Channel(selectDevice(selector)));
  }

  get device(): Device {
    return own(this).device;
  }

  /** Copies a typed array to the device. */
  async upload<A extends HostArray>(array: A): Promise<DeviceArray<TypeOf<A>>> {
    const job = new Job('upload', own(this));
    const source = toColumn('upload: the array', array);
    if (source.channel) throw expected(source.what, 'a typed array', array);
    const from = attach(job, source, 0);
    const target = newColumn(job, true, source.type, source.length);
    job.copy(from, attach(job, target, 0));
    await job.run();
    return target.array as DeviceArray<TypeOf<A>>;
  }

  /** A device array of zeros. */
  alloc<T extends ElementType>(type: T, length: number): DeviceArray<T> {
    const job = new Job('alloc', own(this));
    toElementType('alloc: the type', type);
    const target = newColumn(job, true, type, toCount('alloc: the length', length));
    job.fill(job.region(target.memory, target.length * FACTS[type].bytes), 0);
    // If even this fails, the array is disposed of, and so its next use is refused.
    job.run().catch(() => {});
    return target.array as DeviceArray<T>;
  }

  /** Runs a kernel of a pack, and rejects with that launch's own error. */
  async launch<Args, F extends Form, N extends number>(
    kernel: Kernel<Args, F, N>,
    args: NoInfer<Args>,
    ...[options]: LaunchRest<F, N>
  ): Promise<void> {
    await launch('launch', own(this), kernel, args, options);
  }

  /** Starts a kernel, whose error goes to this queue's DeviceErrorContext. A bad argument throws. */
  submit<Args, F extends Form, N extends number>(
    kernel: Kernel<Args, F, N>,
    args: NoInfer<Args>,
    ...[options]: LaunchRest<F, N>
  ): void {
    const channel = own(this);
    const { listener } = channel;
    if (!listener) {
      const remedy = 'Make one with new DeviceErrorContext(queue), or await queue.launch instead';
      throw new LogicError(
        `submit needs a live DeviceErrorContext on its queue. ${remedy}`,
        'ERR_NO_CONTEXT',
      );
    }
    listener.hear(launch('submit', channel, kernel, args, options));
  }

  /** Resolves when all work so far has ended. Each call reports its own error; this reports none. */
  async wait(): Promise<void> {
    await own(this).latest;
  }

  /** How the device lays out sub-groups, or null if it could not be measured. Never rejects. */
  probeSubGroups(): Promise<SubGroupProbe | null> {
    return probe(this.device);
  }

  async capabilities(): Promise<Capabilities> {
    return capabilitiesOf(await probe(this.device));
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

let shared: Queue | undefined;

/** The queue of operations that name none. If it is disposed of, the next call makes another. */
export function defaultQueue(): Queue {
  if (!shared || own(shared).closed) shared = new Queue();
  return shared;
}
