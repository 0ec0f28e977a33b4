// One run of a program over columns, and what comes of it.

import type { Program } from '../program/program';
import type { ColumnFacts } from './columns';

/** The part of an array that is one input of one segment. A bitmap is a u8 array, counted in bits. */
export interface Input {
  column: ColumnFacts;
  start: number;
  /** The segment's rows, or all the elements of a table. */
  length: number;
}

export interface Segment {
  rows: number;
  /** By `program.newInput()`. Only a `validity` may be left out. */
  inputs: (Input | undefined)[];
}

export interface Output {
  column: ColumnFacts;
  /** It is a new array, rather than one of the caller's. */
  fresh: boolean;
}

export interface Execution {
  program: Program;
  /** At least one, which may have no rows. Their rows are taken end to end. */
  segments: Segment[];
  /** By `program.newOutput()`, each with room for every row. Kept rows are written from the start. */
  outputs: Output[];
  /** What the first row is called in failures and by `row_index`. */
  firstRow?: number;
  /** Report every failing row and leave it out, rather than stop at the first. */
  skipFailures?: boolean;
  /** From `lane.openCarry()`, for a stream. Each of its batches must have the same instructions. */
  carry?: number;
  /** False while more batches follow. */
  last?: boolean;
}

export interface RowFailure {
  /** The instruction that failed, and the sink that raised it. */
  instruction: number;
  sink: number;
  row: number;
  /** One of KIND, or a later kind of domain error. */
  kind: number;
  /** The words of the rule. For a decimal they name no precision, so callers have their own. */
  message: string;
  /** The instruction's `a`, `b` and `c` in that row, OPERAND_BYTES apart. */
  operands: Uint8Array;
}

export const OPERAND_BYTES = 16;

export interface TotalColumn {
  /** One element for each group. It is 0 where the state is not `present`. */
  values: ArrayBuffer;
  /** A TotalState for each group, unless all are present. */
  states?: Uint8Array;
}

export interface Outcome {
  /** The rows that were kept. With totals, the groups instead, of which there is one with no keys. */
  rows: number;
  /** In row order. Unless failures are skipped, there is at most one, and nothing else is valid. */
  failures: RowFailure[];
  /** One for each key and each total, in the program's order, once the last batch has run. */
  totals: TotalColumn[];
}
