// The free functions of formulas.

import { expected, typeError } from '../core/arguments';
import { builder, toTerm } from './expression';
import type { Expression } from './expression-types';
import type {
  Anything,
  Common,
  Condition,
  KindNamed,
  KindOf,
  Like,
  Literal,
  Nulls,
  NullsOf,
  TypeName,
} from './kinds';
import { toValueType } from './rules/casts';
import { isLiteral, literal, settle } from './rules/literals';
import * as logic from './rules/logic';
import * as totals from './rules/totals';
import { Node, term } from './terms';

/**
 * A constant. With no type, it takes that of whatever it is combined with.
 *
 *     lit(1).sub(r.discount);
 */
export const lit: {
  <V extends Literal>(value: V): Expression<KindOf<V>>;
  <Name extends TypeName>(value: Literal, type: Name): Expression<KindNamed<Name>>;
  <Name extends TypeName>(value: Literal | null, type: Name): Expression<KindNamed<Name>, Nulls>;
} = builder('lit', 2, (call, [value, type]) => {
  if (value !== null && !isLiteral(value)) {
    throw expected('lit: the value', 'a number, a bigint, a string, a boolean or a Date', value);
  }
  if (type !== undefined) return settle(call, literal(value), toValueType('lit: the type', type));
  if (value === null) throw typeError("lit: null needs a type, as in lit(null, 'i32')");
  return literal(value);
});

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
  otherwise: B,
) => Expression<Common<KindOf<A | B>>, NullsOf<A | B>> = builder(
  'when',
  3,
  (call, [condition, ...given]) => {
    const [then, otherwise] = [given[0], given[1]].map((x) =>
      x === null ? literal(null) : toTerm(call, x),
    );
    return logic.when(call, toTerm(call, condition), then, otherwise);
  },
);

/** The number of rows, as a total. */
export const count: () => Expression<'i64'> = builder('count', 0, (call) => totals.count(call));

/** A row's position in the input, counted from 0 and across batches. Filters do not change it. */
export const rowIndex: () => Expression<'i64'> = builder('rowIndex', 0, () =>
  term('i64', new Node('row_index', 'i64'), false),
);
