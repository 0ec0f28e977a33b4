// The public functions of formulas. The first call of one loads the code behind them.

import { expectedArray, isArrow, refuseExtra } from '../core/arguments';
import type { IntegerType } from '../core/element-types';
import type { Expression } from '../program/expression-types';
import type {
  Anything,
  Beside,
  Common,
  Condition,
  KindNamed,
  KindOf,
  Like,
  Literal,
  NoFraction,
  NullsOf,
  NumberLiteral,
  Of,
  TypeName,
} from '../program/kinds';
import type { ColumnKind, ColumnNulls, Columns, RowOf, Table, TableColumn } from './formula/types';
import { formulas } from './late';

export type Index = Of<IntegerType | NumberLiteral> | number | bigint;

/** It takes up to `most` arguments. */
function define(name: 'lit' | 'when' | 'count' | 'rowIndex' | 'lookup', most: number): never {
  let built: ((...args: unknown[]) => unknown) | undefined;
  const call = (...args: unknown[]): unknown =>
    (built ??= formulas().builder(name, most, formulas()[name], call))(...args);
  return Object.defineProperty(call, 'name', { value: name }) as never;
}

/**
 * Starts a formula over an object of equally long columns, or over a stream of such objects.
 *
 *     await from({ price, quantity }).aggregate((r) => ({ due: r.price.mul(r.quantity).sum() }));
 */
export function from<C extends Columns>(batches: Iterable<C> | AsyncIterable<C>): Table<RowOf<C>>;
export function from<C extends Columns>(columns: C): Table<RowOf<C>>;
export function from(data: unknown): unknown {
  refuseExtra('from', arguments, 1);
  const { tableOver, PLAIN } = formulas();
  if (isArrow(data)) throw expectedArray('from: the table', PLAIN.tables, data);
  return tableOver(PLAIN, data);
}

/**
 * A constant. With no type, it takes that of whatever it is combined with.
 *
 *     lit(1).sub(r.discount);
 */
export const lit: {
  <V extends Literal>(value: V): Expression<KindOf<V>, never>;
  <Name extends TypeName, V extends Literal | null = Literal>(
    value: Beside<KindNamed<Name>, V>,
    type: Name,
  ): Expression<KindNamed<Name>, NullsOf<V>>;
} = define('lit', 2);

/**
 * `then` where the condition is true, and `otherwise` where it is false or null. The branch that a
 * row does not take cannot fail in it.
 *
 *     when(r.quantity.ne(0), r.amount.div(r.quantity), null);
 */
export const when: <
  A extends Anything | null,
  B extends ([A] extends [null] ? Anything : Like<KindOf<A>> | null),
>(
  condition: Condition,
  then: A,
  otherwise: Beside<[A] extends [null] ? 'f64' : KindOf<A>, B>,
) => Expression<Common<KindOf<A | B>>, NullsOf<A | B>> = define('when', 3);

/** The number of rows, as a total. */
export const count: () => Expression<'i64', never> = define('count', 0);

/** A row's position in the input, counted from 0 and across batches. Filters do not change it. */
export const rowIndex: () => Expression<'i64', never> = define('rowIndex', 0);

/**
 * The element of `array` at each row's `index`. An index outside it is an InvalidArgumentError.
 *
 *     r.net.mul(lookup(taxRates, r.category));
 */
export const lookup: <A extends TableColumn, I extends Index>(
  array: A,
  index: NoFraction<I>,
) => Expression<ColumnKind<A>, ColumnNulls<A> | NullsOf<I>> = define('lookup', 2);
