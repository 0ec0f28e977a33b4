// The row that a callback is given, and what the callback gives back.

import { shown, typeError } from '../../core/arguments';
import type { Row } from '../../program/callbacks';
import { Expression } from '../../program/expression';
import { UNKNOWN, type Term } from '../../program/terms';
import type { Formula } from './formula';

class RowHandler implements ProxyHandler<Row> {
  private readonly columns = new Map<string, Expression>();

  constructor(
    private readonly formula: Formula,
    private readonly batch: object | undefined,
    private readonly streamed: boolean,
  ) {}

  get(_: Row, name: string | symbol): Expression | undefined {
    if (typeof name === 'symbol') return undefined;
    let column = this.columns.get(name);
    if (!column) this.columns.set(name, (column = new Expression(this.open(name))));
    return column;
  }

  has(_: Row, name: string | symbol): boolean {
    return this.ownKeys().includes(name as string);
  }

  ownKeys(): string[] {
    return this.batch ? [...new Set(this.formula.format.names(this.batch))] : [];
  }

  getOwnPropertyDescriptor(row: Row, name: string | symbol): PropertyDescriptor | undefined {
    return this.has(row, name)
      ? { get: () => this.get(row, name), enumerable: true, configurable: true }
      : undefined;
  }

  set(): never {
    throw typeError(
      `${this.formula.where}: a row cannot be changed; return new columns from the callback`,
    );
  }

  private open(name: string): Term {
    const { formula, batch } = this;
    if (!batch) return UNKNOWN;
    const column = formula.format.column(batch, name);
    if (column !== undefined) return formula.open(name, `column '${name}'`, column, this.streamed);
    const names = this.ownKeys();
    const listed = names.slice(0, 20).join(', ') + (names.length > 20 ? ', ...' : '');
    throw typeError(
      `${formula.where}: there is no column ${shown(name)} (the table has ${listed || 'none'})`,
    );
  }
}

/** A column is opened when it is first named. With no batch, every name is a column of unknown type. */
export const rowOf = (formula: Formula, batch: object | undefined, streamed: boolean): Row =>
  new Proxy({}, new RowHandler(formula, batch, streamed));
