import { toChoice } from '../core/arguments';
import type { JobQueue } from './job-queue';
import { LogicError } from '../core/errors';
import { jobQueueOf, type Queue } from './queue';

const MODES = ['trapped', 'untrapped'] as const;
export type DeviceExceptionMode = (typeof MODES)[number];

/** Launches that one `synchronize` answers for. The earliest one's error is kept. */
class Batch {
  error: Error | undefined;
  ended: Promise<unknown> = Promise.resolve();
}

const unread = new Set<Batch>();

const WARNING = { type: 'SafeSyclWarning', code: 'SAFE_SYCL_UNREAD_ERROR' };

function warningFor({ error }: Batch, when: string): string {
  return `A DeviceErrorContext had an unread error when ${when}: ${error?.message}`;
}

function warnIfUnread(batch: Batch, when: string): void {
  if (unread.delete(batch)) process.emitWarning(warningFor(batch, when), WARNING);
}

function warnAtEnd(): void {
  for (const batch of unread) warnIfUnread(batch, 'the program ended');
}

// A warning is emitted on the next tick, and after process.exit() there is none.
function printAtExit(): void {
  for (const batch of unread)
    console.error(`[${WARNING.code}] ${warningFor(batch, 'the program exited')}`);
}

function keep(batch: Batch, error: Error): void {
  batch.error ??= error;
  unread.add(batch);
  process.off('beforeExit', warnAtEnd).on('beforeExit', warnAtEnd);
  process.off('exit', printAtExit).on('exit', printAtExit);
}

/**
 * Collects the errors of `queue.submit`, to be raised at one point.
 *
 *     const context = new DeviceErrorContext(queue);
 *     queue.submit(accrue, args, { range: n });
 *     await context.synchronize();
 */
export class DeviceErrorContext {
  readonly #jobQueue: JobQueue;
  readonly #listener = {
    trap: false,
    hear: (launch: Promise<void>): void => {
      const batch = this.#batch;
      // An aborted launch can end before an earlier one, so outcomes are read in their order.
      launch.catch(() => {});
      const heard = batch.ended.then(() => launch).catch((error: Error) => keep(batch, error));
      batch.ended = heard;
      // So that a program which waits for the queue and then exits is told of the error.
      this.#jobQueue.latest = this.#jobQueue.latest.then(() => heard);
    },
  };
  #batch = new Batch();

  constructor(queue: Queue, mode: DeviceExceptionMode = 'untrapped') {
    this.#jobQueue = jobQueueOf('DeviceErrorContext: the queue', queue);
    this.#jobQueue.requireOpen('DeviceErrorContext');
    this.#listener.trap = toChoice('DeviceErrorContext: the mode', mode, MODES) === 'trapped';
    if (this.#jobQueue.listener) {
      throw new LogicError(
        'Only one DeviceErrorContext may exist at a time on a queue',
        'ERR_SECOND_CONTEXT',
      );
    }
    this.#jobQueue.listener = this.#listener;
  }

  /** Waits for the queue, then throws the earliest submitted launch's error, if any, and is clean. */
  async synchronize(): Promise<void> {
    const batch = this.#take('synchronize');
    await Promise.all([batch.ended, this.#jobQueue.latest]);
    unread.delete(batch);
    if (batch.error) throw batch.error;
  }

  /** Forgets the errors of all that has been submitted so far, even if it is still running. */
  reset(): void {
    const batch = this.#take('reset');
    void batch.ended.then(() => unread.delete(batch));
  }

  /** For later launches of your own kernels on this queue. It only matters on NVIDIA GPUs. */
  setDeviceExceptionMethod(mode: DeviceExceptionMode): void {
    this.#requireLive('setDeviceExceptionMethod');
    this.#listener.trap = toChoice('setDeviceExceptionMethod: the mode', mode, MODES) === 'trapped';
  }

  /** An error that was never read becomes a process warning. Safe to call twice. */
  dispose(): void {
    if (this.#jobQueue.listener !== this.#listener) return;
    const batch = this.#take('dispose');
    this.#jobQueue.listener = undefined;
    void batch.ended.then(() => warnIfUnread(batch, 'it was disposed'));
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #requireLive(where: string): void {
    if (this.#jobQueue.listener === this.#listener) return;
    throw new LogicError(`${where}: the DeviceErrorContext has been disposed`, 'ERR_DISPOSED');
  }

  #take(where: string): Batch {
    this.#requireLive(where);
    const batch = this.#batch;
    this.#batch = new Batch();
    return batch;
  }
}
