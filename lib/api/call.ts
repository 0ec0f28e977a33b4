// What every built-in function does with its arrays and options, on the way to a program.

import { rangeError, toSignal } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import { deviceError } from '../core/failures';
import { Program, type ValueId } from '../program/program';
import { newColumn, toColumn, type Column, type ColumnFacts } from '../runtime/columns';
import {
  operandsOf,
  wholeSegment,
  type Outcome,
  type Output,
  type RowFailure,
} from '../runtime/execution';
import { hostDevice } from '../runtime/host';
import { Job } from '../runtime/job';
import { isMask, setMask } from '../runtime/masks';
import { jobQueueOf, sharedJobQueue } from '../runtime/queue';

/** What errors call the operands, by how many there are. */
export const OPERAND_NAMES = [['the operand'], ['left', 'right'], ['a', 'b', 'c']];

export const COMMON_OPTIONS = ['queue', 'signal', 'validity'] as const;

export type CallOptions = Partial<Record<'queue' | 'signal' | 'validity' | 'out', unknown>>;

export const hasScale = (options: unknown): boolean =>
  (options as { scale?: unknown } | null | undefined)?.scale !== undefined;

/** Work runs on the queue that is named, else where its device arrays are, else on the host. */
export function startJob(
  where: string,
  columns: (ColumnFacts | undefined)[],
  options: Pick<CallOptions, 'queue' | 'signal'>,
): Job {
  const signal = toSignal(where, options.signal);
  const own =
    options.queue === undefined
      ? columns.find((column) => column?.jobQueue)?.jobQueue
      : jobQueueOf(`${where}: queue`, options.queue);
  if (own) return new Job(where, own, own.device, signal);
  const { jobQueue, named } = sharedJobQueue();
  return new Job(where, jobQueue, named ? jobQueue.device : hostDevice(), signal);
}

/** Which of `rows` elements are null: a bitmap, or a predicate's result with a byte for each. */
export interface Validity {
  column: ColumnFacts;
  op: 'load' | 'load_masked';
}

export function toValidity(what: string, value: unknown, rows: number): Validity | undefined {
  if (value === undefined || value === null) return undefined;
  const column = toColumn(what, value, 'u8');
  const mask = isMask(column.array);
  const bytes = mask ? rows : Math.ceil(rows / 8);
  if (column.length >= bytes) return { column, op: mask ? 'load_masked' : 'load' };
  const kind = mask ? ", a predicate's result," : '';
  throw rangeError(
    `${what}${kind} needs ${bytes} bytes for ${rows} elements (got ${column.length})`,
  );
}

function requireOneLength(where: string, first: ColumnFacts, other: ColumnFacts): void {
  if (other.length === first.length) return;
  const lengths = [first, other].map(
    ({ what, length }) => `${what.slice(where.length + 2)} ${length}`,
  );
  throw rangeError(`${where}: lengths differ (${lengths.join(', ')})`);
}

/** Words the operands of a failure. */
export type Note = (operands: (number | bigint)[], failure: RowFailure) => string;

/** Makes the error for a failing row, whose operands have `types`. */
export function explainer(
  job: Job,
  types: ElementType[],
  note: Note,
): (failure: RowFailure) => Error {
  return (failure) => {
    const operands = operandsOf(failure, types);
    const { kind, row: index, message: expression } = failure;
    return deviceError({
      kind,
      index,
      expression,
      operands,
      note: note(operands, failure),
      ...job.site.line(),
    });
  };
}

/** One call of an eager function: its program, and the arrays that the program reads and writes. */
export class Call {
  readonly program = new Program();
  readonly job: Job;
  readonly out: ColumnFacts | undefined;
  private readonly length: number;
  /** Whether a new result belongs on the device. */
  private readonly onDevice: boolean;
  private readonly validity: Validity | undefined;
  private readonly inputs: ColumnFacts[] = [];
  private readonly outputs: Output[] = [];

  /** `arrays` are the operands that are not scalars. There is at least one. */
  constructor(
    where: string,
    arrays: ColumnFacts[],
    options: CallOptions,
    resultType?: ElementType,
  ) {
    const out =
      options.out === undefined ? undefined : toColumn(`${where}: out`, options.out, resultType);
    for (const other of arrays) requireOneLength(where, arrays[0], other);
    if (out) requireOneLength(where, arrays[0], out);
    this.out = out;
    this.length = arrays[0].length;
    this.validity = toValidity(`${where}: validity`, options.validity, this.length);
    const home = arrays.find((array) => array.jobQueue);
    this.onDevice = (out ?? home)?.jobQueue !== undefined;
    this.job = startJob(where, [home, out, this.validity?.column], options);
  }

  get hasNulls(): boolean {
    return this.validity !== undefined;
  }

  /** The first operand that is loaded carries the nulls, which is enough to make the row null. */
  load(column: ColumnFacts): ValueId {
    const nulls = this.inputs.length === 0 ? this.validity : undefined;
    return this.program.emit(nulls?.op ?? 'load', column.type, {
      column: this.input(column),
      validity: nulls && this.input(nulls.column),
    });
  }

  /** Writes the value to `out`, or to a new array, and gives that. */
  store(value: ValueId, validity?: number): Column {
    const type = this.program.typeOf(value);
    const result = this.out ?? newColumn(this.job, this.onDevice, type, this.length);
    if (this.out && type === 'u8') setMask(result.array, false);
    const column = this.output(result, !this.out);
    this.program.emit('store', type, { a: value, column, validity });
    return result.array;
  }

  newBitmap(): { array: Column; output: number } {
    const bitmap = newColumn(this.job, this.onDevice, 'u8', Math.ceil(this.length / 8));
    return { array: bitmap.array, output: this.output(bitmap, true) };
  }

  /** Rejects for the first row that fails. */
  run(types: ElementType[], note: Note): Promise<Outcome> {
    const { job, program, outputs } = this;
    const segments = [wholeSegment(this.length, this.inputs)];
    job.execute({ program, segments, outputs }, explainer(job, types, note));
    return job.run();
  }

  private input(column: ColumnFacts): number {
    this.inputs.push(column);
    return this.program.newInput();
  }

  private output(column: ColumnFacts, fresh: boolean): number {
    this.outputs.push({ column, fresh });
    return this.program.newOutput();
  }
}
