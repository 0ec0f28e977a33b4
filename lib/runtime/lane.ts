// The inside of a Queue: the native queue, which lives as long as anything here refers to it.

import type { Device } from './devices';
import { LogicError } from '../core/errors';
import { native } from '../core/failures';
import { binding, run, type Region, type Step, type Verdict } from './binding';

const collected = new FinalizationRegistry((id: number) => binding().closeQueue(id));

/** Where a live DeviceErrorContext takes the outcomes of `submit`. */
export interface Listener {
  readonly trap: boolean;
  hear(launch: Promise<void>): void;
}

export class Channel {
  closed = false;
  listener: Listener | undefined;
  /** Settles, and never rejects, when the latest job has ended. Jobs end in order. */
  latest: Promise<unknown> = Promise.resolve();
  private readonly id: number;

  constructor(readonly device: Device) {
    this.id = native('Queue', () => binding().openQueue(device.id));
    collected.register(this, this.id, this);
  }

  requireOpen(where: string): void {
    if (this.closed) throw new LogicError(`${where}: the queue has been disposed`, 'ERR_DISPOSED');
  }

  allocate(where: string, bytes: number): number {
    this.requireOpen(where);
    return native(where, () => binding().allocate(this.id, Math.min(bytes, 2 ** 53)));
  }

  release(array: number): void {
    if (!this.closed) binding().release(this.id, array);
  }

  run(where: string, regions: Region[], steps: Step[]): Promise<Verdict> {
    this.requireOpen(where);
    let settle!: (verdict: Verdict) => void;
    const ended = new Promise<Verdict>((resolve) => (settle = resolve));
    native(where, () => run(this.id, regions, steps, settle));
    return (this.latest = ended);
  }

  /** Jobs already started still run to their ends. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    collected.unregister(this);
    binding().closeQueue(this.id);
  }
}
