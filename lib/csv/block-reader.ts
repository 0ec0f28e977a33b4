// Turns blocks of CSV into slices of columns. One set of arrays serves every block of a call.

import { columnOf, flatShape, spanOver, type Column } from '../columns/column';
import { bytesOf, newHostArray, type HostArray } from '../columns/host-arrays';
import { stringsOfTexts } from '../columns/strings';
import type { SchemaColumn } from '../core/schema';
import { badValue, type BadRow, type Slice, type SourceCall } from '../execute/feeds/source';
import { runTask } from '../execute/tasks';
import { Task, TaskState } from '../runtime/task';
import type { ValueReader } from '../runtime/values/reader';
import { Verdict } from '../text/codes';
import { describeRow } from './bad-rows';
import { folded, type Layout } from './header';
import { withText } from './splitter';

/** Why no more rows were taken, in the order of Part::Stop in native/host/text/csv_splitter.hpp. */
const STOPS = ['none', 'needs more', 'too long', 'full'] as const;

export interface Wanted {
  column: SchemaColumn;
  reader: ValueReader;
}

export interface Taken {
  slice: Slice;
  /** How much of the block its rows took up. */
  bytes: number;
  stop: (typeof STOPS)[number];
}

/** Where the rows of one column are written. A string is its start and its end in the block. */
class Output {
  readonly values: HostArray;
  readonly validity: Uint8Array;

  constructor(
    private readonly column: SchemaColumn,
    room: number,
  ) {
    const { element } = flatShape(column.type).encoding;
    this.values = newHostArray('fromCsv', element, column.type === 'string' ? 2 * room : room);
    this.validity = newHostArray('fromCsv', 'u8', column.nullable ? Math.ceil(room / 8) : 0);
  }

  toColumn(rows: number, bytes: Uint8Array): Column {
    const { type, nullable } = this.column;
    const values =
      type === 'string'
        ? stringsOfTexts({ count: rows, bytes, bounds: this.values as Uint32Array, step: 2 })
        : spanOver(this.values, rows);
    const validity = nullable ? spanOver(this.validity, rows) : undefined;
    return columnOf(flatShape(type), { rows, values, validity });
  }
}

export class BlockReader {
  /** The line on which the next block starts. */
  lineNumber: number;
  private readonly state = new TaskState();
  /** By `wanted`, each column's place in a line. */
  private readonly places: number[];
  private marks: Uint8Array = new Uint8Array(0);
  private lines: Uint32Array = new Uint32Array(0);
  private outputs: Output[] = [];
  /** The rows for each byte in the last block. At first it is a guess. */
  private density: number;

  constructor(
    private readonly call: SourceCall,
    private readonly layout: Layout,
    private readonly wanted: readonly Wanted[],
  ) {
    this.lineNumber = layout.lines + 1;
    this.places = wanted.map(({ column }) => layout.fields.indexOf(folded(column.name)));
    this.density = 1 / (4 * layout.fields.length);
    this.makeRoom(1);
  }

  /** Takes whole rows from the start of `bytes`, and changes those that have doubled quotes. */
  async read(bytes: Buffer, isLast: boolean): Promise<Taken> {
    this.makeRoom(this.density * bytes.length);
    for (;;) {
      const task = this.taskFor(bytes, isLast);
      const [summary, bad] = await runTask(this.call.where, this.call, task);
      const [rows, taken, lines, stop] = new Uint32Array(summary);
      if (rows > this.marks.length) {
        this.makeRoom(rows);
        continue;
      }
      const slice = this.sliceOf(rows, bytes, new Uint32Array(bad));
      this.lineNumber += lines;
      this.density = rows / Math.max(bytes.length, 1);
      return { slice, bytes: taken, stop: STOPS[stop] };
    }
  }

  close(): void {
    this.state.close();
  }

  private makeRoom(rows: number): void {
    if (rows <= this.marks.length) return;
    const room = Math.ceil(1.25 * rows);
    this.marks = newHostArray('fromCsv', 'u8', room);
    this.lines = newHostArray('fromCsv', 'u32', room);
    this.outputs = this.wanted.map(({ column }) => new Output(column, room));
  }

  private taskFor(bytes: Buffer, isLast: boolean): Task {
    const { layout, wanted, places } = this;
    const task = withText(new Task('readCsvBlock').write(bytes), layout.separator, isLast);
    task.write(this.marks).write(this.lines).number(layout.fields.length).number(wanted.length);
    this.outputs.forEach(({ values, validity }, i) => {
      task.number(places[i]).read(wanted[i].reader.description);
      task.write(bytesOf(values)).write(validity);
    });
    return task.state(this.state);
  }

  private sliceOf(rows: number, bytes: Buffer, found: Uint32Array): Slice {
    const { marks, lines, lineNumber, layout, wanted } = this;
    function describeField(i: number, verdict: number, start: number, end: number): BadRow {
      const { column, reader } = wanted[i];
      const text = bytes.toString('utf8', start, end);
      return badValue(column, text, reader.why(verdict, text) + (REMEDIES[verdict] ?? ''));
    }
    const describe = (row: number): BadRow =>
      describeRow(found, row, layout.fields.length, describeField);
    return {
      rows,
      columns: this.outputs.map((output) => output.toColumn(rows, bytes)),
      bad: found.length > 0 ? { marks, describe } : undefined,
      lineNumberOf: (row) => lineNumber + lines[row],
    };
  }
}

const REMEDIES: Record<number, string | undefined> = {
  [Verdict.null]: '; make its type nullable(...)',
  [Verdict.not_utf8]: "; name the file's `encoding`",
};
