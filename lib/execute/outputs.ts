// The arrays that a formula's jobs fill, and the columns that they add up to.

import { bytesFor } from '../columns/bitmaps';
import {
  spanOf,
  spanOver,
  type Chunk,
  type Result,
  type Span,
  type Storage,
} from '../columns/column';
import { arrayOver, type HostArray } from '../columns/host-arrays';
import type { StringTable } from '../columns/string-table';
import { newStorage } from '../runtime/arrays';
import type { DeviceArray } from '../runtime/device-array';
import type { Outcome, Output } from '../runtime/execution';
import type { Job } from '../runtime/job';
import type { Formula } from './formula';

/** With so many rows and a filter, the host counts the kept rows before it makes room for them. */
const LEAST_SIFTED_ROWS = 2 ** 14;

export class Outputs {
  /** By `formula.stored`: a chunk from each job that kept any rows. */
  private readonly chunks: Chunk<Span>[][];
  private rows = 0;
  private latest: Output[] = [];
  /** Set for a run that only looks for failures. */
  keepsNothing = false;

  /** If `out` is given, the first result's values are written to it. */
  constructor(
    private readonly formula: Formula,
    private readonly out: Storage | undefined,
  ) {
    this.chunks = formula.stored.map(() => []);
  }

  /** Arrays with room for all of a job's `rows`, or none if the host had better make them. */
  allocate(job: Job, rows: number, onDevice: boolean): (Output | undefined)[] {
    const { formula, out } = this;
    const isSifted = rows >= LEAST_SIFTED_ROWS && formula.lowering.filters;
    if (isSifted && job.device.backend === 'host' && !out && !onDevice) {
      this.latest = [];
      return formula.outputs.map(() => undefined);
    }
    this.latest = formula.outputs.map(({ type, onHost }, i) => {
      if (out && i === formula.stored[0].values) return { storage: out, fresh: false };
      const isBitmap = type === 'bitmap';
      const length = isBitmap ? bytesFor(rows) : rows;
      const storage = newStorage(job, onDevice && !onHost, isBitmap ? 'u8' : type, length);
      return { storage, fresh: true };
    });
    return this.latest;
  }

  /** Takes the first `rows` of each array of the latest job, which are the ones that it kept. */
  keep({ rows, outputs }: Outcome): void {
    if (this.keepsNothing) return;
    const { formula } = this;
    const kept = (output: number): Span => {
      const { type } = formula.outputs[output];
      const { storage } = outputs
        ? spanOver(arrayOver(type === 'bitmap' ? 'u8' : type, outputs[output]))
        : this.latest[output];
      const length = type === 'bitmap' ? bytesFor(rows) : rows;
      if (length === storage.length || storage.jobQueue) return spanOf(storage, rows);
      // A copy frees the room that was left for the other rows.
      return spanOver((storage.array as HostArray).slice(0, length), rows);
    };
    formula.stored.forEach(({ values, validity }, i) => {
      const chunks = this.chunks[i];
      if (this.rows === 0) chunks.length = 0;
      else if (rows === 0) return;
      chunks.push({
        rows,
        values: kept(values),
        validity: validity === undefined ? undefined : kept(validity),
      });
    });
    this.rows += rows;
  }

  /** Frees the device memory of a run that failed. */
  discard(): void {
    for (const { storage, fresh } of this.latest) {
      if (fresh && storage.jobQueue) (storage.array as DeviceArray).dispose();
    }
  }

  /** Hands over the rows that have been kept since this was last called. */
  take(strings: StringTable): [results: Result[], rows: number] {
    const { rows } = this;
    const results = this.formula.stored.map(({ type, encoding, nullable }, i) => {
      return { type, encoding, nullable, length: rows, chunks: this.chunks[i].splice(0), strings };
    });
    this.rows = 0;
    return [results, rows];
  }
}
