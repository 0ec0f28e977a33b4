// The inside of a Queue: a line of jobs that run one after another, on the host or on one other
// device. The native queue lives as long as anything refers to its job queue.

import { LogicError } from '../core/errors';
import { native } from '../core/failures';
import { onAbort } from './abort';
import {
  binding,
  canHoldBuffers,
  newJobId,
  RUN_ON,
  waiting,
  type Ending,
  type KernelDefinition,
  type Command,
} from './binding';
import { syclToStart, type Device } from './devices';
import { hostDevice } from './host';
import type { Message } from './message';
import { SYCL_CPU, UNOPENED, warmUp, type WantedDevice } from './opening';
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

function turnIsLong(): boolean {
  if (jobsInThisTurn === 0 || jobsInThisTurn % JOBS_BETWEEN_LOOKS !== 0) return false;
  // The monotonic clock, without the cost of loading perf_hooks.
  const now = process.uptime() * 1000;
  if (jobsInThisTurn === JOBS_BETWEEN_LOOKS) turnBegan = now;
  return now - turnBegan > LONGEST_TURN_MS;
}

const isLaunch = (command: Command): boolean => typeof command === 'object' && 'kernel' in command;

/** Where a live DeviceErrorContext takes the outcomes of `submit`. */
export interface Listener {
  readonly trap: boolean;
  hear(launch: Promise<void>): void;
}

/** How a job ended that could not be begun. */
export interface Refusal {
  refusal: Error;
}

/** Starts work that JavaScript must finish before a job begins. If it fails, so does the job. */
export type Prerequisite = () => Promise<void>;

/** A job that holds its memory and its place in line, but which the native queue does not have yet. */
interface Held {
  begin: () => void;
  isReady: boolean;
}

function builtinsFor(device: Device): (name: string) => KernelDefinition {
  return (name) => definitionOf(builtinKernel(name), device);
}

export class JobQueue {
  closed = false;
  compilesFormulas = true;
  listener: Listener | undefined;
  /** Settles, and never rejects, when all the jobs so far have ended. */
  latest: Promise<unknown> = Promise.resolve();
  private unfinished = 0;
  private readonly reservations = new Set<Promise<void>>();
  private attached: Device | undefined;
  private wanted = SYCL_CPU;
  /** A driver is starting on another thread, and jobs are held until it has. */
  private isOpening = false;
  private readonly held: Held[] = [];
  private readonly id: number;

  /** `device` is where its device arrays live. */
  constructor(public device: Device) {
    // Every queue can use the host, which this starts.
    hostDevice();
    this.id = native('Queue', () => binding().openQueue());
    collected.register(this, this.id, this);
    this.moveTo(device);
  }

  /** A job queue that takes jobs at once, and runs them when its device is open. */
  static opening(wanted: WantedDevice): JobQueue {
    const jobQueue = new JobQueue(hostDevice());
    jobQueue.device = UNOPENED;
    jobQueue.wanted = wanted;
    jobQueue.openLater();
    return jobQueue;
  }

  get foundNoDevice(): boolean {
    return this.device === UNOPENED && !this.isOpening;
  }

  /** Only for a job queue that has used nothing but the host, and has no arrays. */
  moveTo(device: Device): void {
    if (device.backend !== 'host') this.attach('Queue', device);
    this.device = device;
  }

  /** The device for the launches that the host does not run. It is UNOPENED while its driver starts. */
  openKernelDevice(where: string): Device {
    if (!this.attached && !this.isOpening && syclToStart()) this.openLater();
    return this.isOpening ? UNOPENED : this.open(where);
  }

  /** Opens that device on this thread, however long it takes. */
  openNow(where: string): void {
    this.requireOpen(where);
    this.open(where);
    this.opened();
  }

  requireOpen(where: string): void {
    if (this.closed) throw new LogicError(`${where}: the queue has been disposed`, 'ERR_DISPOSED');
  }

  allocate(where: string, bytes: number, later: boolean): number {
    this.requireOpen(where);
    const place = this.device.backend === 'host' ? RUN_ON.host : RUN_ON.device;
    return native(where, () => binding().allocate(this.id, Math.min(bytes, 2 ** 53), place, later));
  }

  view(array: number, offset: number, bytes: number): number {
    return native('subarray', () => binding().view(this.id, array, offset, bytes));
  }

  release(array: number): void {
    const release = (): void => {
      if (!this.closed) binding().release(this.id, array);
    };
    if (this.reservations.size > 0) void Promise.all(this.reservations).then(release);
    else release();
  }

  /**
   * Keeps the queue and its arrays, even if they are disposed of, for a call that has yet to submit its
   * job. The function that it gives ends that.
   */
  reserve(): () => void {
    let end = (): void => {};
    const reservation = new Promise<void>((resolve) => (end = resolve));
    this.reservations.add(reservation);
    return () => {
      end();
      if (this.reservations.delete(reservation)) this.closeIfUnused();
    };
  }

  /** Settles, and never rejects, when all the calls so far have ended. */
  get idle(): Promise<unknown> {
    if (this.reservations.size === 0) return this.latest;
    return Promise.all(this.reservations).then(() => this.latest);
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
    prerequisite?: Prerequisite,
  ): Ending | Promise<Ending | Refusal> {
    const job = newJobId();
    const onHost = device.backend === 'host';
    const isHeld = this.isOpening || this.held.length > 0 || prerequisite !== undefined;
    // While a driver starts, a job is given its device when it is begun.
    const builtin = onHost || this.isOpening ? undefined : builtinsFor(this.open(where));
    const mayRunNow = this.unfinished === 0 && !turnIsLong();
    const place = builtin ? RUN_ON.device : mayRunNow ? RUN_ON.now : RUN_ON.host;
    const { memories, commands } = message;
    const ending = native(where, () =>
      binding().run(this.id, job, place, memories, message.numbers(), commands, builtin, isHeld),
    );
    if (ending === undefined)
      return this.follow(where, job, onHost, signal, commands, prerequisite);
    jobsInThisTurn++;
    return ending;
  }

  /** Jobs already submitted still run to their ends. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    collected.unregister(this);
    this.closeIfUnused();
  }

  /** A job that is still in line may yet have to be begun or cancelled. */
  private closeIfUnused(): void {
    if (this.closed && this.unfinished + this.reservations.size === 0)
      binding().closeQueue(this.id);
  }

  private open(where: string): Device {
    if (this.attached) return this.attached;
    const device = this.attach(where, this.wanted.select(where));
    if (this.device === UNOPENED) this.device = device;
    return device;
  }

  private openLater(): void {
    this.isOpening = true;
    void warmUp(this.wanted).then(() => this.opened());
  }

  private opened(): void {
    this.isOpening = false;
    this.beginHeld();
  }

  private beginHeld(): void {
    while (!this.isOpening && this.held[0]?.isReady) this.held.shift()?.begin();
  }

  private attach(where: string, device: Device): Device {
    native(where, () => binding().attach(this.id, device.id));
    return (this.attached = device);
  }

  private follow(
    where: string,
    job: number,
    onHost: boolean,
    signal: AbortSignal | undefined,
    commands: Command[],
    prerequisite: Prerequisite | undefined,
  ): Promise<Ending | Refusal> {
    const earlier = this.latest;
    const isHeld = this.isOpening || this.held.length > 0 || prerequisite !== undefined;
    this.unfinished++;
    const ended = new Promise<Ending | Refusal>((resolve) => {
      let stopLooking: (() => void) | undefined;
      const end = (ending: Ending | Refusal): void => {
        waiting.delete(job);
        unwatch?.();
        stopLooking?.();
        jobsInThisTurn = 0;
        this.unfinished--;
        this.closeIfUnused();
        resolve(ending);
      };
      const abort = (): void => {
        if (binding().cancel(this.id, job)) return end(0);
        const launch = commands.findIndex(isLaunch);
        if (launch < 0) return;
        stopLooking = abandonIfRunaway(this.id, job, (failure) =>
          end({ ...failure, command: launch }),
        );
      };
      const unwatch = signal && onAbort(signal, abort);
      waiting.set(job, end);
      if (!isHeld && canHoldBuffers()) return;
      const held = this.hold(() => this.begin(where, job, onHost, end), !prerequisite);
      void prerequisite?.()
        .catch((error: unknown) => this.refuse(job, error, end))
        .then(() => {
          held.isReady = true;
          this.beginHeld();
        });
    });
    // A job that is dropped or refused ends before the ones ahead of it.
    this.latest = signal || isHeld ? earlier.then(() => ended) : ended;
    return ended;
  }

  private hold(begin: () => void, isReady: boolean): Held {
    const earlier = this.latest;
    // A job's copies are made when the jobs before it have written theirs back.
    const waits = !canHoldBuffers() && this.unfinished > 1;
    const held = { begin: waits ? () => void earlier.then(begin) : begin, isReady };
    this.held.push(held);
    this.beginHeld();
    return held;
  }

  private begin(where: string, job: number, onHost: boolean, end: (ending: Refusal) => void): void {
    if (!waiting.has(job)) return;
    try {
      const builtin = onHost ? undefined : builtinsFor(this.open(where));
      native(where, () => binding().begin(this.id, job, builtin));
    } catch (error) {
      this.refuse(job, error, end);
    }
  }

  private refuse(job: number, error: unknown, end: (ending: Refusal) => void): void {
    if (!waiting.has(job)) return;
    binding().cancel(this.id, job);
    end({ refusal: error as Error });
  }
}
