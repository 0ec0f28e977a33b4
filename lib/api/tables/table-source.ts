// The rows behind a table and its filtered tables, and how a call of one reaches the driver.

import { expected, toListener, toOptions, toSignal } from '../../core/arguments';
import { formulaError } from '../../core/failures';
import type { Batch } from '../../execute/feeds/batch';
import { feedOfTable, StreamFeed, type Rows as FedRows } from '../../execute/feeds/feed';
import type { ResultForm } from '../../execute/formula';
import { toPlacement, type Placement } from '../../execute/placement';
import { runQuery, type AnswerAndOrigin, type Planner, type Step } from '../../execute/query';
import type { RunSettings } from '../../execute/run';
import { SourceFeed, type Source } from '../../execute/feeds/source';
import { Stream } from '../../execute/feeds/stream';
import type { FormulaTiming } from '../../execute/timing';
import { columnsIn, selectingAll, sendColumns } from '../../execute/uploads/upload';
import { UploadedTable } from '../../execute/uploads/uploaded-table';
import { Job } from '../../runtime/job';
import type { JobQueue } from '../../runtime/job-queue';
import { jobQueueOf } from '../../runtime/queue';
import { isIterable, keepError, READ_ALREADY, type AnyIterable } from '../../streams/passes';
import type { Adapter } from '../adapter';
import { rowsGiven } from '../object-batch';
import { isQueryResult } from '../rows/clients';
import { PLAIN } from '../plain-adapter';

/** What a call asks of the driver, apart from its options. */
export interface Request<Answer> {
  where: string;
  steps: readonly Step[];
  planner: Planner<Answer>;
  form?: ResultForm;
  onDevice?: boolean;
}

export const FORMULA_OPTIONS = ['queue', 'signal', 'onError', 'onTiming'] as const;

interface Rows extends FedRows {
  /** Set if the rows are one batch whose columns can be uploaded as they lie. */
  flat?: () => Batch | undefined;
}

function rowsOfStream(adapter: Adapter, source: AnyIterable): Rows {
  keepError(source);
  let wasRead = false;
  return {
    open(call) {
      const { signal } = call.settings.placement;
      call.willWait();
      const reading = adapter.readingOf(source);
      // An iterable that hides a spent iterator would give the totals of no rows, with no warning.
      if (wasRead && !Array.isArray(source)) reading.whyEmpty = READ_ALREADY;
      const stream = new Stream(call.where, source, reading, signal);
      return new StreamFeed(stream, signal, () => (wasRead ||= stream.count > 0));
    },
  };
}

/** The rows of what `from` was given. */
export function rowsOfData(adapter: Adapter, data: unknown): Rows {
  if (isQueryResult(data)) throw rowsGiven("from: the table is a database client's result");
  if (adapter.isTable(data)) {
    const batch = (): Batch => adapter.batchOf(data);
    return {
      open: () => feedOfTable(batch()),
      flat: adapter === PLAIN ? batch : undefined,
    };
  }
  if (isIterable(data)) return rowsOfStream(adapter, data);
  throw expected('from: the table', `${adapter.tables}, or a stream of them`, data);
}

export const rowsOfSource = (source: Source): Rows => ({
  open: (call) => new SourceFeed(call, source),
});

export class TableSource {
  /** `home` is the queue of an `uploaded` table. */
  constructor(
    readonly adapter: Adapter,
    readonly rows: Rows,
    readonly uploaded?: UploadedTable,
    private readonly home?: JobQueue,
  ) {}

  async query<Answer>(
    request: Request<Answer>,
    options: unknown,
  ): Promise<AnswerAndOrigin<Answer>> {
    const { where } = request;
    const given = toOptions(where, options, FORMULA_OPTIONS);
    const onError = toListener(`${where}: onError`, given.onError);
    const onTiming = toListener(`${where}: onTiming`, given.onTiming);
    const placement = toPlacement(where, given.queue, given.signal);
    placement.jobQueue ??= this.home;
    const timing: FormulaTiming | undefined = onTiming && { stages: [] };
    const running = this.run(request, placement, { onError, timing });
    if (!onTiming) return running;
    const tell = async (): Promise<unknown> => await (timing?.stages.length && onTiming(timing));
    // The call's own error comes before one of the listener's.
    await running.then(tell, () => tell().catch(() => {}));
    return running;
  }

  async upload(queue: unknown, options: unknown): Promise<TableSource> {
    const jobQueue = jobQueueOf('upload: the queue', queue);
    const given = toOptions('upload', options, ['signal', 'onError']);
    const signal = toSignal('upload', given.signal);
    const onError = toListener('upload: onError', given.onError);
    const job = new Job('upload', jobQueue, jobQueue.device, signal);
    const { site } = job;
    let gathered;
    if (this.rows.flat) {
      const batch = this.rows.flat();
      gathered = { answer: batch && columnsIn(batch), origin: batch?.origin };
    } else {
      const request = { where: 'upload', steps: [], planner: selectingAll, form: PLAIN };
      gathered = await this.run(request, { jobQueue: undefined, signal }, { site, onError });
    }
    const { answer: columns, origin } = gathered;
    const table = new UploadedTable(columns && (await sendColumns(job, columns)), origin);
    const rows: Rows = {
      open: () => feedOfTable(table.open()),
      flat: () => table.open(),
    };
    return new TableSource(this.adapter, rows, table, jobQueue);
  }

  private run<Answer>(
    { where, steps, planner, form = this.adapter, onDevice }: Request<Answer>,
    placement: Placement,
    more: Partial<RunSettings>,
  ): Promise<AnswerAndOrigin<Answer>> {
    const settings: RunSettings = {
      placement,
      errorFor: (site, row) => formulaError(site, row),
      onDevice,
      ...more,
    };
    return runQuery({ where, planner, form }, { rows: this.rows, steps }, settings);
  }
}
