// One call of `select` or `aggregate`: it builds the formula from the first batch, and runs it over all.

import { formulaError } from '../core/failures';
import { conditionFrom, type Callback, type Row } from '../program/callbacks';
import { Pace } from '../runtime/pace';
import type { Batch } from './batch';
import { Formula, type ResultForm } from './formula';
import { commonLength } from './reader';
import { RowSource } from './row';
import { Run, type RunResults, type RunSettings } from './run';
import type { Stream } from './stream';

/** What a formula is built from. In a stream, nulls may first appear in a later batch. */
export type FirstBatch = 'whole table' | 'of a stream' | undefined;

/** Adds the results to a formula that has its filters, and returns what makes the call's answer. */
export type Planner<Answer> = (
  formula: Formula,
  row: Row,
  first: FirstBatch,
) => (ended: RunResults, run: Run) => Answer | Promise<Answer>;

export interface Query<Answer> {
  where: string;
  form: ResultForm;
  filters: readonly Callback[];
  planner: Planner<Answer>;
  settings: RunSettings;
}

/** The `origin` is that of the first batch, if there was one. */
export interface AnswerAndOrigin<Answer> {
  answer: Answer;
  origin: object | undefined;
}

/** A formula's error names the line of the operation, or else that of the call. */
export const rowError: RunSettings['errorFor'] = (site, row) =>
  formulaError(row.site ?? site, row, row.output);

export function addFilters(formula: Formula, filters: readonly Callback[], row: Row): void {
  for (const filter of filters) formula.lowering.sink('filter', conditionFrom(filter, row).node);
}

class QueryRun<Answer> {
  readonly run: Run;
  private readonly formula: Formula;
  private readonly source: RowSource;
  private readonly finish: ReturnType<Planner<Answer>>;
  private readonly origin: object | undefined;

  constructor(query: Query<Answer>, first: Batch | undefined, streamed: boolean) {
    const formula = (this.formula = new Formula(query.where, query.form));
    const { row } = (this.source = new RowSource(formula, first, streamed));
    addFilters(formula, query.filters, row);
    this.finish = query.planner(formula, row, first && (streamed ? 'of a stream' : 'whole table'));
    this.origin = first?.origin;
    this.run = new Run(formula, query.settings);
  }

  /** Gives the batch's rows. */
  add(batch: Batch | undefined, place = ''): number {
    const { where, fields } = this.formula;
    const columns = this.source.columnsOf(batch, place);
    const labelOf = (i: number): string => fields[i].label + (i > 0 ? place : '');
    const rows =
      fields.length > 0 ? commonLength(where, columns, labelOf) : (batch?.rows(where) ?? 0);
    this.run.add(columns, rows, place);
    return rows;
  }

  async end(): Promise<AnswerAndOrigin<Answer>> {
    try {
      return { answer: await this.finish(await this.run.end(), this.run), origin: this.origin };
    } finally {
      this.close();
    }
  }

  close(): void {
    this.run.close();
    this.formula.strings.close();
  }
}

/** With no batch, there are neither rows nor types. */
export function overTable<Answer>(
  query: Query<Answer>,
  batch: Batch | undefined,
): Promise<AnswerAndOrigin<Answer>> {
  const running = new QueryRun(query, batch, false);
  running.add(batch);
  return running.end();
}

export async function overStream<Answer>(
  query: Query<Answer>,
  stream: Stream,
): Promise<AnswerAndOrigin<Answer>> {
  let running: QueryRun<Answer> | undefined;
  let flushing: Promise<void> | undefined;
  try {
    let batch = stream.next();
    // A stream that does not wait is not awaited, so that its first job keeps its place in line.
    if (batch instanceof Promise) batch = await batch;
    if (!batch) return await overTable(query, stream.blank);
    running = new QueryRun(query, batch, true);
    const pace = new Pace(query.settings.placement.signal);
    let waiting = 0;
    while (batch) {
      waiting += running.add(batch, ` of batch ${stream.count - 1}`);
      if (waiting >= stream.rowsInAJob) {
        if (flushing) await flushing;
        flushing = running.run.flush();
        // A generator may reuse its arrays, so only a stable stream is read while a job runs.
        if (stream.isStable) flushing.catch(() => {});
        else await flushing;
        // Jobs that end quickly are heard of one after another, with no turn of the event loop between.
        if (pace.isDue) await pace.rest();
        waiting = 0;
      }
      batch = stream.next();
      if (batch instanceof Promise) batch = await batch;
    }
    if (flushing) await flushing;
    return await running.end();
  } catch (error) {
    // A bad row of the job that is running comes before anything that is wrong with a later batch.
    await flushing;
    throw error;
  } finally {
    running?.close();
    await stream.close();
  }
}
