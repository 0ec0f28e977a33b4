// The inside of a Queue: a line of jobs that run one after another, on the host or on one other
// device. The native queue lives as long as anything refers to its lane.

import { LogicError } from '../core/errors';
import { native } from '../core/failures';
import { onAbort } from './abort';
import { binding, canHoldBuffers, PLACE, waiting, type Ending, type Step } from './binding';
import { kernelDevice, type Device } from './devices';
import type { Message } from './message';
import { builtinKernel, definitionOf } from './pack/load';
import { abandonIfRunaway } from './runaway';

const collected = new FinalizationRegistry((id: number) => binding().closeQueue(id));

/**
 * A job that runs on the caller's thread settles without a turn of the event loop, so an endless
 * chain of them would starve timers and sockets. After this long, one goes to a queue's thread.
 */
const LONGEST_TURN_MS = 5;
const JOBS_BETWEEN_LOOKS = 32;
let jobsInThisTurn = 0;
let turnBegan = 0;
let lastJob = 0;

function turnIsLong(): boolean {
  if (jobsInThisTurn === 0 || jobsInThisTurn % JOBS_BETWEEN_LOOKS !== 0) return false;
  // The monotonic clock, without the cost of loading perf_hooks.
  const now = process.uptime() * 1000;
  if (jobsInThisTurn === JOBS_BETWEEN_LOOKS) turnBegan = now;
  return now - turnBegan > LONGEST_TURN_MS;
}

const isLaunch = (step: Step): boolean => typeof step === 'object' && 'kernel' in step;

/** Where a live DeviceErrorContext takes the outcomes of `submit`. */
export interface Listener {
  readonly trap: boolean;
  hear(launch: Promise<void>): void;
}

export class Lane {
  closed = false;
  listener: Listener | undefined;
  /** Settles, and never rejects, when all the jobs so far have ended. */
  latest: Promise<unknown> = Promise.resolve();
  private unfinished = 0;
  private attached: Device | undefined;
  private readonly id: number;

  /** `device` is where its device arrays live. */
  constructor(public device: Device) {
    this.id = native('Queue', () => binding().openQueue());
    collected.register(this, this.id, this);
    this.moveTo(device);
  }

  /** Only for a lane that has used nothing but the host, and has no arrays. */
  moveTo(device: Device): void {
    if (device.backend !== 'host') this.attach('Queue', device);
    this.device = device;
  }

  /** The device that runs this lane's launches, opened first if need be. */
  openKernelDevice(where: string): Device {
    return this.attached ?? this.attach(where, kernelDevice(where, this.device));
  }

  requireOpen(where: string): void {
    if (this.closed) throw new LogicError(`${where}: the queue has been disposed`, 'ERR_DISPOSED');
  }

  allocate(where: string, bytes: number, later: boolean): number {
    this.requireOpen(where);
    const place = this.device.backend === 'host' ? PLACE.host : PLACE.device;
    return native(where, () => binding().allocate(this.id, Math.min(bytes, 2 ** 53), place, later));
  }

  view(array: number, offset: number, bytes: number): number {
    return native('subarray', () => binding().view(this.id, array, offset, bytes));
  }

  release(array: number): void {
    if (!this.closed) binding().release(this.id, array);
  }

  /** Room for a stream's totals and running values, from one of its batches to the next. */
  openCarry(): number {
    return native('from', () => binding().openCarry());
  }

  /** A job that is using it keeps it until it has ended. */
  closeCarry(carry: number): void {
    binding().closeCarry(carry);
  }

  /** Gives the ending itself if the job was small enough to run at once. */
  run(
    where: string,
    device: Device,
    message: Message,
    signal: AbortSignal | undefined,
  ): Ending | Promise<Ending> {
    this.requireOpen(where);
    const job = ++lastJob;
    const onHost = device.backend === 'host';
    const mayRunNow = this.unfinished === 0 && !turnIsLong();
    const place = !onHost ? PLACE.device : mayRunNow ? PLACE.now : PLACE.host;
    const builtin = onHost
      ? undefined
      : (name: string) => definitionOf(builtinKernel(name), device);
    const { memories, steps } = message;
    const ending = native(where, () =>
      binding().run(this.id, job, place, memories, message.numbers(), steps, builtin),
    );
    if (ending === undefined) return this.follow(job, signal, steps.findIndex(isLaunch));
    jobsInThisTurn++;
    return ending;
  }

  /** Jobs already submitted still run to their ends. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    collected.unregister(this);
    // A job that is still in line may yet have to be begun or cancelled.
    if (this.unfinished === 0) binding().closeQueue(this.id);
  }

  private attach(where: string, device: Device): Device {
    native(where, () => binding().attach(this.id, device.id));
    return (this.attached = device);
  }

  /** `launch` is the step that runs a user's kernel, or -1. */
  private follow(job: number, signal: AbortSignal | undefined, launch: number): Promise<Ending> {
    const earlier = this.latest;
    const ended = new Promise<Ending>((resolve) => {
      let stopLooking: (() => void) | undefined;
      const end = (ending: Ending): void => {
        waiting.delete(job);
        unwatch?.();
        stopLooking?.();
        jobsInThisTurn = 0;
        if (--this.unfinished === 0 && this.closed) binding().closeQueue(this.id);
        resolve(ending);
      };
      const abort = (): void => {
        if (binding().cancel(this.id, job)) return end(0);
        if (launch < 0) return;
        stopLooking = abandonIfRunaway(this.id, job, (failure) =>
          end({ ...failure, step: launch }),
        );
      };
      const unwatch = signal && onAbort(signal, abort);
      waiting.set(job, end);
    });
    if (!canHoldBuffers()) {
      // Its copies are made when the jobs before it have written theirs back.
      const begin = (): unknown => waiting.has(job) && binding().begin(this.id, job);
      if (this.unfinished === 0) begin();
      else void earlier.then(begin);
    }
    this.unfinished++;
    // A job that is dropped ends before the ones ahead of it.
    this.latest = signal ? earlier.then(() => ended) : ended;
    return ended;
  }
}
