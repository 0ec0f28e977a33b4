// The one driver. It carries out a formula, as one job or several, over the batches that it is given.

import type { Column, Result, Storage, ValidityCheck } from '../columns/column';
import { NO_STRINGS } from '../columns/string-table';
import { CallSite } from '../core/call-site';
import { LogicError, type DeviceError } from '../core/errors';
import { MOST_FAILURES } from '../program/format';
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
import { Carry } from './gate';
import { Outputs } from './outputs';
import { firstJob, jobOnTotals, type Placement } from './placement';
import { tellEach } from './promises';
import { Reader } from './reader';
import { emptyLike, rowsIn, windowsOf } from './segments';
import type { TakenStrings } from './strings/unnumbered';
import { addStages, type FormulaTiming } from './timing';
import { giveWholeZones, Survey, type RunSurvey } from './zones';

export interface RunSettings {
  placement: Placement;
  /** Makes the error for a row. `site` is where the call was made. */
  errorFor: (site: CallSite, row: FailedRow) => DeviceError;
  /** Is told of each failing row, which is then left out. Without it, the first ends the run. */
  onError?: (error: DeviceError) => unknown;
  /** Gets the stages of each job. */
  timing?: FormulaTiming;
  /** Where the first result is written. */
  out?: Storage;
  /** New results are made on the device. It is not for streams. */
  onDevice?: boolean;
  /** It must be one job, submitted at once, since later calls may read its `out` or change its operands. */
  isEager?: boolean;
  /** Needed if the first job begins after the user's call has returned. */
  site?: CallSite;
  /** Set if the call has chosen where all its jobs go. */
  newJob?: () => Job;
  /** Set if its rows are not those of the input. It gives what finds their places there. */
  locator?: () => Promise<(row: number) => number>;
  /** Takes the results of each flush and of the end, which the run then does not keep. */
  take?: (results: Result[], rows: number, last: boolean) => Promise<void>;
}

/** What a run leaves. */
export interface RunResults {
  /** By `formula.stored`. */
  results: Result[];
  /** One for each key and each total, in the program's order. */
  totals: TotalColumn[];
  groups: number;
}

export class Run {
  private readonly reader: Reader;
  private readonly outputs: Outputs;
  /** What has been added and has yet to run. */
  private segments: Segment[] = [];
  /** For a last job that has no rows left to read. */
  private noRows: Segment | undefined;
  /** Those of the segments that are running. */
  private strings: TakenStrings | undefined;
  private firstRow = 0;
  private reported = 0;
  /** For totals and running values. */
  private readonly carry = new Carry();
  private locate: ((row: number) => number) | undefined;
  private first: Job | undefined;
  private surveys: Survey[] | undefined;
  /** Set from the start of a survey until the job that follows it has been submitted. */
  private endReservation: (() => void) | undefined;

  /** With `earlier`, it works on that run's totals. */
  constructor(
    private readonly formula: Formula,
    readonly settings: RunSettings,
    private readonly earlier?: Run,
  ) {
    this.reader = new Reader(formula);
    this.outputs = new Outputs(formula, settings.out);
  }

  /** Where the call was made. The first time, it must be asked for within that call. */
  get site(): CallSite {
    return this.settings.site ?? this.earlier?.site ?? this.first?.site ?? new CallSite();
  }

  /** No further row would count. */
  get isFull(): boolean {
    return this.formula.gates.some(({ isShut }) => isShut);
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
    if (this.settings.take) await this.settings.take(...this.outputs.take(NO_STRINGS), false);
  }

  /** Runs the rest. Its first job is submitted at once, so calls run in the order they were made. */
  async end(): Promise<RunResults> {
    try {
      const { rows, totals } = await this.runSegments(true);
      const [results, kept] = this.outputs.take(this.reader.strings);
      if (this.settings.take) await this.settings.take(results, kept, true);
      return { results, totals, groups: rows };
    } catch (error) {
      this.outputs.discard();
      throw error;
    } finally {
      this.close();
    }
  }

  close(): void {
    this.unreserve();
    this.carry.close();
    for (const gate of this.formula.gates) gate.close();
  }

  /** Every job of a run goes where its first did. */
  newJob(segments: Segment[] = []): Job {
    const { first, earlier, formula, settings } = this;
    if (settings.newJob) return (this.first = settings.newJob());
    if (first) return first.sibling(first.jobQueue, first.device, !!this.endReservation);
    return (this.first = earlier
      ? jobOnTotals(earlier.first as Job, segments)
      : firstJob(formula.where, settings.placement, segments, settings.out));
  }

  /** A job that first numbers the strings of the rows that are running, if that is still to do. */
  private jobOnStrings(segments?: Segment[]): Job {
    const job = this.newJob(segments);
    this.strings?.numberIn(job);
    return job;
  }

  private unreserve(): void {
    this.endReservation?.();
    this.endReservation = undefined;
  }

  private runSegments(last: boolean): Promise<Outcome> {
    const segments = this.segments.length > 0 ? this.segments : [this.noRows as Segment];
    this.segments = [];
    const strings = (this.strings = this.reader.takeStrings());
    const running = this.runAll(segments, last);
    return strings ? strings.recycledAfter(running) : running;
  }

  private async runAll(segments: Segment[], last: boolean): Promise<Outcome> {
    const { onError, isEager } = this.settings;
    if (this.formula.zones.length > 0) {
      if (isEager) giveWholeZones(this.formula, segments);
      else await this.surveyZones(segments);
    }
    for (const gate of this.formula.gates) {
      const newJob = (): Job => this.jobOnStrings();
      segments = await gate.pass(segments, { firstRow: this.firstRow, last, newJob });
    }
    // A stream cannot go back, so none of its jobs may have more failures than it can describe.
    if (onError && (!last || this.carry.isOpen)) return this.runInWindows(segments, last);
    const outcome = await this.runJob(segments, last);
    if (!outcome.failed) return outcome;
    if (!onError) throw this.errorFor(failureIn(outcome.failed, 0));
    const { skipped = 0 } = outcome;
    await (skipped <= MOST_FAILURES ? this.report(outcome) : this.reportAgain(segments, skipped));
    return outcome;
  }

  private async surveyZones(segments: Segment[]): Promise<void> {
    const { formula, firstRow } = this;
    const { placement, timing } = this.settings;
    // The device follows from all of the formula's columns, and a survey reads only some.
    this.endReservation = this.newJob(segments).jobQueue.reserve();
    const { site } = this;
    this.surveys ??= formula.zones.map((use) => new Survey(formula, use, site));
    const run: RunSurvey = async (survey) => {
      const job = this.jobOnStrings();
      job.execute({ ...survey, outputs: [], firstRow, timed: timing !== undefined });
      const outcome = await job.run();
      if (timing) addStages(timing, outcome.stages ?? []);
      return outcome;
    };
    for (const survey of this.surveys) await survey.fill(segments, run, placement.signal);
  }

  private async runInWindows(segments: Segment[], last: boolean): Promise<Outcome> {
    const windows = windowsOf(segments, this.formula.lowering.inputs, MOST_FAILURES);
    for (let i = 1; ; i++) {
      const outcome = await this.runJob(windows[i - 1], last && i === windows.length);
      await this.report(outcome);
      if (i === windows.length) return outcome;
    }
  }

  /**
   * Finds the failures of a table that had too many for one job to describe, by running it again a part
   * at a time. The results stay those of that job, which had the call's place in the queue.
   */
  private async reportAgain(segments: Segment[], skipped: number): Promise<void> {
    const { formula, settings } = this;
    const again = new Run(formula, { ...settings, site: this.site, onDevice: false });
    [again.first, again.locate] = [this.first, this.locate];
    again.outputs.keepsNothing = true;
    await again.runInWindows(segments, false).finally(() => again.close());
    if (again.reported !== skipped)
      throw new LogicError(`${formula.where}: the table was changed before the call had settled`);
  }

  private async runJob(segments: Segment[], last: boolean): Promise<Outcome> {
    const { formula, settings, reader, firstRow } = this;
    const job = this.jobOnStrings(segments);
    const rows = rowsIn(segments);
    if (last) reader.complete(job, segments[segments.length - 1]);
    const carry = this.carry.for(job, last);
    const { timing, onError, onDevice = false } = settings;
    const outputs = this.outputs.allocate(job, rows, onDevice);
    const { program } = formula.lowering;
    const [skipFailures, timed] = [onError !== undefined, timing !== undefined];
    job.execute({ program, segments, outputs, firstRow, skipFailures, carry, last, timed });
    const running = job.run();
    this.unreserve();
    const outcome = await running;
    if (timing) addStages(timing, outcome.stages ?? []);
    while (reader.checks.length > 0) await (reader.checks.pop() as ValidityCheck)();
    if (outcome.failed && settings.locator) this.locate ??= await settings.locator();
    if (skipFailures || !outcome.failed) this.outputs.keep(outcome);
    this.firstRow += rows;
    return outcome;
  }

  private async report({ failed }: Outcome): Promise<void> {
    const { onError, placement } = this.settings;
    if (!failed) return;
    this.reported += failed.row.length;
    const tell = (failure: RowFailure): unknown => onError?.(this.errorFor(failure));
    await tellEach(failuresIn(failed), tell, placement.signal);
  }

  private errorFor(failure: RowFailure): DeviceError {
    const { locate } = this;
    if (locate) failure = { ...failure, row: locate(failure.row), origin: locate(failure.origin) };
    return this.settings.errorFor(this.site, this.formula.explain(failure));
  }
}
