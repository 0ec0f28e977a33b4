// Runs a formula over one table, or batch by batch over a stream.

import { expected, toOptions, toSignal } from '../../core/arguments';
import { CallSite } from '../../core/call-site';
import { LogicError, type DeviceError } from '../../core/errors';
import { formulaError } from '../../core/failures';
import { newHostArray } from '../../columns/host-arrays';
import type { ColumnFacts } from '../../runtime/columns';
import type { Execution, Outcome, Segment } from '../../runtime/execution';
import { hostDevice } from '../../runtime/host';
import { Job } from '../../runtime/job';
import { startJob } from '../call';
import { Batches, type Stream } from './batches';
import { placeOf, whole, type Format } from './format';
import { Formula, homeOf } from './formula';
import { rowOf } from './row';
import { conditionFrom, type Callback, type Row } from '../../program/callbacks';

export interface Source {
  format: Format;
  data: object;
  streamed: boolean;
  /** A stream has given batches before. */
  wasRead?: boolean;
  /** Where an uploaded table is. */
  queue?: unknown;
}

/** What `select` or `aggregate` adds to a formula's filters. */
export interface Plan {
  /** Sees the segments of the last job before it runs. */
  complete?(last: Segment): void;
  /** The arrays for a job to fill, if they are not to be new ones on the host. */
  newOutputs?: Formula['newOutputs'];
  /** Sees what each job has stored. */
  keep?(outputs: { column: ColumnFacts }[], rows: number): void;
  finish(outcome: Outcome, run: Run): unknown;
}

export type Planner = (formula: Formula, row: Row, streamed: boolean) => Plan;

/** Small batches share a job up to this many rows, where the stream allows it. */
const ROWS_IN_A_JOB = 2 ** 17;

/** One call of `select` or `aggregate`. */
export class Run {
  readonly formula: Formula;
  /** The first batch, while results may need it as their model. */
  model: object | undefined;
  private readonly queue: unknown;
  private readonly signal: AbortSignal | undefined;
  private readonly onError: ((error: DeviceError) => void) | undefined;
  private first: Job | undefined;
  private caller: CallSite | undefined;

  constructor(
    where: string,
    private readonly source: Source,
    private readonly filters: readonly Callback[],
    private readonly planner: Planner,
    options: unknown,
  ) {
    const { queue, signal, onError } = toOptions(where, options, ['queue', 'signal', 'onError']);
    if (onError !== undefined && typeof onError !== 'function')
      throw expected(`${where}: onError`, 'a function', onError);
    this.queue = queue === undefined ? source.queue : queue;
    this.signal = toSignal(where, signal);
    this.onError = onError as Run['onError'];
    this.formula = new Formula(where, source.format);
  }

  /** Where the call was made. It is blamed for what no operation is. */
  get site(): CallSite {
    return this.caller ?? (this.first as Job).site;
  }

  start(): Promise<unknown> {
    const { data, streamed } = this.source;
    if (!streamed) return this.overTable(this.source.format.isBlank?.(data) ? undefined : data);
    this.caller = new CallSite();
    return this.overStream(
      new Batches(this.formula.where, data as Stream, this.source.format, this.signal),
    );
  }

  /** Every job of a call runs where its first did. */
  newJob(segments: Segment[]): Job {
    const { first, queue, signal } = this;
    if (first) return new Job(first.where, first.jobQueue, first.device, signal);
    return (this.first = startJob(this.formula.where, [homeOf(segments)], { queue, signal }));
  }

  /** For work on the totals, which have come to the host. */
  newLaterJob(segments: Segment[]): Job {
    const { where, jobQueue, device } = this.first as Job;
    return new Job(where, jobQueue, homeOf(segments) ? device : hostDevice(), this.signal);
  }

  private plan(batch: object | undefined, streamed: boolean): Plan {
    const { formula } = this;
    const row = rowOf(formula, batch, streamed);
    for (const filter of this.filters) {
      formula.lowering.sink('filter', conditionFrom(filter, row).node);
    }
    const plan = this.planner(formula, row, streamed);
    formula.dropUnused();
    this.model = batch;
    return plan;
  }

  private async execute(
    plan: Plan,
    job: Job,
    rows: number,
    given: Omit<Execution, 'program' | 'outputs'>,
  ): Promise<Outcome> {
    const { formula, onError } = this;
    const { segments, firstRow, carry, last } = given;
    if (last !== false) plan.complete?.(segments[segments.length - 1]);
    const outputs = plan.newOutputs?.(job, rows) ?? formula.newOutputs(job, rows);
    const { program } = formula.lowering;
    job.execute({
      program,
      segments,
      outputs,
      firstRow,
      carry,
      last,
      skipFailures: onError !== undefined,
    });
    const outcome = await job.run();
    for (const failure of outcome.failures) {
      const facts = formula.explain(failure);
      const error = formulaError(
        facts.node.blame?.call.site ?? this.site,
        facts,
        formula.lowering.names[failure.sink],
      );
      if (!onError) throw error;
      onError(error);
      if (this.signal?.aborted) throw this.signal.reason;
    }
    plan.keep?.(outputs, outcome.rows);
    return outcome;
  }

  private async overTable(batch: object | undefined): Promise<unknown> {
    const plan = this.plan(batch, false);
    const segments: Segment[] = [];
    const rows = this.formula.read(batch ?? {}, segments);
    return plan.finish(await this.execute(plan, this.newJob(segments), rows, { segments }), this);
  }

  private async overStream(batches: Batches): Promise<unknown> {
    const { formula, source } = this;
    const most = Array.isArray(source.data)
      ? Infinity
      : source.format.isStable(source.data)
        ? ROWS_IN_A_JOB
        : 0;
    let carry: number | undefined;
    try {
      let batch = batches.next();
      if (batch instanceof Promise) batch = await batch;
      if (!batch) return await this.overNothing();
      source.wasRead = true;
      const plan = this.plan(batch, true);
      let [firstRow, sample] = [0, undefined as Segment | undefined];
      while (batch) {
        const segments: Segment[] = [];
        let rows = 0;
        do {
          rows += formula.read(batch, segments, ` of batch ${batches.count - 1}`);
        } while (rows < most && (batch = batches.next()));
        const job = this.newJob(segments);
        carry ??= job.jobQueue.openCarry();
        sample ??= emptyLike(segments[0]);
        // Awaited before the next batch is pulled, since a generator may reuse its arrays.
        await this.execute(plan, job, rows, { segments, firstRow, carry, last: false });
        firstRow += rows;
        batch = batches.next();
        if (batch instanceof Promise) batch = await batch;
      }
      const segments = [sample as Segment];
      return await plan.finish(
        await this.execute(plan, this.newJob(segments), 0, { segments, firstRow, carry }),
        this,
      );
    } finally {
      if (carry !== undefined) this.first?.jobQueue.closeCarry(carry);
      await batches.close();
    }
  }

  private overNothing(): Promise<unknown> {
    const { wasRead, data } = this.source;
    if (!wasRead || Array.isArray(data)) return this.overTable(undefined);
    // Its totals would be those of no rows, which is a wrong answer with no warning.
    throw new LogicError(
      `${this.formula.where}: the stream has been read already; make a new one for each call`,
    );
  }
}

/** A segment of no rows, which refers to none of a batch's memory. */
function emptyLike({ inputs }: Segment): Segment {
  return {
    rows: 0,
    inputs: inputs.map(
      (input) => input && whole(placeOf(newHostArray('from', input.column.type, 0))),
    ),
  };
}
