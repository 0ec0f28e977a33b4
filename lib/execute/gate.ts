// What a run needs of a step that must look at a job's rows before the formula's program does.

import type { Segment } from '../runtime/execution';
import type { Job } from '../runtime/job';
import type { JobQueue } from '../runtime/job-queue';

/** The job that is about to run. */
export interface Passage {
  firstRow: number;
  last: boolean;
  /** A job that can read the segments, since their strings have numbers by then. */
  newJob(): Job;
}

export interface Gate {
  /** No further row would get past it, so a stream need not be read on. */
  readonly isShut: boolean;
  /** Gives the segments to run in place of these, with any input of its own filled in. */
  pass(segments: Segment[], passage: Passage): Promise<Segment[]>;
  close(): void;
}

/** Native room for what one job leaves to the next. A lone job needs none. */
export class Carry {
  private open: { id: number; jobQueue: JobQueue } | undefined;

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  for({ jobQueue }: Job, last: boolean): number | undefined {
    if (!last) this.open ??= { id: jobQueue.openCarry(), jobQueue };
    return this.open?.id;
  }

  close(): void {
    this.open?.jobQueue.closeCarry(this.open.id);
    this.open = undefined;
  }
}
