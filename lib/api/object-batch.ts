// A table that is an object with a property for each column.

import { types } from 'node:util';
import type { Column } from '../columns/column';
import { shown, typeError } from '../core/arguments';
import type { Batch } from '../execute/feeds/batch';
import { commonLength } from '../execute/reader';

export interface ColumnReading {
  /** Throws if the value is no column. */
  toColumn(what: string, value: unknown, name: string): Column;
  /** Undefined if the value is no column. */
  lengthOf(what: string, value: unknown): number | undefined;
}

export function fieldOf(record: object, name: string): unknown {
  const isInherited = name in Object.prototype && !Object.hasOwn(record, name);
  return isInherited ? undefined : (record as Record<string, unknown>)[name];
}

const isSingle = (value: unknown): boolean =>
  typeof value === 'object' ? value === null || types.isDate(value) : typeof value !== 'function';

/** Rows hold lists and bytes too, as tags or a picture, but no other kind of column. */
const suitsRow = (value: unknown): boolean => Array.isArray(value) || Buffer.isBuffer(value);

export const rowsGiven = (problem: string): TypeError =>
  typeError(`${problem}. from takes columns; for rows, use fromRows(rows, schema)`);

interface BatchFacts extends Pick<Batch, 'origin' | 'isBlank'> {
  /** It came of an iterable, which may have been one of rows. */
  mayBeRow?: boolean;
}

export class ObjectBatch implements Batch {
  readonly origin: object | undefined;
  readonly isBlank: boolean | undefined;

  constructor(
    private readonly record: object,
    private readonly reading: ColumnReading,
    private readonly facts: BatchFacts = {},
  ) {
    this.origin = facts.origin;
    this.isBlank = facts.isBlank;
  }

  names(): string[] {
    return Object.keys(this.record);
  }

  has(name: string): boolean {
    return fieldOf(this.record, name) !== undefined;
  }

  column(what: string, name: string): Column {
    const value = fieldOf(this.record, name);
    if (this.facts.mayBeRow && isSingle(value))
      throw rowsGiven(`${what} is a single value, ${shown(value)}`);
    return this.reading.toColumn(what, value, name);
  }

  /** Properties that are no columns are passed over, unless there are no others. */
  rows(where: string): number {
    const names = this.names();
    const columns = names.flatMap((name) => {
      const label = `column '${name}'`;
      const length = this.reading.lengthOf(`${where}: ${label}`, fieldOf(this.record, name));
      return length === undefined ? [] : [{ label, length }];
    });
    if (this.facts.mayBeRow) this.refuseRow(where, names);
    if (columns.length > 0) return commonLength(where, columns, (i) => columns[i].label);
    if (names.length > 0) return this.column(`${where}: column '${names[0]}'`, names[0]).length;
    // Getters on a class may be columns, but they cannot be listed.
    const inherited = Object.getPrototypeOf(this.record) as object | null;
    if (!inherited || !Object.getPrototypeOf(inherited)) return 0;
    throw typeError(
      `${where}: the table has no columns of its own to count; use one, as in r.a.count()`,
    );
  }

  /** Counting the elements of a row's lists would give a wrong number of rows. */
  private refuseRow(where: string, names: string[]): void {
    const values = names.map((name) => fieldOf(this.record, name));
    const single = values.findIndex((value) => value !== undefined && isSingle(value));
    const isColumn = (value: unknown): boolean => this.reading.lengthOf(where, value) !== undefined;
    if (single >= 0 && values.filter(isColumn).every(suitsRow))
      throw rowsGiven(`${where}: '${names[single]}' is a single value, ${shown(values[single])}`);
  }
}
