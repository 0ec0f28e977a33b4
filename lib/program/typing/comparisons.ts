// Comparisons. Among integers, decimals and times they are exact, whatever the types, and never fail.

import { expected, typeError } from '../../core/arguments';
import { FACTS, type ElementType } from '../../core/element-types';
import { isScalar, toInteger } from '../../core/scalars';
import type { Literal } from '../kinds';
import {
  constant,
  converted,
  Node,
  term,
  test,
  ValueList,
  type Invocation,
  type Term,
} from '../terms';
import {
  isDecimal,
  isExact,
  isTime,
  NANOSECONDS,
  scaleOf,
  type TimeType,
  type ValueType,
} from '../../core/value-types';
import {
  alone,
  elementFor,
  isLiteral,
  powerOfTen,
  toDecimalLiteral,
  together,
  valueOf,
  withMasksAsConditions,
} from './literals';
import { valuesIn } from './lists';
import { countOf, finer, isDuration, refuse, sharedZone, timeLiteral } from './time';
import { toNanoseconds } from '../../text/time-text';
import { typesDiffer } from './wording';

export const COMPARISONS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'] as const;
export type Comparison = (typeof COMPARISONS)[number];

const MIRRORED = { eq: 'eq', ne: 'ne', lt: 'gt', le: 'ge', gt: 'lt', ge: 'le' } as const;

/** Gives a literal as a count of the units of `type`, rounded down, and whether that is exact. */
function inUnits(what: string, type: ValueType, value: Literal): [bigint, boolean] {
  let [above, below] = [0n, 1n];
  if (isTime(type)) {
    [above, below] = [toNanoseconds(what, type, value), NANOSECONDS[type.unit]];
  } else if (isDecimal(type) || !isScalar(value)) {
    const { unscaled, scale } = toDecimalLiteral(what, value);
    [above, below] = [unscaled * powerOfTen(scaleOf(type)), powerOfTen(scale)];
  } else if (typeof value === 'bigint' || Number.isSafeInteger(value)) {
    above = BigInt(value);
  } else {
    toInteger(what, type as ElementType, value);
  }
  const rest = above % below;
  return [above / below - (rest < 0n ? 1n : 0n), rest === 0n];
}

/** Compares `x` with a literal at the width in which `x` is stored, so that no row is converted. */
function withLiteral({ name }: Invocation, rule: Comparison, x: Term, value: Literal): Node {
  const { stored } = x;
  const { min, max } = FACTS[stored.type];
  const against = (how: string, limit: bigint): Node =>
    test(how, stored, constant(stored.type, limit));
  const always = (truth: boolean): Node => against(truth ? 'ge' : 'lt', min);
  const [floor, isWhole] = inUnits(`${name}: the literal`, x.type, value);
  const fits = floor >= min && floor <= max;
  if (fits && isWhole) return against(rule, floor);
  if (rule === 'eq' || rule === 'ne') return always(rule === 'ne');
  const below = rule === 'lt' || rule === 'le';
  return fits ? against(below ? 'le' : 'gt', floor) : always(below === floor > max);
}

function ofExacts(rule: Comparison, x: Term, y: Term): Node {
  const shift = scaleOf(y.type) - scaleOf(x.type);
  if (shift === 0 && x.stored.type === y.stored.type) return test(rule, x.stored, y.stored);
  // A u128 may be beyond every i128, and is then the greater whatever it is compared with.
  const huge = [x, y].find(({ type }) => type === 'u128');
  const limit = constant('u128', FACTS.i128.max);
  const [a, b] = [x, y].map(({ type, node }) =>
    converted(
      type === 'u128' ? new Node('apply', 'u128', { rule: 'least', a: node, b: limit }) : node,
      'i128',
    ),
  );
  const clamped = shift === 0 ? test(rule, a, b) : new Node('decimal', 'u8', { rule, a, b, shift });
  if (!huge) return clamped;
  return ['ne', 'gt', 'ge'].includes(huge === x ? rule : MIRRORED[rule])
    ? test('bit_or', clamped, test('gt', huge.node, limit))
    : test('bit_and', clamped, test('le', huge.node, limit));
}

/** Two instants, or two durations, as counts of one unit. */
export function countsOf(call: Invocation, x: Term, y: Term): [Node, Node] {
  const [a, b] = [x.type as TimeType, y.type as TimeType];
  const zone = sharedZone(call, a, b);
  const placesDate = zone !== undefined && a.kind !== b.kind;
  if (a.unit === b.unit && !placesDate) return [x.node, y.node];
  const unit = finer(a.unit, b.unit);
  return [countOf(call, x, unit, zone), countOf(call, y, unit, zone)];
}

function ofTimes(call: Invocation, rule: Comparison, left: Term, right: Term): Node {
  const model = (isTime(left.type) ? left.type : right.type) as TimeType;
  const [x, y] = [timeLiteral(call, left, model), timeLiteral(call, right, model)];
  if (!isTime(x.type) || !isTime(y.type) || isDuration(x.type) !== isDuration(y.type)) {
    throw refuse(call, [left, right]);
  }
  return test(rule, ...countsOf(call, x, y));
}

const counts = (type: ValueType): boolean => isExact(type) || isTime(type);

function comparing(call: Invocation, rule: Comparison, ...operands: [Term, Term]): Node {
  const [left, right] = withMasksAsConditions(operands);
  const [first, second] = [valueOf(left), valueOf(right)];
  if (second !== undefined && counts(left.type)) return withLiteral(call, rule, left, second);
  if (first !== undefined && counts(right.type))
    return withLiteral(call, MIRRORED[rule], right, first);
  if (isTime(left.type) || isTime(right.type)) return ofTimes(call, rule, left, right);

  const orders = rule !== 'eq' && rule !== 'ne';
  const own = isExact(left.type) || isExact(right.type);
  const given = [left, right].map((x) => (own && x.type === 'literal' ? alone(call, x, true) : x));
  const [x, y] = together(call, given, orders);
  if (isExact(x.type) && isExact(y.type)) return ofExacts(rule, x, y);
  if (isTime(x.type)) return ofTimes(call, rule, x, y);
  if (x.type !== y.type) throw typesDiffer(call, x, y);
  if (x.type === 'string' && orders)
    throw typeError(`${call.name}: strings have only eq, ne and isIn`);
  const hasLiteral = left.type === 'literal' || right.type === 'literal';
  return hasLiteral ? test(rule, x.stored, y.stored) : test(rule, x.node, y.node);
}

export const compare = (call: Invocation, rule: Comparison, x: Term, y: Term): Term =>
  term('bool', comparing(call, rule, x, y), x.nullable || y.nullable);

export function between(call: Invocation, x: Term, low: Term, high: Term): Term {
  const [a, b] = [comparing(call, 'ge', x, low), comparing(call, 'le', x, high)];
  return term(
    'bool',
    new Node('both', 'u8', { a, b }),
    x.nullable || low.nullable || high.nullable,
  );
}

export function isIn(call: Invocation, operand: Term, list: unknown): Term {
  if (typeof list !== 'object' || list === null || !(Symbol.iterator in list)) {
    throw expected(`${call.name}: the values`, 'an array or another iterable', list);
  }
  const x = alone(call, operand);
  const { stored, type } = x;
  const [what, { min, max }] = [`${call.name}: each value`, FACTS[stored.type]];
  const values: ValueList['values'] = [];
  for (const value of valuesIn(call, list as Iterable<unknown>)) {
    if (!isLiteral(value)) throw expected(what, 'a literal other than null', value);
    if (counts(type)) {
      const [floor, isWhole] = inUnits(what, type, value);
      if (isWhole && floor >= min && floor <= max) values.push(floor);
    } else if (!Number.isNaN(value)) {
      values.push(elementFor(what, type, value));
    }
  }
  const column = { owner: new ValueList(stored.type, values), part: 'table' } as const;
  return term('bool', new Node('is_in', 'u8', { a: stored, column }), x.nullable);
}
