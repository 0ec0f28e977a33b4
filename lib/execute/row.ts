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
import { UNKNOWN, type Node, type Term } from '../program/terms';
import { keptApart, type Field } from '../program/typing/columns';
import type { Batch } from './feeds/batch';
import type { Formula } from './formula';
import { commonLength } from './reader';

/**
 * A column that cannot be read is refused only when its term is first used, so that a callback can name
 * it to leave it out, as in `({ tags, ...rest }) => rest`.
 */
export function refusing(error: unknown): Term {
  const refuse = (): never => {
    throw error;
  };
  return new Proxy({} as Term, { get: refuse, ownKeys: refuse });
}

/** The columns of a row, at some step of a table. */
export interface Columns {
  /** Some came of a stream with no batches, so any other name is a column of unknown type. */
  readonly isUntyped: boolean;
  names(): string[];
  get(name: string): Term | undefined;
}

export function termNamed(
  where: string,
  columns: Columns,
  name: string,
  table = 'the table',
): Term {
  const term = columns.get(name) ?? (columns.isUntyped ? UNKNOWN : undefined);
  if (term) return term;
  throw typeError(
    `${where}: there is no column ${shown(name)} (${table} has ${listed(columns.names())})`,
  );
}

class RowHandler implements ProxyHandler<Row> {
  private readonly expressions = new Map<string, Expression>();

  constructor(
    private readonly where: string,
    private readonly columns: Columns,
  ) {}

  get(_: Row, name: string | symbol): Expression | undefined {
    const { where, columns, expressions } = this;
    if (typeof name === 'symbol') return undefined;
    if (!expressions.has(name))
      expressions.set(name, new Expression(termNamed(where, columns, name)));
    return expressions.get(name);
  }

  has(_: Row, name: string | symbol): boolean {
    return this.ownKeys().includes(name as string);
  }

  ownKeys(): string[] {
    return this.columns.names();
  }

  getOwnPropertyDescriptor(row: Row, name: string | symbol): PropertyDescriptor | undefined {
    return this.has(row, name)
      ? { get: () => this.get(row, name), enumerable: true, configurable: true }
      : undefined;
  }

  set(): never {
    throw typeError(`${this.where}: a row cannot be changed; return new columns from the callback`);
  }
}

export const rowOver = (where: string, columns: Columns): Row =>
  new Proxy({}, new RowHandler(where, columns));

interface Opened {
  name: string;
  /** Its rows in the first batch, until they have been read. */
  first: Column | undefined;
}

/** The columns of a table's input. Each is opened when it is first named. */
export class RowSource implements Columns {
  private readonly terms = new Map<string, Term>();
  private readonly opened = new Map<Field, Opened>();

  /** Unless the `batch` is a whole `table`, later ones follow. In a `stream` they may have nulls, or a larger dictionary. */
  constructor(
    private readonly formula: Formula,
    private readonly batch: Batch | undefined,
    private readonly kind: 'table' | 'stream' | 'source',
  ) {}

  get isUntyped(): boolean {
    return !this.batch;
  }

  names(): string[] {
    return [...new Set(this.batch?.names())];
  }

  get(name: string): Term | undefined {
    const { terms, batch } = this;
    if (!terms.has(name) && batch?.has(name)) terms.set(name, this.open(batch, name));
    return terms.get(name);
  }

  /** Whether the node reads one of its columns. A string counts as read once it is known to be UTF-8. */
  isReadBy(node: Node): boolean {
    if (node.column) return this.opened.has(node.column.owner as Field);
    if (node.op !== 'ensure' || node.type !== 'u32') return false;
    return [...this.opened.keys()].some(({ term }) =>
      [term.node, term.stored, keptApart(term.node)].includes(node),
    );
  }

  /** The names of the columns that the finished formula reads, by `formula.fields`. */
  namesRead(): string[] {
    return this.formula.fields.flatMap((field) => this.opened.get(field)?.name ?? []);
  }

  /** All of a field's rows, if they are at hand. */
  wholeOf(field: Field): Column | undefined {
    return this.kind === 'table' ? this.opened.get(field)?.first : undefined;
  }

  /** The first batch's columns that the finished formula reads. */
  firstColumns(): Column[] {
    return this.formula.fields.flatMap((field) => this.opened.get(field)?.first ?? []);
  }

  /** A batch's columns, by `formula.fields`, and its rows. The first batch must come first. */
  read(batch: Batch | undefined, place: string): [columns: Column[], rows: number] {
    const { where, fields } = this.formula;
    const columns = fields.map((field) => this.columnOf(field, batch, place));
    if (fields.length === 0) return [columns, batch?.rows(where) ?? 0];
    return [columns, commonLength(where, columns, (i) => fields[i].label + (i > 0 ? place : ''))];
  }

  private columnOf(field: Field, batch: Batch | undefined, place: string): Column {
    const opened = this.opened.get(field) as Opened;
    const { name, first } = opened;
    opened.first = undefined;
    if (first) return first;
    const what = `${this.formula.where}: ${field.label}${place}`;
    if (!batch?.has(name)) throw typeError(`${what} is missing`);
    const column = batch.column(what, name);
    if (sameType(column.type, field.type) || typeInFormulas(column) === field.type) return column;
    throw typeError(
      `${what} holds ${String(column.type)}, and in the first batch ${String(field.type)}`,
    );
  }

  private open(batch: Batch, name: string): Term {
    const [{ formula }, streamed] = [this, this.kind === 'stream'];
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
}
