// A stream with no batches has no types, so each of its columns is `UNKNOWN`, as is all that is made
// from one. No row is ever computed there. The totals are, though: they are null, and a check on one
// can still fail, so they are kept apart from `UNKNOWN`.

import { after, nullOf, term, UNKNOWN, type Invocation, type Term } from '../terms';
import { alone, literal } from './literals';

/** A total of a column of unknown type. */
export const UNKNOWN_TOTAL = nullOf('unknown');

export const isUnknown = ({ type }: Term): boolean => type === 'unknown';

/** The null that an operation gives if an operand is of unknown type. The operands may fail first. */
export function unknownFrom(operands: Term[]): Term {
  if (operands.includes(UNKNOWN)) return UNKNOWN;
  const node = operands
    .filter((x) => x.type !== 'literal' && x !== UNKNOWN_TOTAL)
    .reduceRight((value, x) => after(x.node, value), UNKNOWN_TOTAL.node);
  return term('unknown', node, true, 0);
}

/** Whether a null of unknown type has something, such as a check, that may fail before it. */
export const mayFail = (unknown: Term): boolean => unknown.node.op !== 'null';

/** Gives `value` in place of a null of unknown type, once any check on that null has passed. */
export function insteadOfUnknown(call: Invocation, unknown: Term, value: Term): Term {
  if (!mayFail(unknown) || value === UNKNOWN) return value;
  const { type, node, nullable, bound } = alone(call, value);
  return term(type, after(unknown.node, node), nullable, bound);
}

/** Makes a term of unknown type a null that can stand in for `other`. Any other term is unchanged. */
export function besideOther(call: Invocation, x: Term, other: Term): Term {
  if (!isUnknown(x)) return x;
  if (!mayFail(x)) return literal(null);
  const isUntypedNull = other.type === 'literal' && other.node.op === 'null';
  return isUntypedNull ? x : insteadOfUnknown(call, x, nullOf(alone(call, other).type));
}
