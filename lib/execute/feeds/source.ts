// A table whose types come from a schema. Its formula is built before any row is read, so its source
// is asked only for the columns that the formula uses.

import { columnOf, flatShape, spanOver, type Column } from '../../columns/column';
import { newHostArray } from '../../columns/host-arrays';
import { KIND } from '../../core/failures';
import type { SchemaColumn } from '../../core/schema';
import { publicTimeType, type TimeType } from '../../core/time-type';
import { isTime } from '../../core/value-types';
import { toZone } from '../../core/zone-names';
import { constant, Node, test } from '../../program/terms';
import { learnZone } from '../../runtime/learn-zone';
import { isIterable } from '../../streams/passes';
import { shownValue } from '../../text/causes';
import type { Batch } from './batch';
import type { Feed, RowFacts } from './feed';
import type { Formula } from '../formula';
import { LineNumbers } from './line-numbers';
import type { Placement } from '../placement';
import { withPatience } from '../promises';
import type { RowSource } from '../row';
import type { Run, RunResults } from '../run';
import type { Call } from '../steps/call';
import { Stream } from './stream';

/** Why a row could not be read. It has no `column` if the row as a whole is at fault. */
export interface BadRow {
  column?: string;
  expression: string;
}

export interface BadRows {
  /** A byte for each row, which is 0 unless the row is bad. */
  marks: Uint8Array;
  describe(row: number): BadRow;
}

/** Some rows of a source. Its memory may be reused once the next slice has been asked for. */
export interface Slice {
  /** Bad rows count too. */
  rows: number;
  /** One for each wanted column. Anything may stand in a bad row. */
  columns: Column[];
  bad?: BadRows;
  /** The line of a file on which a row starts. */
  lineNumberOf?: (row: number) => number;
  /** No slice follows. Saying so saves a job. */
  isLast?: boolean;
}

export interface SourceCall extends Placement {
  where: string;
}

export interface Source {
  readonly schema: readonly SchemaColumn[];
  /**
   * Begins one call's pass over the rows. `wanted` is in the schema's order, and may be empty.
   * A source that has all its rows at hand may give them as one slice.
   */
  read(
    wanted: readonly SchemaColumn[],
    call: SourceCall,
  ): Slice | Iterable<Slice> | AsyncIterable<Slice>;
  /** Closes its stream, if it has one, for a call that has ended with no need to read it. */
  discard(where: string): unknown;
}

export function badValue({ name, type }: SchemaColumn, value: unknown, cause: string): BadRow {
  const expression = `Cannot read ${shownValue(value)} in column '${name}' as ${String(isTime(type) ? publicTimeType(type) : type)}: ${cause}`;
  return { column: name, expression };
}

const SLICES = { batchOf: (_: string, value: unknown) => value as Slice, isStable: false };
const NO_BITS = spanOver(new Uint8Array(0));
const MARKS = { ...flatShape('u8'), nullable: false };

function emptyColumn({ type, nullable }: SchemaColumn): Column {
  const shape = flatShape(type);
  const values = spanOver(newHostArray('a column', shape.encoding.element, 0));
  return columnOf(shape, { rows: 0, values, validity: nullable ? NO_BITS : undefined });
}

/** A table of no rows that has the schema's columns. */
function batchOfTypes(schema: readonly SchemaColumn[]): Batch {
  const find = (wanted: string): SchemaColumn | undefined =>
    schema.find(({ name }) => name === wanted);
  return {
    names: () => schema.map(({ name }) => name),
    has: (name) => find(name) !== undefined,
    column: (_, name) => emptyColumn(find(name) as SchemaColumn),
    rows: () => 0,
  };
}

/** The marks of every slice that has no bad row. */
let zeros = new Uint8Array(0);

function marksOf({ rows, bad }: Slice): Column {
  if (!bad && zeros.length < rows) zeros = new Uint8Array(rows);
  return columnOf(MARKS, {
    rows,
    values: spanOver(bad?.marks ?? zeros, rows),
    validity: undefined,
  });
}

/** The types whose zones are known. Reading a time needs all of a zone, which takes Intl a long while. */
const learnt = new WeakSet<TimeType>();

/** An abort waits for this, since the source has yet to be opened, and so could not be closed. */
async function learnZoneOf(where: string, type: TimeType): Promise<void> {
  await learnZone(toZone(where, type.zone as string));
  learnt.add(type);
}

export class SourceFeed implements Feed {
  readonly kind = 'source';
  readonly types: Batch;
  /** The slice that is running, and the index of its first row. */
  private slice: Slice | undefined;
  private firstRow = 0;
  private isRead = false;
  private readonly lineNumbers = new LineNumbers();

  constructor(
    private readonly call: Call,
    private readonly source: Source,
  ) {
    this.types = batchOfTypes(source.schema);
  }

  /**
   * Makes the marks a formula's first field, and their check its first step. A bad row then fails as any
   * other row does: in row order, on every device, and in a way that `onError` can leave out.
   */
  begin(formula: Formula): void {
    const a = formula.open('the rows', MARKS, false).term.node;
    const b = test('eq', a, constant('u8', 0n));
    formula.lowering.sink('check', new Node('ensure', 'u8', { a, b }));
  }

  async pour(run: Run, rowSource: RowSource, isHeld: boolean): Promise<RunResults> {
    const { call, source } = this;
    const { where } = call;
    const { jobQueue, signal } = call.settings.placement;
    const names = rowSource.namesRead();
    const wanted = source.schema.filter(({ name }) => names.includes(name));
    const places = names.map((name) => wanted.findIndex((column) => column.name === name));
    const waitFor = <T>(promise: Promise<T>): Promise<T> => (call.willWait(), promise);
    for (const { type } of wanted)
      if (isTime(type) && type.zone && !learnt.has(type)) await waitFor(learnZoneOf(where, type));

    const add = (slice: Slice = { rows: 0, columns: wanted.map(emptyColumn) }): Run => {
      this.slice = slice;
      if (isHeld && slice.lineNumberOf)
        this.lineNumbers.add(this.firstRow, slice.rows, slice.lineNumberOf);
      return run.add([marksOf(slice), ...places.map((at) => slice.columns[at])], slice.rows);
    };
    if (run.isFull) return add().end();
    this.isRead = true;
    const given = source.read(wanted, { where, jobQueue, signal });
    const slices = isIterable(given) ? new Stream(where, given, SLICES, signal) : undefined;
    try {
      let slice = slices ? undefined : (given as Slice);
      while (slices) {
        const next = run.isFull ? undefined : slices.next();
        slice = next instanceof Promise ? await waitFor(next) : next;
        if (!slice || slice.isLast) break;
        await waitFor(add(slice).flush());
        this.firstRow += slice.rows;
      }
      return await add(slice).end();
    } finally {
      // The memory of a slice does not outlast the pass.
      this.slice = undefined;
      if (slices) await slices.close();
    }
  }

  async close(isRefused: boolean): Promise<void> {
    if (this.isRead || isRefused) return;
    try {
      const closing = this.source.discard(this.call.where);
      await withPatience((late) => Promise.race([closing, late]));
    } catch {
      // The call has its answer already, or an error of its own.
    }
  }

  describe(index: number): RowFacts {
    const [{ slice }, row] = [this, index - this.firstRow];
    if (!slice) return { lineNumber: this.lineNumbers.at(index) };
    const bad = slice.bad?.marks[row]
      ? { kind: KIND.domain, ...slice.bad.describe(row) }
      : undefined;
    return { lineNumber: slice.lineNumberOf?.(row), bad };
  }
}
