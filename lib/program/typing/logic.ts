// Conditions, choices and nulls.

import { typeError } from '../../core/arguments';
import { isDecimal, isExact, isFloat, isTime, sameType } from '../../core/value-types';
import {
  constant,
  isAbsent,
  Node,
  nullOf,
  term,
  test,
  UNKNOWN,
  type Invocation,
  type Term,
  withMaskOf,
} from '../terms';
import { operate } from './arithmetic';
import { cast } from './casts';
import { asOneDecimal, exact } from './decimals';
import { alone, settle, together } from './literals';
import { asOneTime } from './time';
import {
  besideOther,
  insteadOfUnknown,
  isUnknown,
  mayFail,
  UNKNOWN_TOTAL,
  unknownFrom,
} from './unknown';
import { nameOf, typesDiffer } from './wording';

/** A term as a condition. A u8 is accepted, because a column of conditions is stored as bytes. */
export function condition(call: Invocation, x: Term): Term {
  if (x.type === 'bool') return x;
  if (x.type === 'unknown') return insteadOfUnknown(call, x, nullOf('bool'));
  if (x.type === 'u8') return cast(call, x, 'bool');
  if (x.type === 'literal') return settle(call, x, 'bool');
  throw typeError(`${call.name}: it takes a condition, such as a.gt(0) (got ${nameOf(x.type)})`);
}

export function connect(call: Invocation, op: 'both' | 'either', left: Term, right: Term): Term {
  const [x, y] = [condition(call, left), condition(call, right)];
  return term('bool', new Node(op, 'u8', { a: x.node, b: y.node }), x.nullable || y.nullable);
}

export function not(call: Invocation, operand: Term): Term {
  const x = condition(call, operand);
  return term('bool', test('eq', x.node, constant('u8', 0n)), x.nullable);
}

/** Brings two values to one type, so that either can be the result. */
function alternatives(call: Invocation, left: Term, right: Term): Term[] {
  if (isTime(left.type) || isTime(right.type)) return asOneTime(call, left, right);
  const [x, y] = together(call, [left, right], false);
  if (sameType(x.type, y.type)) return [x, y];
  if (isExact(x.type) && isExact(y.type) && (isDecimal(x.type) || isDecimal(y.type))) {
    return asOneDecimal(call, exact(call, x), exact(call, y));
  }
  throw typesDiffer(call, x, y);
}

export function when(call: Invocation, given: Term, then: Term, otherwise: Term): Term {
  const a = condition(call, given).node;
  const branches = [besideOther(call, then, otherwise), besideOther(call, otherwise, then)];
  const open = branches.every(({ type }) => type === 'literal');
  if (
    open &&
    branches.every(({ node }) => node.op === 'null') &&
    [then, otherwise].some(isUnknown)
  ) {
    return unknownFrom([given, then, otherwise]);
  }
  const [x, y] = open ? branches : alternatives(call, branches[0], branches[1]);
  const node = new Node('choose', x.node.type, { a, b: x.node, c: y.node, open });
  return withMaskOf(
    [x, y],
    term(x.type, node, x.nullable || y.nullable, Math.max(x.bound, y.bound)),
  );
}

export function coalesce(call: Invocation, left: Term, right: Term): Term {
  if (isUnknown(left)) return insteadOfUnknown(call, left, right);
  if (isUnknown(right) && !mayFail(right)) return left;
  const [x, y] = alternatives(call, left, besideOther(call, right, left));
  const node = new Node('coalesce', x.node.type, { a: x.node, b: y.node });
  return withMaskOf(
    [x, y],
    term(x.type, node, x.nullable && y.nullable, Math.max(x.bound, y.bound)),
  );
}

/** Where one side is null, these give the other. */
export function leastOrGreatest(
  call: Invocation,
  name: 'least' | 'greatest',
  x: Term,
  y: Term,
): Term {
  if (x === UNKNOWN || y === UNKNOWN) return UNKNOWN;
  if (isUnknown(x)) return insteadOfUnknown(call, x, y);
  if (isUnknown(y)) return insteadOfUnknown(call, y, x);
  const ofBoth = operate(call, name, 'throwing', [x, y]);
  if (!ofBoth.node.canBeNull) return ofBoth;
  const neverNull = [x, y].find(({ node }) => !node.canBeNull);
  const sides = neverNull ? [neverNull] : [x, y];
  const result = sides.reduce((found, side) => coalesce(call, found, side), ofBoth);
  // A NaN must fail beside a null too, and does so when it is compared with itself.
  return isFloat(result.type) ? operate(call, name, 'throwing', [result, result]) : result;
}

export const isNull = (call: Invocation, x: Term): Term =>
  term('bool', isAbsent(alone(call, x).stored), false);

export function orNull(call: Invocation, operand: Term): Term {
  if (isUnknown(operand)) return operand === UNKNOWN ? UNKNOWN : UNKNOWN_TOTAL;
  const { type, node, bound } = alone(call, operand);
  return withMaskOf(
    [operand],
    term(type, new Node('or_null', node.type, { a: node }), true, bound),
  );
}
