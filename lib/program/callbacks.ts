// Calls the callbacks of a formula, and checks what they give back.

import { expected, isRecord } from '../core/arguments';
import { termOf, type Expression } from './expression';
import { Invocation, type Term } from './terms';
import { alone } from './typing/literals';
import { condition } from './typing/logic';

export type Row = Readonly<Record<string, Expression>>;
export type Callback = (row: Row) => unknown;
export type Named = [name: string, term: Term];

/** A plain value is refused, because that is what `r.a === 1` and `!r.a` give. */
function toExpression(what: string, value: unknown): Term {
  const term = termOf(value);
  if (term) return term;
  const wanted =
    typeof value === 'boolean'
      ? 'an expression; use a.eq(b), a.ne(b) and a.not() for ===, !== and !'
      : 'an expression; a constant is lit(value)';
  throw expected(what, wanted, value);
}

/** The condition that the callback of `filter` gives. */
export function conditionFrom(callback: Callback, row: Row): Term {
  const given = toExpression("filter: the callback's result", callback(row));
  return condition(new Invocation('filter'), given);
}

/** The named expressions that the callback of `select`, `groupBy` or `aggregate` gives. */
export function namedFrom(where: string, callback: Callback, row: Row): Named[] {
  const given = callback(row);
  if (given !== row && (!isRecord(given) || termOf(given))) {
    throw expected(
      `${where}: the callback's result`,
      'an object of expressions, as in (r) => ({ name: r.a })',
      given,
    );
  }
  const call = new Invocation(where);
  return Object.entries(given).map(([name, value]) => [
    name,
    alone(call, toExpression(`${where}: '${name}'`, value)),
  ]);
}
