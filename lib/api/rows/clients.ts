// What database clients give for a query, recognised by its members.

/** A whole result, as `pg` and the clients that follow it give one. */
export function isQueryResult(value: unknown): value is { rows: unknown[] } {
  const { rows, fields } = Object(value) as Record<string, unknown>;
  return Array.isArray(rows) && Array.isArray(fields) && typeof fields[0] === 'object';
}

/** A cursor of `pg-cursor`, which is no iterable. */
export interface Cursor {
  state?: string;
  read(rows: number): Promise<unknown[]>;
  close(): Promise<void>;
}

export function isCursor(value: unknown): value is Cursor {
  const { read, close, submit } = Object(value) as Record<string, unknown>;
  return [read, close, submit].every((member) => typeof member === 'function');
}
