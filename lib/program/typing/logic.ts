// Conditions, choices, nulls, and the rules that a user lays down.

import { expected, rangeError, typeError } from '../../core/arguments';
import { parseLiteral } from '../../text/decimal-text';
import { FACTS } from '../../core/element-types';
import { KIND } from '../../core/failures';
import type { Literal } from '../kinds';
import { constant, Node, nullOf, term, test, UNKNOWN, type Invocation, type Term } from '../terms';
import { isDecimal, isElement, isExact, isTime, sameType } from '../../core/value-types';
import { cast } from './casts';
import { compare } from './comparisons';
import { asOneDecimal, exact } from './decimals';
import { alone, literal, powerOfTen, settle, together, valueOf } from './literals';
import { asOneTime } from './time';
import { toNanoseconds } from '../../text/time-text';
import { domainWords, nameOf, typesDiffer } from './wording';

/** A u8 is taken too, because that is how a column of conditions comes back. */
export function condition(call: Invocation, x: Term): Term {
  if (x.type === 'bool') return x;
  if (x.type === 'unknown') return nullOf('bool');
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

/** Two values that stand in for each other, as one type. */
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
  const branches = [then, otherwise].map((x) => (x.type === 'unknown' ? literal(null) : x));
  const open = branches.every(({ type }) => type === 'literal');
  if (branches.every(({ node }) => node.op === 'null') && open) {
    if (then.type === 'unknown' || otherwise.type === 'unknown') return UNKNOWN;
  }
  const [x, y] = open ? branches : alternatives(call, branches[0], branches[1]);
  const node = new Node('choose', x.node.type, { a, b: x.node, c: y.node, open });
  return term(x.type, node, x.nullable || y.nullable, Math.max(x.bound, y.bound));
}

export function coalesce(call: Invocation, left: Term, right: Term): Term {
  if (left.type === 'unknown') return right;
  if (right.type === 'unknown') return left;
  const [x, y] = alternatives(call, left, right);
  const node = new Node('coalesce', x.node.type, { a: x.node, b: y.node });
  return term(x.type, node, x.nullable && y.nullable, Math.max(x.bound, y.bound));
}

export const isNull = (call: Invocation, x: Term): Term =>
  term('bool', new Node('is_null', 'u8', { a: alone(call, x).stored }), false);

export function orNull(call: Invocation, operand: Term): Term {
  const { type, node, bound } = alone(call, operand);
  return term(type, new Node('or_null', node.type, { a: node }), true, bound);
}

function ensured(x: Term, b: Node, blame: Node['blame']): Term {
  return term(
    x.type,
    new Node('ensure', x.node.type, { a: x.node, b, blame }),
    x.nullable,
    x.bound,
  );
}

export function ensure(call: Invocation, operand: Term, rule: Term, message: unknown): Term {
  if (typeof message !== 'string') throw expected(`${call.name}: the message`, 'a string', message);
  const x = alone(call, operand);
  return ensured(x, condition(call, rule).node, call.blame([x], domainWords(message)));
}

function inOrder({ name }: Invocation, { type }: Term, min: Literal, max: Literal): boolean {
  if (isTime(type)) return toNanoseconds(name, type, min) <= toNanoseconds(name, type, max);
  if (typeof min !== 'string' && typeof max !== 'string') return min <= max;
  const [a, b] = [min, max].map((limit) => parseLiteral(name, String(limit)));
  return a.unscaled * powerOfTen(b.scale) <= b.unscaled * powerOfTen(a.scale);
}

/** A limit that is null, as a literal or in a row, is no limit. */
export function checkBounds(call: Invocation, operand: Term, min?: Term, max?: Term): Term {
  const x = alone(call, operand, true);
  const [low, high] = [min && valueOf(min), max && valueOf(max)];
  const within = (rule: 'ge' | 'le', limit?: Term): Node[] => {
    if (!limit || limit.type === 'unknown') return [];
    const { node } = compare(call, rule, x, limit);
    if (valueOf(limit) !== undefined) return [node];
    return [new Node('coalesce', 'u8', { a: node, b: constant('u8', 1n) })];
  };
  const tests = [...within('ge', min), ...within('le', max)];
  const limits = `${String(low)} to ${String(high)}`;
  if (
    [low, high].some(Number.isNaN) ||
    (low !== undefined && high !== undefined && !inOrder(call, x, low, high))
  ) {
    throw rangeError(`${call.name}: the bounds must be in order and not NaN (got ${limits})`);
  }
  if (tests.length === 0) return x;

  const facts = isElement(x.type) ? FACTS[x.type] : undefined;
  const name = facts
    ? `bounded_${facts.float ? 'float' : facts.signed ? 'int' : 'uint'}`
    : String(x.type);
  const blame = call.blame([x], (_, [value]) => ({
    kind: KIND.domain,
    expression: `${name} ${Number.isNaN(value) ? 'NaN value' : 'value out of range'}`,
  }));
  return ensured(
    x,
    tests.reduce((a, b) => test('bit_and', a, b)),
    blame,
  );
}
