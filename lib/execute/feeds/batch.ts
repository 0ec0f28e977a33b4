// A table, or one batch of a stream, as the driver reads it. Adapters make these from what users give.

import type { Column } from '../../columns/column';

export interface Batch {
  names(): string[];
  has(name: string): boolean;
  /** Throws if what has that name cannot be read as a column. `what` is how errors name it. */
  column(what: string, name: string): Column;
  /** The number of rows, for a formula that reads no column. */
  rows(where: string): number;
  /** It has no rows, and a column of no type. A stream takes its types from a later batch, if any. */
  readonly isBlank?: boolean;
  /** What its adapter needs to make results of the same kind. It holds none of the batch's memory. */
  readonly origin?: object;
}
