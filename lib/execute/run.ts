// The one driver. It carries out a formula, as one job or several, over the batches that it is given.

import type { Column, Result, Storage } from '../columns/column';
import type { CallSite } from '../core/call-site';
import type { DeviceError } from '../core/errors';
import {
  failureIn,
  failuresIn,
  type Outcome,
  type RowFailure,
  type Segment,
  type TotalColumn,
} from '../runtime/execution';
import type { Job } from '../runtime/job';
import type { FailedRow, Formula } from './formula';
import { Outputs } from './outputs';
import { firstJob, jobLike, jobOnTotals, type Placement } from './placement';
import { tellEach } from './promises';
import { Reader } from './reader';
import { emptyLike, rowsIn, windowsOf } from './segments';
import { addStages, type FormulaTiming } from './timing';

export interface Settings {
  placement: Placement;
  /** Makes the error for a row. `site` is where the call was made. */
  errorFor: (site: CallSite, row: FailedRow) => DeviceError;
  /** Is told of each failing row, which is then left out. Without it, the first ends the run. */
  onError?: (error: DeviceError) => unknown;
  /** Gets the stages of each job. */
  timing?: FormulaTiming;
  /** Where the first result is written. */
  out?: Storage;
  /** New results are made on the device, if one job makes them. */
  onDevice?: boolean;
  /** Needed if the first job begins after the user's call has returned. */
  site?: CallSite;
}

/** What a run leaves. */
export interface Ended {
  /** By `formula.stored`. */
  results: Result[];
  /** One for each key and each total, in the program's order. */
  totals: TotalColumn[];
  groups: number;
}

/** With `onError`, a job has at most this many rows, and so this many failures to hold and report. */
const WINDOW = 2 ** 18;

export class Run {
  private readonly reader: Reader;
  private readonly outputs: Outputs;
  /** What has been added and has yet to run. */
  private segments: Segment[] = [];
  /** For a last job that has no rows left to read. */
  private noRows: Segment | undefined;
  private firstRow = 0;
  /** Native room for totals and running values, if there is more than one job. */
  private carry: number | undefined;
  private first: Job | undefined;

  /** With `earlier`, it works on that run's totals, which have come to the host. */
  constructor(
    private readonly formula: Formula,
    readonly settings: Settings,
    private readonly earlier?: Run,
  ) {
    this.reader = new Reader(formula);
    this.outputs = new Outputs(formula, settings.out);
  }

  /** Where the call was made. The first time, it must be asked for within that call. */
  get site(): CallSite {
    return this.settings.site ?? this.earlier?.site ?? (this.first as Job).site;
  }

  /** `columns` go by `formula.fields`, and have `rows` each. `place` is such as ` of batch 2`. */
  add(columns: Column[], rows: number, place = ''): this {
    this.reader.read(this.segments, columns, rows, place);
    return this;
  }

  /** Runs what has been added, when more will follow. A run that then does not end must be closed. */
  async flush(): Promise<void> {
    this.noRows ??= emptyLike(this.segments[0]);
    await this.runSegments(false);
  }

  /** Runs the rest. Its first job is submitted at once, so calls run in the order they were made. */
  async end(): Promise<Ended> {
    try {
      const { rows, totals } = await this.runSegments(true);
      return { results: this.outputs.results(), totals, groups: rows };
    } finally {
      this.close();
    }
  }

  close(): void {
    if (this.carry !== undefined) this.first?.jobQueue.closeCarry(this.carry);
    this.carry = undefined;
  }

  /** Every job of a run goes where its first did. */
  newJob(segments: Segment[] = []): Job {
    const { first, earlier, formula, settings } = this;
    if (first) return jobLike(first);
    return (this.first = earlier
      ? jobOnTotals(earlier.first as Job, segments)
      : firstJob(formula.where, settings.placement, segments, settings.out));
  }

  private async runSegments(last: boolean): Promise<Outcome> {
    const segments = this.segments.length > 0 ? this.segments : [this.noRows as Segment];
    this.segments = [];
    const { onError, placement } = this.settings;
    // Most tables have no bad row, so even with onError one job is tried first.
    if (!onError || (last && this.carry === undefined)) {
      const outcome = await this.runJob(segments, last, false);
      if (!outcome.failed) return outcome;
      if (!onError) throw this.errorFor(failureIn(outcome.failed, 0));
    }
    const windows = windowsOf(segments, this.formula.lowering.inputs, WINDOW);
    for (let i = 1; ; i++) {
      const outcome = await this.runJob(windows[i - 1], last && i === windows.length, true);
      const failures = outcome.failed ? failuresIn(outcome.failed) : [];
      await tellEach(failures, (failure) => onError(this.errorFor(failure)), placement.signal);
      if (i === windows.length) return outcome;
    }
  }

  private async runJob(
    segments: Segment[],
    last: boolean,
    skipFailures: boolean,
  ): Promise<Outcome> {
    const { formula, settings, reader, firstRow } = this;
    const job = this.newJob(segments);
    const rows = rowsIn(segments);
    if (last) reader.complete(segments[segments.length - 1]);
    else this.carry ??= job.jobQueue.openCarry();
    const { carry } = this;
    const { timing, onDevice = false } = settings;
    const outputs = this.outputs.allocate(job, rows, onDevice && !skipFailures);
    const { program } = formula.lowering;
    const timed = timing !== undefined;
    job.execute({ program, segments, outputs, firstRow, skipFailures, carry, last, timed });
    const outcome = await job.run();
    if (timing) addStages(timing, outcome.stages ?? []);
    try {
      for (const check of reader.checks.splice(0)) await check();
    } catch (error) {
      this.outputs.discard(outputs);
      throw error;
    }
    if (outcome.failed && !skipFailures) {
      this.outputs.discard(outputs);
    } else {
      this.outputs.keep(outputs, outcome.rows);
      this.firstRow += rows;
    }
    return outcome;
  }

  private errorFor(failure: RowFailure): DeviceError {
    return this.settings.errorFor(this.site, this.formula.explain(failure));
  }
}
