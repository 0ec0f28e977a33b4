// Gathers row objects into one slice of columns.

import { types } from 'node:util';
import { shown } from '../../core/arguments';
import type { SchemaColumn } from '../../core/schema';
import { listed } from '../../execute/row';
import { badValue, type BadRow, type Slice } from '../../execute/source';
import type { ReadSettings } from '../../text/reading';
import { fillerOf, type Filler } from './fillers';

type Row = Record<string, unknown>;

/** Values are converted this many rows at a time, while those rows are still in the cache. */
export const BLOCK_ROWS = 1024;

const isRow = (value: unknown): value is Row =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  !ArrayBuffer.isView(value);

function notARow(value: unknown): BadRow {
  let remedy = '';
  if (Array.isArray(value))
    remedy = '; if that is a page of rows, give them one by one, as `yield* page` does';
  else if (ArrayBuffer.isView(value)) remedy = '; for bytes, use fromCsv';
  return { expression: `The row is ${shown(value)}, and not an object${remedy}` };
}

function missing({ name, nullable }: SchemaColumn, row: Row): BadRow {
  const remedy = nullable ? `; for a null, write ${name}: null` : '';
  const expression = `The row has no property '${name}' (it has ${listed(Object.keys(row))})${remedy}`;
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
  private inBlock = 0;
  private fillers: Filler[] | undefined;
  private faults: Map<number, Fault> | undefined;
  private readonly names: string[];
  /** A name such as `constructor`, which every object inherits, counts only as a row's own. */
  private readonly mustBeOwn: boolean[];

  /** With `mayChange`, the source may alter a row, or a Date in it, to make the next one. */
  constructor(
    private readonly wanted: readonly SchemaColumn[],
    private readonly settings: ReadSettings,
    readonly room: number,
    private readonly mayChange: boolean,
  ) {
    this.block = wanted.map(() => new Array<unknown>(Math.min(room, BLOCK_ROWS)).fill(null));
    this.names = wanted.map(({ name }) => name);
    this.mustBeOwn = this.names.map((name) => name in Object.prototype);
  }

  add(row: unknown): void {
    const { block, names, mustBeOwn, inBlock } = this;
    if (isRow(row)) {
      for (let at = 0; at < names.length; at++) {
        const value = row[names[at]];
        const isPlain = typeof value !== 'object' && value !== undefined && !mustBeOwn[at];
        block[at][inBlock] = isPlain ? value : this.checked(row, at, value);
      }
    } else {
      for (const values of block) values[inBlock] = null;
      this.note(this.rows, -1, () => notARow(row));
    }
    this.rows++;
    if (++this.inBlock === BLOCK_ROWS) this.convert(this.room);
  }

  finish(isLast: boolean): Slice {
    const { rows } = this;
    const columns = this.convert(rows).map((filler) => filler.finish(rows));
    const { faults } = this;
    if (!faults) return { rows, columns, isLast };
    const marks = new Uint8Array(rows);
    for (const row of faults.keys()) marks[row] = 1;
    const describe = (row: number): BadRow => (faults.get(row) as Fault).describe();
    return { rows, columns, isLast, bad: { marks, describe } };
  }

  private checked(row: Row, at: number, value: unknown): unknown {
    const name = this.names[at];
    if (this.mustBeOwn[at] ? !Object.hasOwn(row, name) : value === undefined && !(name in row)) {
      this.note(this.rows, at, () => missing(this.wanted[at], row));
      return null;
    }
    return this.mayChange && value && types.isDate(value) ? new Date(value) : value;
  }

  private note(row: number, at: number, describe: Fault['describe']): void {
    const known = (this.faults ??= new Map<number, Fault>()).get(row);
    if (!known || at < known.at) this.faults.set(row, { at, describe });
  }

  /** The columns are made at the first block, so that those of a short source have no spare `room`. */
  private convert(room: number): Filler[] {
    this.fillers ??= this.wanted.map((column, at) =>
      fillerOf(column, {
        settings: this.settings,
        room,
        onBad: (row, value, cause) => this.note(row, at, () => badValue(column, value, cause())),
      }),
    );
    this.fillers.forEach((filler, at) => filler.append(this.block[at], this.inBlock));
    this.inBlock = 0;
    return this.fillers;
  }
}
