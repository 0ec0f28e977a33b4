// Gathers row objects into one slice of columns.

import { types } from 'node:util';
import { listed, shown } from '../../core/arguments';
import type { SchemaColumn } from '../../core/schema';
import { badValue, type BadRow, type Slice } from '../../execute/feeds/source';
import type { ReadSettings } from '../../text/reading';
import { fillerOf, type Filler } from './fillers';
import { isRow, mustBeOwn, pluckerOf, type Plucker } from './properties';

type Row = Record<string, unknown>;

/** Values are converted this many rows at a time, while those rows are still in the cache. */
const MOST_BLOCK_ROWS = 2048;
/** A wide table has shorter blocks, since the event loop gets no turn within one. */
const MOST_BLOCK_VALUES = 8192;

function notARow(value: unknown): BadRow {
  let remedy = '';
  if (Array.isArray(value))
    remedy = '; if that is a page of rows, give them one by one, as `yield* page` does';
  else if (ArrayBuffer.isView(value)) remedy = '; for bytes, use fromCsv';
  return { expression: `The row is ${shown(value)}, and not an object${remedy}` };
}

function missing({ name, nullable }: SchemaColumn, names: string[]): BadRow {
  const remedy = nullable ? `; for a null, write ${name}: null` : '';
  const expression = `The row has no property '${name}' (it has ${listed(names)})${remedy}`;
  return { column: name, expression };
}

interface Fault {
  /** The position of its column. A row's error is that of the first. */
  at: number;
  describe: () => BadRow;
}

export class Slicer {
  rows = 0;
  /** By column, the values of the rows that have yet to be converted. */
  private readonly block: unknown[][];
  private readonly blockRows: number;
  private inBlock = 0;
  private fillers: Filler[] | undefined;
  private faults: Map<number, Fault> | undefined;
  private pluck: Plucker | undefined;
  private readonly mustBeOwn: boolean[];

  constructor(
    private readonly wanted: readonly SchemaColumn[],
    private readonly settings: ReadSettings,
    readonly room: number,
  ) {
    this.blockRows = Math.min(MOST_BLOCK_ROWS, Math.ceil(MOST_BLOCK_VALUES / wanted.length));
    this.block = wanted.map(() => new Array<unknown>(Math.min(room, this.blockRows)).fill(null));
    this.mustBeOwn = wanted.map(({ name }) => mustBeOwn(name));
  }

  /** Adds a row of a source that may then change it, or a Date in it, to make the next one. */
  add(row: unknown): void {
    const { block, wanted, inBlock } = this;
    const isGood = isRow(row);
    if (!isGood) this.note(this.rows, -1, () => notARow(row));
    for (let at = 0; at < wanted.length; at++) {
      const value = isGood ? this.valueIn(row, at) : null;
      block[at][inBlock] =
        typeof value === 'object' && types.isDate(value) ? new Date(value) : value;
    }
    this.rows++;
    if (++this.inBlock === this.blockRows) this.convert(this.room);
  }

  /** Adds a block of an array's rows, or as many as there is room for. */
  addBlock(rows: readonly unknown[], start: number): void {
    const count = Math.min(this.room - this.rows, this.blockRows);
    this.pluck ??= pluckerOf(this.wanted.map(({ name }) => name));
    if (!this.pluck?.(rows, start, count, this.block)) {
      for (let i = 0; i < count; i++) this.add(rows[start + i]);
      return;
    }
    this.rows += count;
    this.inBlock = count;
    this.convert(this.room);
  }

  finish(isLast: boolean): Slice {
    const { rows } = this;
    if (this.inBlock > 0 || !this.fillers) this.convert(rows);
    const columns = (this.fillers as Filler[]).map((filler) => filler.finish(rows));
    const { faults } = this;
    if (!faults) return { rows, columns, isLast };
    const marks = new Uint8Array(rows);
    for (const row of faults.keys()) marks[row] = 1;
    const describe = (row: number): BadRow => (faults.get(row) as Fault).describe();
    return { rows, columns, isLast, bad: { marks, describe } };
  }

  private valueIn(row: Row, at: number): unknown {
    const { name } = this.wanted[at];
    const value = row[name];
    if (this.mustBeOwn[at] ? Object.hasOwn(row, name) : value !== undefined || name in row)
      return value;
    const names = Object.keys(row);
    this.note(this.rows, at, () => missing(this.wanted[at], names));
    return null;
  }

  private note(row: number, at: number, describe: Fault['describe']): void {
    const known = (this.faults ??= new Map<number, Fault>()).get(row);
    if (!known || at < known.at) this.faults.set(row, { at, describe });
  }

  /** The columns are made at the first block, so that those of a short source have no spare `room`. */
  private convert(room: number): void {
    this.fillers ??= this.wanted.map((column, at) =>
      fillerOf(column, {
        settings: this.settings,
        room,
        onBad: (row, value, cause) => this.note(row, at, () => badValue(column, value, cause())),
      }),
    );
    this.fillers.forEach((filler, at) => filler.append(this.block[at], this.inBlock));
    this.inBlock = 0;
  }
}
