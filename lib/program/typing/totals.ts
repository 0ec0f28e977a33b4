// The types of the operations that read several rows: totals, `cumsum` and `previous`.

import { toOptions, typeError } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import {
  constant,
  converted,
  listOf,
  Node,
  nullOf,
  POSITION,
  term,
  type Invocation,
  type Term,
  withMaskOf,
} from '../terms';
import { isDecimal, isExact, isFloat, isTime, scaleOf } from '../../core/value-types';
import { keptApart } from './columns';
import { decimalOf, exact, toScaling } from './decimals';
import { alone } from './literals';
import { isDuration } from './time';
import { arithmeticWords, rangeWords, unsupported } from './wording';

const digits = MAX_PRECISION;
/** No table has 10^16 rows, since rows are counted in a double. */
const ROW_DIGITS = 16;
const SUMMED = 'integers, floats, decimals and durations';

export function sum(call: Invocation, operand: Term): Term {
  const x = alone(call, operand, true);
  const { type, stored: a, nullable } = x;
  if (isFloat(type))
    return term(type, new Node('sum', type, { a, blame: call.blame([x]) }), nullable);
  if (!isExact(type) && !isDuration(type)) throw unsupported(call, type, SUMMED);
  const result = isDecimal(type) ? decimalOf(digits, type.scale) : 'i128';
  const bound = x.bound + ROW_DIGITS;
  const node = new Node('sum', 'i128', {
    a,
    digits: isDecimal(type) ? digits : undefined,
    blame: bound > digits ? call.blameTotal(x, result) : undefined,
  });
  const total = term(result, node, nullable, isDecimal(type) ? Math.min(bound, digits) : bound);
  if (!isTime(type)) return total;
  return term(type, converted(node, 'i64', call.blame([total], rangeWords(type, 'sum'))), nullable);
}

export function mean(call: Invocation, operand: Term, given: unknown): Term {
  const { scale, rounding } = toOptions(call.name, given, ['scale', 'rounding']);
  const x = alone(call, operand, true);
  const { type, stored: a, nullable } = x;
  if (!isExact(type) && !isFloat(type))
    throw unsupported(call, type, 'integers, floats and decimals');
  if (!isDecimal(type) && scale === undefined && rounding === undefined) {
    const blame = isFloat(type) ? call.blame([x]) : undefined;
    return term('f64', new Node('mean', 'f64', { a, blame }), nullable);
  }
  const { whole } = exact(call, x);
  const to = toScaling(call.name, scale, rounding);
  const shift = to.scale - scaleOf(type);
  const bound = Math.max(x.bound + shift, 0) + 1;
  const result = decimalOf(whole + Number(shift < 0), to.scale);
  const blame = bound > digits ? call.blameTotal(x, result) : undefined;
  const node = new Node('mean', 'i128', { a, shift, digits, rounding: to.rounding, blame });
  return term(result, node, nullable, Math.min(bound, digits));
}

export function extreme(call: Invocation, op: 'min' | 'max', operand: Term): Term {
  const x = alone(call, operand, true);
  const { type, stored: a } = x;
  if (type === 'string') throw unsupported(call, type, 'numbers, conditions and times');
  const stored = new Node(op, a.type, { a, blame: isFloat(type) ? call.blame([x]) : undefined });
  return withMaskOf([x], term(type, converted(stored, x.node.type), x.nullable, x.bound, stored));
}

/** Counts the values of `x` that are not null, or the rows if there is no `x`. */
export const count = (call: Invocation, x?: Term): Term =>
  term('i64', new Node('count', 'i64', { a: x && alone(call, x).stored }), false);

/** The narrowest node that tells all of a term's values apart. */
export const keyNode = ({ type, node, stored }: Term): Node => (type === 'string' ? node : stored);

export const countDistinct = (call: Invocation, x: Term): Term =>
  term(
    'i64',
    new Node('count', 'i64', { a: keptApart(keyNode(alone(call, x))), distinct: true }),
    false,
  );

export function firstOrLast(call: Invocation, op: 'first' | 'last', operand: Term): Term {
  const x = alone(call, operand);
  const a = keyNode(x);
  const stored = new Node(op, a.type, { a, b: POSITION });
  return { ...x, node: converted(stored, x.node.type), stored };
}

/** A value that fails in just the rows in which a total does, and in the same way. */
export function failingAs({ op, a, blame }: Node): Node | undefined {
  if (!a || !isFloat(a.type) || !blame) return a;
  if (op === 'min' || op === 'max')
    return new Node('apply', a.type, { rule: 'least', a, b: a, blame });
  return new Node('apply', a.type, { rule: 'add', a, b: constant(a.type, 0), blame });
}

/** Checks that a term can be a key, as any type but a float can. */
export function toKey(call: Invocation, operand: Term): Term {
  const x = alone(call, operand);
  if (!isFloat(x.type)) return x;
  const key = x.label ? `${x.label}, an ${x.type},` : x.type;
  throw typeError(`${call.name}: ${key} cannot be a key; cast it to an integer or a decimal`);
}

export const keyNodes = (call: Invocation, keys: Term[]): Node[] =>
  keys.map((key) => keyNode(toKey(call, key)));

const keyList = (call: Invocation, keys: Term[]): Node | undefined =>
  keys.length > 0 ? listOf(keyNodes(call, keys)) : undefined;

export function cumsum(call: Invocation, operand: Term, by: Term[] = []): Term {
  const x = alone(call, operand, true);
  if (!isExact(x.type) && !isFloat(x.type) && !isDuration(x.type))
    throw unsupported(call, x.type, SUMMED);
  const limit = isDecimal(x.type) ? digits : undefined;
  const type = isDecimal(x.type) ? decimalOf(digits, x.type.scale) : x.type;
  const words = typeof type === 'string' ? undefined : arithmeticWords(type, 'addition');
  // An error shows the sum so far and then the row's value. The null only gives that sum its type.
  const blame = call.blame([nullOf(type), x], words, '+');
  const node = new Node('cumsum', x.node.type, {
    a: x.node,
    b: keyList(call, by),
    digits: limit,
    blame,
  });
  return term(type, node, x.nullable, limit);
}

export function previous(call: Invocation, operand: Term, by: Term[]): Term {
  const { type, node, bound } = alone(call, operand);
  const earlier = new Node('previous', node.type, { a: node, b: keyList(call, by) });
  return withMaskOf([operand], term(type, earlier, true, bound));
}
