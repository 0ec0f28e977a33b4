// Puts whole columns on a device: the columns of `upload`, and the results of a `select` that stay there.

import { bytesFor } from '../../columns/bitmaps';
import {
  spanOf,
  type Chunk,
  type Encoding,
  type Span,
  type Storage,
  type ValidityCheck,
} from '../../columns/column';
import { copyToDevice, storageOf } from '../../runtime/arrays';
import { shorten, type DeviceArray } from '../../runtime/device-array';
import type { Job } from '../../runtime/job';
import type { Planner } from '../query';
import type { NamedResults } from '../select';

/** Gives a device array of the first `length` elements of an array that is on the device already. */
type Reuse = (storage: Storage, length: number) => Storage;

/** One job's copies to its device. If the job does not succeed, the arrays that it has made are freed. */
export class Sending {
  private readonly made: Storage[] = [];

  constructor(
    private readonly job: Job,
    private readonly reuse: Reuse,
  ) {}

  /** `prepare` sends the chunks. It is called at once, and its result is given when they have arrived. */
  async run<T>(prepare: () => T, checks: (ValidityCheck | undefined)[] = []): Promise<T> {
    try {
      const prepared = prepare();
      const { job } = this;
      if (!job.isEmpty || job.signal?.aborted) await job.run();
      for (const check of checks) await check?.();
      return prepared;
    } catch (error) {
      for (const { array } of this.made) (array as DeviceArray).dispose();
      throw error;
    }
  }

  /** The chunk's spans start where their arrays do. */
  send({ rows, values, validity }: Chunk<Span>, { masked }: Encoding): Chunk<Span> {
    const sent = ({ storage }: Span, length: number): Span => {
      const { job, reuse, made } = this;
      made.push(storage.jobQueue ? reuse(storage, length) : copyToDevice(job, storage, length));
      return spanOf(made[made.length - 1], rows);
    };
    return {
      rows,
      values: sent(values, rows),
      validity: validity && sent(validity, masked ? rows : bytesFor(rows)),
    };
  }
}

/** A `select` whose results end up on the device, each in arrays of its own length. Strings stay. */
export const stayingOnDevice =
  (selecting: Planner<NamedResults>): Planner<NamedResults> =>
  (...args) => {
    const finish = selecting(...args);
    return async (ended, run) => {
      const results = await finish(ended, run);
      const job = run.newJob();
      const spent: DeviceArray[] = [];
      const sending = new Sending(job, (storage, length) => {
        const array = storage.array as DeviceArray;
        // A copy is worth its time if it frees most of the room that was left for other rows.
        if (2 * length < storage.length) {
          spent.push(array);
          return copyToDevice(job, storage, length);
        }
        shorten(array, length);
        return storageOf(job.where, array) as Storage;
      });
      const sent = (): NamedResults =>
        results.map(([name, column]) => {
          if (column.type === 'string' || column.type === 'unknown') return [name, column];
          const chunk = sending.send(column.chunks[0], column.encoding);
          return [name, { ...column, chunks: [chunk] }];
        });
      return sending.run(sent).finally(() => spent.forEach((array) => array.dispose()));
    };
  };
