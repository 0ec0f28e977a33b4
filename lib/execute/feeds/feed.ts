// How a table's rows reach a call: all at once, or a batch at a time. source.ts has a third way.

import { Pace } from '../../runtime/pace';
import type { Batch } from './batch';
import type { Formula } from '../formula';
import type { RowSource } from '../row';
import type { Run, RunResults } from '../run';
import type { Call } from '../steps/call';
import type { Stream } from './stream';

/** What a source can say of a row that has failed. */
export interface RowFacts {
  lineNumber?: number;
  /** Set if the row could not be read. It has no `column` if the row as a whole is at fault. */
  bad?: { kind: number; column?: string; expression: string };
}

/** One call's pass over a table's rows. */
export interface Feed {
  /** In a `stream`, nulls may first appear in a later batch. A `source` has a schema. */
  readonly kind: 'table' | 'stream' | 'source';
  /** What the formula is built from, once it has started. With none, there are neither rows nor types. */
  readonly types: Batch | undefined;
  /** It gives a promise only if it must wait. */
  start?(): Promise<void> | undefined;
  /** Adds whatever must come first in the formula that reads it. */
  begin?(formula: Formula): void;
  /** Gives the run every row, and ends it. With `isHeld`, any of them may be described later. */
  pour(run: Run, source: RowSource, isHeld: boolean): Promise<RunResults>;
  describe?(index: number): RowFacts;
  /** With `isRefused`, the formula was at fault, and a stream that has not been touched may serve another. */
  close?(isRefused: boolean): Promise<void>;
}

export interface Rows {
  open(call: Call): Feed;
}

export const feedOfTable = (types: Batch | undefined): Feed => ({
  kind: 'table',
  types,
  pour: (run, source) => run.add(...source.read(types, '')).end(),
});

export class StreamFeed implements Feed {
  kind: Feed['kind'] = 'stream';
  types: Batch | undefined;

  constructor(
    private readonly stream: Stream,
    private readonly signal: AbortSignal | undefined,
    private readonly onClose: () => void,
  ) {}

  start(): Promise<void> | undefined {
    const take = (first: Batch | undefined): undefined => {
      if (!first) this.kind = 'table';
      this.types = first ?? this.stream.blank;
    };
    const first = this.stream.next();
    return first instanceof Promise ? first.then(take) : take(first);
  }

  async pour(run: Run, source: RowSource): Promise<RunResults> {
    const { stream } = this;
    if (this.kind === 'table') return feedOfTable(this.types).pour(run, source, false);
    const pace = new Pace(this.signal);
    let flushing: Promise<void> | undefined;
    try {
      let waiting = 0;
      for (let batch: ReturnType<Stream['next']> = this.types; batch;) {
        const place = ` of batch ${stream.count - 1}`;
        const [columns, rows] = source.read(batch, place);
        run.add(columns, rows, place);
        waiting += rows;
        if (waiting >= stream.rowsInAJob) {
          if (flushing) await flushing;
          flushing = run.flush();
          // A generator may reuse its arrays, so only a stable stream is read while a job runs.
          if (stream.isStable) flushing.catch(() => {});
          else await flushing;
          // Jobs that end quickly are heard of one after another, with no turn of the event loop between.
          if (pace.isDue) await pace.rest();
          waiting = 0;
        }
        batch = run.isFull ? undefined : stream.next();
        if (batch instanceof Promise) batch = await batch;
      }
    } catch (error) {
      // A bad row of the job that is running comes before anything that is wrong with a later batch.
      await flushing;
      throw error;
    }
    if (flushing) await flushing;
    return run.end();
  }

  close(): Promise<void> {
    this.onClose();
    return this.stream.close();
  }
}
