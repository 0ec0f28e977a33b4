// A table whose columns are on a device.

import type { Column, Span, Storage } from '../../columns/column';
import { LogicError } from '../../core/errors';
import { storageOf } from '../../runtime/arrays';
import type { DeviceArray } from '../../runtime/device-array';
import type { Batch } from '../feeds/batch';
import { commonLength } from '../reader';

/** By name. What could not be read as a column keeps its error, for the formula that uses it. */
export type HeldColumns = Map<string, Column | { error: unknown }>;

export const isReadable = (held: Column | { error: unknown }): held is Column => !('error' in held);

export class UploadedTable implements Batch {
  private disposed = false;

  /** Each column has one chunk. With no `held`, the table came of a stream with no batches. */
  constructor(
    private readonly held: HeldColumns | undefined,
    readonly origin: object | undefined,
  ) {}

  /** Undefined if it has neither rows nor types. */
  open(): Batch | undefined {
    if (this.disposed) throw new LogicError('the uploaded table has been disposed', 'ERR_DISPOSED');
    return this.held && this;
  }

  names(): string[] {
    return [...(this.held?.keys() ?? [])];
  }

  has(name: string): boolean {
    return this.held?.has(name) ?? false;
  }

  column(what: string, name: string): Column {
    const column = this.held?.get(name) as Column | { error: unknown };
    if (!isReadable(column)) throw column.error;
    // Each array is looked up again, so that one freed since the upload is refused under this call's name.
    const current = (span: Span): Span => ({
      ...span,
      storage: storageOf(what, span.storage.array) as Storage,
    });
    const [chunk] = column.chunks;
    const { values, validity } = chunk;
    const renewed = { values: current(values as Span), validity: validity && current(validity) };
    return { ...column, chunks: [{ ...chunk, ...renewed }] };
  }

  rows(where: string): number {
    const all = [...(this.held ?? [])];
    const columns = all.filter((entry): entry is [string, Column] => isReadable(entry[1]));
    // With only unreadable columns the rows are not known, and the first one's error says why.
    if (columns.length === 0) return all.length > 0 ? this.column(where, all[0][0]).length : 0;
    const labelOf = (i: number): string => `column '${columns[i][0]}'`;
    return commonLength(
      where,
      columns.map(([, column]) => column),
      labelOf,
    );
  }

  dispose(): void {
    this.disposed = true;
    for (const column of this.held?.values() ?? []) {
      const { values, validity } = isReadable(column) ? column.chunks[0] : ({} as never);
      for (const span of [values as Span | undefined, validity])
        (span?.storage.array as DeviceArray | undefined)?.dispose();
    }
  }
}
