// The checks that a user writes. Each gives its value unchanged, or fails the row.

import { expected, rangeError } from '../../core/arguments';
import { FACTS } from '../../core/element-types';
import { KIND } from '../../core/failures';
import { isElement, isTime } from '../../core/value-types';
import { parseLiteral } from '../../text/decimal-text';
import { toNanoseconds } from '../../text/time-text';
import type { Literal } from '../kinds';
import {
  constant,
  Node,
  term,
  test,
  UNKNOWN,
  type Invocation,
  type Term,
  withMaskOf,
} from '../terms';
import { compare } from './comparisons';
import { alone, powerOfTen, valueOf } from './literals';
import { condition, isNull, not } from './logic';
import { domainWords } from './wording';

/** `x`, which fails where it has a value and the condition `b` is not true. */
function ensured(x: Term, b: Node, blame: Node['blame']): Term {
  const node = new Node('ensure', x.node.type, { a: x.node, b, blame });
  return withMaskOf([x], term(x.type, node, x.nullable, x.bound));
}

/** A false condition always fails. A null one fails unless the value is null too. */
export function ensure(call: Invocation, operand: Term, given: Term, message: unknown): Term {
  if (typeof message !== 'string') throw expected(`${call.name}: the message`, 'a string', message);
  if (operand === UNKNOWN || given === UNKNOWN) return UNKNOWN;
  const x = alone(call, operand);
  const words = domainWords(message);
  let holds = condition(call, given).node;
  if (x.node.canBeNull) {
    // The instruction lets a null value pass, but not a condition that has failed. So the condition
    // is made to fail where it is false (0) and the value is null (1).
    const allowed = test('ge', holds, isNull(call, x).node);
    holds = new Node('ensure', 'u8', { a: holds, b: allowed, blame: call.blame([], words) });
  }
  return ensured(x, holds, call.blame([x], words));
}

/** `operand`, which fails where it is null. */
export function required(
  call: Invocation,
  operand: Term,
  message: unknown = 'A required value is null',
): Term {
  if (typeof message !== 'string') throw expected(`${call.name}: the message`, 'a string', message);
  if (operand === UNKNOWN) return UNKNOWN;
  const x = alone(call, operand);
  if (!x.node.canBeNull) return { ...x, nullable: false };
  // The instruction `ensure` lets a null pass, so it checks a stand-in, which `coalesce` takes
  // just where the check fails. That also shows later steps that the result is never null.
  const { type } = x.node;
  const standIn = new Node('ensure', type, {
    a: constant(type, FACTS[type].float ? 0 : 0n),
    b: not(call, isNull(call, x)).node,
    blame: call.blame([], domainWords(message)),
  });
  const node = new Node('coalesce', type, { a: x.node, b: standIn });
  return withMaskOf([x], term(x.type, node, false, x.bound));
}

function inOrder({ name }: Invocation, { type }: Term, min: Literal, max: Literal): boolean {
  if (isTime(type)) return toNanoseconds(name, type, min) <= toNanoseconds(name, type, max);
  if (typeof min !== 'string' && typeof max !== 'string') return min <= max;
  const [a, b] = [min, max].map((limit) => parseLiteral(name, String(limit)));
  return a.unscaled * powerOfTen(b.scale) <= b.unscaled * powerOfTen(a.scale);
}

/** Fails a value outside the limits. A limit that is absent, or null in a row, lets any value pass. */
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
