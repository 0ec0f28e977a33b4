// Calls the callbacks of a formula, and refuses any whose result would not mean what its text says.

import { expected, isRecord } from '../core/arguments';
import { termOf, type Expression } from './expression';
import { refuseOperators } from './misuse/operators';
import { refuseUnused, watching, type Built } from './misuse/unused';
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
      ? `an expression; use a.eq(b), a.ne(b) and a.not() for ===, !== and !, or lit(${value}) for a constant`
      : 'an expression; a constant is lit(value)';
  throw expected(what, wanted, value);
}

function run(where: string, callback: Callback, row: Row): [given: unknown, built: Built[]] {
  const [given, built] = watching(() => callback(row));
  refuseOperators(where, callback, built);
  return [given, built];
}

/** The condition that the callback of `filter` gives. */
export function conditionFrom(callback: Callback, row: Row): Term {
  const [given, built] = run('filter', callback, row);
  const result = toExpression("filter: the callback's result", given);
  refuseUnused('filter', built, [result]);
  return condition(new Invocation('filter'), result);
}

/** The named expressions that the callback of `select`, `groupBy` or `aggregate` gives. */
export function namedFrom(where: string, callback: Callback, row: Row): Named[] {
  const [given, built] = run(where, callback, row);
  if (given !== row && (!isRecord(given) || termOf(given))) {
    throw expected(
      `${where}: the callback's result`,
      'an object of expressions, as in (r) => ({ name: r.a })',
      given,
    );
  }
  const results = Object.entries(given).map(([name, value]): Named => [
    name,
    toExpression(`${where}: '${name}'`, value),
  ]);
  refuseUnused(
    where,
    built,
    results.map(([, term]) => term),
  );
  const call = new Invocation(where);
  return results.map(([name, term]) => [name, alone(call, term)]);
}
