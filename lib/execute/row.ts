// The row that a callback is given, and the columns that it has named.

import {
  encodingOf,
  hasValidity,
  sortedDictionary,
  typeInFormulas,
  type Column,
} from '../columns/column';
import { listed, shown, typeError } from '../core/arguments';
import { sameType } from '../core/value-types';
import type { Row } from '../program/callbacks';
import { Expression } from '../program/expression';
import { UNKNOWN, type Term } from '../program/terms';
import type { Field } from '../program/typing/columns';
import type { Batch } from './batch';
import type { Formula } from './formula';

/**
 * A column that cannot be read is refused only when its term is first used, so that a callback can name
 * it to leave it out, as in `({ tags, ...rest }) => rest`.
 */
function refusing(error: unknown): Term {
  const refuse = (): never => {
    throw error;
  };
  return new Proxy({} as Term, { get: refuse, ownKeys: refuse });
}

interface Opened {
  name: string;
  /** Its rows in the first batch, until they have been read. */
  first: Column | undefined;
}

/** A column is opened when it is first named. With no batch, every name is a column of unknown type. */
export class RowSource implements ProxyHandler<Row> {
  readonly row: Row = new Proxy({}, this);
  private readonly expressions = new Map<string, Expression>();
  private readonly opened = new Map<Field, Opened>();

  /** If it is `streamed`, a later batch may have nulls, or a larger dictionary, than `batch`. */
  constructor(
    private readonly formula: Formula,
    private readonly batch: Batch | undefined,
    private readonly streamed: boolean,
  ) {}

  /** A batch's columns, by `formula.fields`. The first batch must come first. */
  columnsOf(batch: Batch | undefined, place: string): Column[] {
    const { where, fields } = this.formula;
    return fields.map((field) => {
      const opened = this.opened.get(field) as Opened;
      const { name, first } = opened;
      opened.first = undefined;
      if (first) return first;
      const what = `${where}: ${field.label}${place}`;
      if (!batch?.has(name)) throw typeError(`${what} is missing`);
      const column = batch.column(what, name);
      if (sameType(column.type, field.type) || typeInFormulas(column) === field.type) return column;
      throw typeError(
        `${what} holds ${String(column.type)}, and in the first batch ${String(field.type)}`,
      );
    });
  }

  nameOf(field: Field): string {
    return (this.opened.get(field) as Opened).name;
  }

  get(_: Row, name: string | symbol): Expression | undefined {
    if (typeof name === 'symbol') return undefined;
    if (!this.expressions.has(name)) this.expressions.set(name, new Expression(this.open(name)));
    return this.expressions.get(name);
  }

  has(_: Row, name: string | symbol): boolean {
    return this.ownKeys().includes(name as string);
  }

  ownKeys(): string[] {
    return [...new Set(this.batch?.names())];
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
    const { formula, batch, streamed } = this;
    if (!batch) return UNKNOWN;
    if (!batch.has(name)) throw this.noColumn(name);
    const label = `column '${name}'`;
    let first: Column;
    try {
      first = batch.column(`${formula.where}: ${label}`, name);
    } catch (error) {
      return refusing(error);
    }
    const { type, nullable } = first;
    const widens = streamed && first.encoding.index;
    const encoding = widens ? encodingOf({ ...first.encoding, index: 'i32' }) : first.encoding;
    const field = formula.open(label, { type, encoding, nullable }, streamed || hasValidity(first));
    if (!streamed) field.sorted = sortedDictionary(first);
    this.opened.set(field, { name, first });
    return field.term;
  }

  private noColumn(name: string): TypeError {
    return typeError(
      `${this.formula.where}: there is no column ${shown(name)} (the table has ${listed(this.ownKeys())})`,
    );
  }
}
