// What database clients give for a query, recognised by its members.

import { take, type Pass } from '../../streams/passes';

/** A whole result, as `pg` and the clients that follow it give one. */
export function isQueryResult(value: unknown): value is { rows: unknown[] } {
  const { rows, fields } = Object(value) as Record<string, unknown>;
  return Array.isArray(rows) && Array.isArray(fields) && typeof fields[0] === 'object';
}

/** The `[rows, fields]` that a query of `mysql2` gives. Each of its fields has a `columnType`. */
export function isRowsAndFields(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2) return false;
  const [rows, fields] = value as unknown[];
  return Array.isArray(rows) && Array.isArray(fields) && 'columnType' in Object(fields[0]);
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

/** Each page is a round trip to the server. */
const ROWS_IN_A_PAGE = 4096;

export function passOverCursor(where: string, cursor: Cursor): Pass {
  take(where, cursor);
  let page: unknown[] = [];
  let at = 0;
  async function nextPage(): Promise<IteratorResult<unknown>> {
    page = await cursor.read(ROWS_IN_A_PAGE);
    at = 1;
    return { done: page.length === 0, value: page[0] };
  }
  return {
    wasRead: cursor.state === 'done',
    next: () => (at < page.length ? { done: false, value: page[at++] } : nextPage()),
    // Until its cursor is closed, a client runs no other query. One that has failed is closed already.
    close: () => cursor.state !== 'error' && cursor.close(),
  };
}
