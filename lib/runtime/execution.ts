// One run of a program over columns, and what comes of it.

import type { Span, Storage } from '../columns/column';
import type { ElementType } from '../core/element-types';
import { readElement } from '../core/scalars';
import type { Program } from '../program/program';

/** Rows that lie end to end in every input. */
export interface Segment {
  rows: number;
  /** By `program.newInput()`. Only a `validity` may be left out. */
  inputs: (Span | undefined)[];
}

export interface Output {
  storage: Storage;
  /** It is a new array, rather than one of the caller's. */
  fresh: boolean;
}

export interface Execution {
  program: Program;
  /** At least one, which may have no rows. Their rows are taken end to end. */
  segments: Segment[];
  /**
   * By `program.newOutput()`, each with room for every row. Kept rows are written from the start.
   * If all are undefined, the host makes them, and gives them in the outcome.
   */
  outputs: (Output | undefined)[];
  /** What the first row is called in failures and by `row_index`. */
  firstRow?: number;
  /** Leave every failing row out, rather than stop at the first. */
  skipFailures?: boolean;
  /** From `JobQueue.openCarry`, for a stream. Each of its batches must have the same instructions. */
  carry?: number;
  /** False while more batches follow. */
  last?: boolean;
  /** Gives the job's ending its `stages`. */
  timed?: boolean;
}

export interface RowFailure {
  /** The instruction that failed, and the sink that raised it. */
  instruction: number;
  sink: number;
  row: number;
  /** The row in which it failed, which is before `row` if a running value carried the failure on. */
  origin: number;
  /** One of KIND, or a later kind of domain error. */
  kind: number;
  /** The words of the rule. For a decimal they name no precision, so callers have their own. */
  message: string;
  /** The instruction's `a`, `b` and `c` in that row, a third of it each. */
  operands: Uint8Array;
  /** What an `ensure` lists, for `listedIn`. */
  listed: Uint8Array;
}

/** Failures as the addon gives them. Each `message` is a place in `messages`. */
export type FailureColumns = {
  [Field in keyof RowFailure]: RowFailure[Field] extends Uint8Array ? Uint8Array : Float64Array;
} & { messages: string[] };

export function failureIn(columns: FailureColumns, i: number): RowFailure {
  const bytesIn = (column: Uint8Array): Uint8Array => {
    const each = column.length / columns.row.length;
    return column.subarray(i * each, (i + 1) * each);
  };
  return {
    instruction: columns.instruction[i],
    sink: columns.sink[i],
    row: columns.row[i],
    origin: columns.origin[i],
    kind: columns.kind[i],
    message: columns.messages[columns.message[i]],
    operands: bytesIn(columns.operands),
    listed: bytesIn(columns.listed),
  };
}

export function* failuresIn(columns: FailureColumns): Generator<RowFailure> {
  for (let i = 0; i < columns.row.length; i++) yield failureIn(columns, i);
}

export function operandsOf({ operands }: RowFailure, types: ElementType[]): (number | bigint)[] {
  return types.map((type, i) => readElement(type, operands.subarray((i * operands.length) / 3)));
}

/** The values of the list `c` of an `ensure` that failed, from their types. */
export function listedIn({ listed }: RowFailure, types: ElementType[]): (number | bigint | null)[] {
  // Each value has 16 bytes, and then one that says whether it is present.
  return types.map((type, i) => {
    const bytes = listed.subarray(17 * i);
    return bytes[16] ? readElement(type, bytes) : null;
  });
}

export interface TotalColumn {
  /** One element for each group. It is 0 where the state is not `present`. */
  values: ArrayBuffer;
  /** A TotalState for each group, unless all are present. */
  states?: Uint8Array;
}

/** The value of an exact_sum or an exact_dot. */
export function exactTotal({ values }: TotalColumn): bigint {
  const bits = new BigUint64Array(values).reduceRight((high, word) => (high << 64n) | word, 0n);
  return BigInt.asIntN(8 * values.byteLength, bits);
}

export interface StageTiming {
  /**
   * A `program` is a pass over the rows, and an `index` numbers their keys. A `sort` orders rows, or orders
   * a device's groups and finishes them.
   */
  kind: 'program' | 'sort' | 'index';
  /** The id of the device that ran it. Work that goes through the host is a stage on `host:0`. */
  device: string;
  /** It ran as code that was compiled for just this work, and was not interpreted. */
  compiled: boolean;
  /** Why a device that compiles formulas will go on interpreting this one. */
  refusal?: string;
  ms: number;
}

export interface Outcome {
  /** The rows that were kept. With totals, the groups instead, of which there is one with no keys. */
  rows: number;
  /**
   * In row order. Unless failures are skipped, there is one, and nothing else is valid. If more than
   * MOST_FAILURES are skipped, it has only some of them, and not always the first.
   */
  failed?: FailureColumns;
  /** How many failing rows were left out, if any. */
  skipped?: number;
  /** One for each key and each total, in the program's order, once the last batch has run. */
  totals: TotalColumn[];
  /** The outputs that the host made, which start with the kept rows. */
  outputs?: ArrayBuffer[];
  /** Only if it was `timed`. */
  stages?: StageTiming[];
}
