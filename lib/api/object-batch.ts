// A table that is an object with a property for each column.

import type { Column } from '../columns/column';
import { typeError } from '../core/arguments';
import type { Batch } from '../execute/batch';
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

export class ObjectBatch implements Batch {
  constructor(
    private readonly record: object,
    private readonly reading: ColumnReading,
    readonly origin?: object,
    readonly isBlank = false,
  ) {}

  names(): string[] {
    return Object.keys(this.record);
  }

  has(name: string): boolean {
    return fieldOf(this.record, name) !== undefined;
  }

  column(what: string, name: string): Column {
    return this.reading.toColumn(what, fieldOf(this.record, name), name);
  }

  /** Properties that are no columns are passed over, unless there are no others. */
  rows(where: string): number {
    const names = this.names();
    const columns = names.flatMap((name) => {
      const label = `column '${name}'`;
      const length = this.reading.lengthOf(`${where}: ${label}`, fieldOf(this.record, name));
      return length === undefined ? [] : [{ label, length }];
    });
    if (columns.length > 0) return commonLength(where, columns, (i) => columns[i].label);
    if (names.length > 0) return this.column(`${where}: column '${names[0]}'`, names[0]).length;
    // Getters on a class may be columns, but they cannot be listed.
    const inherited = Object.getPrototypeOf(this.record) as object | null;
    if (!inherited || !Object.getPrototypeOf(inherited)) return 0;
    throw typeError(
      `${where}: the table has no columns of its own to count; use one, as in r.a.count()`,
    );
  }
}
