// What stands between one kind of data that users hold and the driver's columns. There is an adapter for
// this package's own arrays, and one for Arrow. They only convert.

import type { Column, Result } from '../columns/column';
import type { Batch } from '../execute/feeds/batch';
import type { ResultForm } from '../execute/formula';
import type { NamedResults } from '../execute/select';
import type { StreamReading } from '../execute/feeds/stream';
import type { AnyIterable } from '../streams/passes';

export interface Adapter extends ResultForm {
  /** What errors call a column, such as `an array`. */
  readonly noun: string;
  /** What errors say that a table is. */
  readonly tables: string;
  /**
   * A column carries its own nulls. If not, the eager functions take them as the option `validity`, and
   * write 0 for a null, and they also take `out`.
   */
  readonly hasOwnNulls: boolean;

  /** The operand of an eager function. Undefined if the value is no column. */
  operandOf(what: string, value: unknown): Column | undefined;
  /** The error for such a value. With `orScalar`, a number would have done too. */
  notAnOperand(what: string, value: unknown, orScalar: boolean): TypeError;
  /** The results of an eager call, which had `args`. */
  resultsOf(where: string, results: Result[], args: unknown[]): unknown[] | Promise<unknown[]>;

  isTable(value: unknown): value is object;
  batchOf(table: object): Batch;
  readingOf(stream: AnyIterable): StreamReading;
  /** The user's table of results, or a promise of it. `origin` is the first batch's, if there was one. */
  tableOf(where: string, results: NamedResults, origin: object | undefined): unknown;
}
