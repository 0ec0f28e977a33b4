// One call's pass over row objects, which it cuts into slices. It rests as it goes, so that the event
// loop keeps turning however many rows there are.

import { LogicError } from '../../core/errors';
import { isPromise, withPatience } from '../../execute/promises';
import type { Slice, SourceCall } from '../../execute/feeds/source';
import { Pace } from '../../runtime/pace';
import { READ_ALREADY, type Pass } from '../../streams/passes';
import type { Slicer } from './slicer';

export interface Slicing extends Omit<SourceCall, 'jobQueue'> {
  /** The most rows in a slice. */
  room: number;
  newSlicer(room: number): Slicer;
}

/** A look at the clock can take as long as reading a row, so it comes after this many. */
const STRIDE = 16;

/** A slow stream's rows run at least this often, so that a bad one is heard of soon after it came. */
const LONGEST_WAIT_MS = 100;

/** The one slice of an array that is too short to hold the event loop up. */
export function sliceOfAll(rows: readonly unknown[], slicing: Slicing): Slice {
  const { length } = rows;
  const slicer = slicing.newSlicer(length);
  while (slicer.rows < length) slicer.addBlock(rows, slicer.rows);
  return slicer.finish(true);
}

/** Each slice is gathered while native code runs the one before. */
export async function* slicesOfArray(
  rows: readonly unknown[],
  slicing: Slicing,
): AsyncGenerator<Slice> {
  const { length } = rows;
  const pace = new Pace(slicing.signal);
  async function sliceFrom(start: number): Promise<Slice> {
    // This lets the job of the slice before begin.
    if (start > 0) await pace.rest();
    const slicer = slicing.newSlicer(Math.min(slicing.room, length - start));
    while (slicer.rows < slicer.room) {
      slicer.addBlock(rows, start + slicer.rows);
      if (pace.isDue) await pace.rest();
    }
    return slicer.finish(start + slicer.rows === length);
  }

  let slice = await sliceFrom(0);
  for (let start = slice.rows; !slice.isLast; start += slice.rows) {
    const next = sliceFrom(start);
    // Its error counts only if the slice before has none.
    const settled = next.catch(() => {});
    try {
      yield slice;
    } finally {
      await settled;
    }
    slice = await next;
  }
  yield slice;
}

/**
 * Rows are taken from the source in a loop of their own, so that a slice can be handed over while that
 * loop waits. It is no generator, because a generator's `return` would wait for it too.
 */
export class SlicesOfPass implements AsyncIterableIterator<Slice, undefined> {
  private readonly pace: Pace;
  private slicer: Slicer;
  private isFilling = false;
  /** The slice is full, or is the last, or has waited long enough. */
  private ready!: Promise<void>;
  private setReady!: () => void;
  private timer: NodeJS.Timeout | undefined;
  private hasEnded = false;
  /** The source's own error, which waits until the rows before it have run. */
  private failure: { error: unknown } | undefined;
  /** It has given no row so far, though it had some for an earlier reader. */
  private seemsSpent: boolean;

  /** `history` is shared by all the passes over one source. */
  constructor(
    private readonly pass: Pass,
    private readonly slicing: Slicing,
    private readonly history: { hadRows: boolean },
  ) {
    this.seemsSpent = pass.wasRead || history.hadRows;
    this.pace = new Pace(slicing.signal);
    this.slicer = this.beginSlice();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<Slice, undefined>> {
    if (!this.isFilling) void this.fill();
    await this.ready;
    const { slicer, failure } = this;
    if (failure && slicer.rows === 0) throw failure.error;
    this.slicer = this.beginSlice();
    return { done: false, value: slicer.finish(this.hasEnded && !failure) };
  }

  async return(): Promise<IteratorResult<Slice, undefined>> {
    const wasOpen = !this.hasEnded;
    this.hasEnded = true;
    clearTimeout(this.timer);
    const closing = wasOpen && this.pass.close();
    // A generator or a cursor closes only once its pending read has ended, which may be never.
    await (this.isFilling ? withPatience((late) => Promise.race([closing, late])) : closing);
    return { done: true, value: undefined };
  }

  private beginSlice(): Slicer {
    clearTimeout(this.timer);
    this.ready = new Promise((resolve) => (this.setReady = resolve));
    return this.slicing.newSlicer(this.slicing.room);
  }

  private async fill(): Promise<void> {
    const { pass, pace } = this;
    this.isFilling = true;
    try {
      while (!this.hasEnded && !this.failure && this.slicer.rows < this.slicer.room) {
        const next = pass.next();
        const { done, value } = isPromise(next) ? await next : next;
        if (done) this.hasEnded = true;
        else if (!this.hasEnded) this.add(value);
        if (this.slicer.rows % STRIDE === 0 && pace.isDue) await pace.rest();
      }
      if (this.seemsSpent) throw new LogicError(`${this.slicing.where}: ${READ_ALREADY}`);
    } catch (error) {
      this.failure = { error };
    }
    this.isFilling = false;
    this.setReady();
  }

  private add(row: unknown): void {
    if (this.slicer.rows === 0) {
      this.seemsSpent = false;
      this.history.hadRows = true;
      this.timer = setTimeout(this.setReady, LONGEST_WAIT_MS);
    }
    this.slicer.add(row);
  }
}
