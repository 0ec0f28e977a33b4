// The rows behind a table and its filtered tables, and how a call of one reaches the driver.

import { flatShape } from '../columns/column';
import { expected, toOptions, toSignal } from '../core/arguments';
import { CallSite } from '../core/call-site';
import type { ShapeOf } from '../execute/formula';
import { toPlacement, type Placement } from '../execute/placement';
import {
  overStream,
  overTable,
  rowError,
  type AnswerAndOrigin,
  type Query,
} from '../execute/query';
import type { RunSettings } from '../execute/run';
import { isIterable, READ_ALREADY, Stream, type AnyIterable } from '../execute/stream';
import type { FormulaTiming } from '../execute/timing';
import { columnsIn, selectingAll, sendColumns } from '../execute/upload';
import { UploadedTable } from '../execute/uploaded-table';
import { Job } from '../runtime/job';
import type { JobQueue } from '../runtime/job-queue';
import { jobQueueOf } from '../runtime/queue';
import type { Adapter } from './adapter';
import { PLAIN } from './plain-adapter';

function toListener(what: string, value: unknown): ((value: unknown) => unknown) | undefined {
  if (value === undefined || typeof value === 'function') return value as never;
  throw expected(what, 'a function', value);
}

/** What a call asks of the driver, apart from its options. */
export interface Request<Answer> extends Pick<Query<Answer>, 'where' | 'filters' | 'planner'> {
  shapeOf?: ShapeOf;
  onDevice?: boolean;
}

export class TableSource {
  private readonly isStream: boolean;
  /** A stream has given batches to an earlier call. */
  private wasRead = false;

  /** `home` is the queue of an uploaded table. */
  constructor(
    readonly adapter: Adapter,
    private readonly data: unknown,
    private readonly home?: JobQueue,
  ) {
    this.isStream = !home && !adapter.isTable(data);
    if (this.isStream && !isIterable(data))
      throw expected('from: the table', `${adapter.tables}, or a stream of them`, data);
  }

  get uploaded(): UploadedTable | undefined {
    return this.home && (this.data as UploadedTable);
  }

  async query<Answer>(
    request: Request<Answer>,
    options: unknown,
  ): Promise<AnswerAndOrigin<Answer>> {
    const { where } = request;
    const given = toOptions(where, options, ['queue', 'signal', 'onError', 'onTiming']);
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
    const { adapter, data, isStream } = this;
    const jobQueue = jobQueueOf('upload: the queue', queue);
    const signal = toSignal('upload', toOptions('upload', options, ['signal']).signal);
    const job = new Job('upload', jobQueue, jobQueue.device, signal);
    const { site } = job;
    let gathered;
    if (this.uploaded || (adapter === PLAIN && !isStream)) {
      const batch = this.uploaded ? this.uploaded.open() : adapter.batchOf(data as object);
      gathered = { answer: batch && columnsIn(batch), origin: batch?.origin };
    } else {
      const request = { where: 'upload', filters: [], planner: selectingAll, shapeOf: flatShape };
      gathered = await this.run(request, { jobQueue: undefined, signal }, { site });
    }
    const { answer: columns, origin } = gathered;
    const held = columns && (await sendColumns(job, columns));
    return new TableSource(adapter, new UploadedTable(held, origin), jobQueue);
  }

  private run<Answer>(
    { where, filters, planner, shapeOf = this.adapter.shapeOf, onDevice }: Request<Answer>,
    placement: Placement,
    more: Partial<RunSettings>,
  ): Promise<AnswerAndOrigin<Answer>> {
    const { adapter, data, uploaded } = this;
    const settings: RunSettings = { placement, errorFor: rowError, onDevice, ...more };
    const query = { where, filters, planner, shapeOf, settings };
    if (!this.isStream)
      return overTable(query, uploaded ? uploaded.open() : adapter.batchOf(data as object));

    settings.site ??= new CallSite();
    const source = data as AnyIterable;
    const reading = adapter.readingOf(source);
    // An iterable that hides a spent iterator would give the totals of no rows, with no warning.
    if (this.wasRead && !Array.isArray(source)) reading.whyEmpty = READ_ALREADY;
    const stream = new Stream(where, source, reading, placement.signal);
    return overStream(query, stream).finally(() => (this.wasRead ||= stream.count > 0));
  }
}
