// The public functions of formulas.

import { expectedArray, isArrow, refuseExtra } from '../../core/arguments';
import type { IntegerType } from '../../core/element-types';
import { builder } from '../../program/expression';
import * as functions from '../../program/functions';
import type { Expression } from '../../program/expression-types';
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
} from '../../program/kinds';
import type { ColumnKind, ColumnNulls, Columns, RowOf, Table, TableColumn } from './table-types';
import { PLAIN } from '../plain-adapter';
import { toPlainColumn } from '../plain-columns';
import { tableOver } from './table';

export type Index = Of<IntegerType | NumberLiteral> | number | bigint;

/**
 * Starts a formula over an object of equally long columns, or over a stream of such objects.
 *
 *     await from({ price, quantity }).aggregate((r) => ({ due: r.price.mul(r.quantity).sum() }));
 */
export function from<C extends Columns>(batches: Iterable<C> | AsyncIterable<C>): Table<RowOf<C>>;
export function from<C extends Columns>(columns: C): Table<RowOf<C>>;
export function from(data: unknown): unknown {
  refuseExtra('from', arguments, 1);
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
} = builder('lit', 2, functions.lit);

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
) => Expression<Common<KindOf<A | B>>, NullsOf<A | B>> = builder('when', 3, functions.when);

/** The number of rows, as a total. */
export const count: () => Expression<'i64', never> = builder('count', 0, functions.count);

/** A row's position in the input, counted from 0 and across batches. Filters do not change it. */
export const rowIndex: () => Expression<'i64', never> = builder('rowIndex', 0, functions.rowIndex);

/**
 * The element of `array` at each row's `index`. An index outside it is an InvalidArgumentError.
 *
 *     r.net.mul(lookup(taxRates, r.category));
 */
export const lookup: <A extends TableColumn, I extends Index>(
  array: A,
  index: NoFraction<I>,
) => Expression<ColumnKind<A>, ColumnNulls<A> | NullsOf<I>> = builder(
  'lookup',
  2,
  functions.lookupIn(toPlainColumn),
);
