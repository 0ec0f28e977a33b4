// Gives literals their types. A literal takes the type of the operand beside it, and until then it
// is called open. A `when` whose branches are both open is open too.

import { types } from 'node:util';
import { expected, rangeError, shown, typeError } from '../../core/arguments';
import { parseLiteral, type DecimalLiteral } from '../../text/decimal-text';
import { decimal, MAX_PRECISION, type DecimalType } from '../../core/decimal-type';
import { FACTS } from '../../core/element-types';
import { toElement } from '../../core/scalars';
import type { Literal } from '../kinds';
import { constant, Node, term, test, type Invocation, type Term } from '../terms';
import {
  elementTypeOf,
  isDecimal,
  isElement,
  isInteger,
  isTime,
  NANOSECONDS,
  type TimeType,
  type ValueType,
} from '../../core/value-types';
import { timeType } from '../../core/time-type';
import { toNanoseconds } from '../../text/time-text';

export function isLiteral(value: unknown): value is Literal {
  const kind = typeof value;
  if (kind === 'object') return types.isDate(value);
  return kind === 'number' || kind === 'string' || kind === 'bigint' || kind === 'boolean';
}

export function literal(value: Literal | null): Term {
  const node = new Node(value === null ? 'null' : 'constant', 'u8', { value, open: true });
  return term('literal', node, value === null, 0);
}

/** The value of a term that is a single open literal. For any other term it is undefined. */
export const valueOf = ({ node }: Term): Literal | undefined =>
  node.open && node.op === 'constant' ? (node.value as Literal) : undefined;

/** The open nodes under `root`, ordered so that the branches of a `when` come before it. */
function openNodes(root: Node): Node[] {
  if (root.op !== 'choose') return [root];
  const found = new Set([root]);
  for (const { b, c } of found) if (b && c) found.add(b).add(c);
  return [...found].sort((x, y) => x.depth - y.depth);
}

export function valuesOf({ node }: Term): Literal[] {
  const values: Literal[] = [];
  for (const { op, value } of openNodes(node)) if (op === 'constant') values.push(value as Literal);
  return values;
}

export function toDecimalLiteral(what: string, value: unknown): DecimalLiteral {
  if (typeof value === 'string') return parseLiteral(what, value);
  if (Number.isSafeInteger(value)) {
    const precision = String(Math.abs(value as number)).length;
    return { unscaled: BigInt(value as number), scale: 0, precision };
  }
  const why = typeof value === 'bigint' ? ', since a bigint could be meant as unscaled' : '';
  throw expected(what, `a string such as '0.05' or a whole number for a decimal${why}`, value);
}

const POWERS = Array.from({ length: 2 * MAX_PRECISION + 1 }, (_, n) => 10n ** BigInt(n));
export const powerOfTen = (exponent: number): bigint => POWERS[exponent];

function toUnscaled(what: string, type: DecimalType, value: Literal): bigint {
  const { unscaled, scale } = toDecimalLiteral(what, value);
  const [scaled, unit] = [unscaled * powerOfTen(type.scale), powerOfTen(scale)];
  const [result, limit] = [scaled / unit, powerOfTen(type.precision)];
  if (scaled % unit === 0n && result < limit && result > -limit) return result;
  throw rangeError(`${what} does not fit ${String(type)} (got ${shown(value)})`);
}

function toUnits(what: string, type: TimeType, value: Literal): number | bigint {
  const [exact, unit] = [toNanoseconds(what, type, value), NANOSECONDS[type.unit]];
  const whole = NANOSECONDS[type.kind === 'date' ? 'day' : type.unit];
  if (exact % whole === 0n) return toElement(what, elementTypeOf(type), exact / unit);
  throw rangeError(`${what} is too fine for ${String(type)} (got ${shown(value)})`);
}

/** Converts a literal to the element that a constant of `type` holds. It throws if it does not fit. */
export function elementFor(
  what: string,
  type: ValueType,
  value: Literal,
): number | bigint | string {
  if (isElement(type)) return toElement(what, type, value);
  if (isDecimal(type)) return toUnscaled(what, type, value);
  if (isTime(type)) return toUnits(what, type, value);
  if (type === 'string' && typeof value === 'string') return value;
  if (type === 'bool' && typeof value === 'boolean') return value ? 1n : 0n;
  throw expected(what, type === 'bool' ? 'true or false' : 'a string', value);
}

/** Gives a literal its type. Any other term is left as it is. */
export function settle({ name }: Invocation, open: Term, type: ValueType): Term {
  if (open.type !== 'literal') return open;
  const [what, element] = [`${name}: ${open.label ?? 'the literal'}`, elementTypeOf(type)];
  const bound = isDecimal(type) ? type.precision : undefined;
  const leaf = ({ op, value }: Node): Node =>
    op === 'null'
      ? new Node('null', element)
      : constant(element, elementFor(what, type, value as Literal));
  if (open.node.op !== 'choose') return term(type, leaf(open.node), open.nullable, bound);

  const made = new Map<Node | undefined, Node>();
  for (const node of openNodes(open.node)) {
    const { a, b, c } = node;
    made.set(
      node,
      a ? new Node('choose', element, { a, b: made.get(b), c: made.get(c) }) : leaf(node),
    );
  }
  return term(type, made.get(open.node) as Node, open.nullable, bound);
}

/** The decimal type with just enough digits for each value of a literal. */
export function decimalTypeOf({ name }: Invocation, open: Term): DecimalType {
  let [whole, scale] = [0, 0];
  for (const value of valuesOf(open)) {
    const own = toDecimalLiteral(`${name}: ${open.label ?? 'the literal'}`, value);
    whole = Math.max(whole, own.precision - own.scale);
    scale = Math.max(scale, own.scale);
  }
  return decimal(Math.min(Math.max(whole + scale, 1), MAX_PRECISION), scale);
}

export const hasText = (open: Term): boolean =>
  open.type === 'literal' && valuesOf(open).some((value) => typeof value === 'string');

/** The type that literals take if no other operand has one. Text is a decimal only if `numeric`. */
function ownType(call: Invocation, opens: Term[], numeric: boolean): ValueType | 'decimal' {
  const values = opens.flatMap(valuesOf);
  if (values.length === 0) throw typeError(`${call.name}: null has no type; use lit(null, type)`);
  const all = (kind: string): boolean => values.every((value) => typeof value === kind);
  if (all('boolean')) return 'bool';
  if (values.some((value) => types.isDate(value))) return timeType('timestamp', 'ms');
  if (all('string') && !numeric) return 'string';
  if (opens.some(hasText)) return 'decimal';
  if (values.some((value) => typeof value === 'number' && !Number.isSafeInteger(value)))
    return 'f64';
  const fits = (type: 'i64' | 'i128'): boolean =>
    values.every(
      (value) => (value as bigint) >= FACTS[type].min && (value as bigint) <= FACTS[type].max,
    );
  return fits('i64') ? 'i64' : fits('i128') ? 'i128' : 'u128';
}

function settleAs(call: Invocation, open: Term, type: ValueType | 'decimal'): Term {
  if (open.type !== 'literal') return open;
  return settle(call, open, type === 'decimal' ? decimalTypeOf(call, open) : type);
}

/** Gives a literal its default type, where there is no other operand. Other terms are unchanged. */
export const alone = (call: Invocation, x: Term, numeric = false): Term =>
  x.type === 'literal' ? settleAs(call, x, ownType(call, [x], numeric)) : x;

const isCondition = (x: Term): boolean =>
  x.type === 'bool' || (x.type === 'literal' && typeof valuesOf(x)[0] === 'boolean');

/** Beside a condition, the column of a BoolArray is one too. Elsewhere it is a u8. */
export function withMasksAsConditions(operands: Term[]): Term[] {
  if (!operands.some((x) => x.isMask) || !operands.some(isCondition)) return operands;
  return operands.map((x) =>
    x.isMask ? term('bool', test('ne', x.node, constant('u8', 0n)), x.nullable) : x,
  );
}

/**
 * Gives the literals among some operands the type of the others. Beside a decimal, or as text beside
 * an integer, a literal is a decimal with the digits that it was written with.
 */
export function together(call: Invocation, given: Term[], numeric: boolean): Term[] {
  const operands = withMasksAsConditions(given);
  if (!operands.some(({ type }) => type === 'literal')) return operands;
  let type: ValueType | 'decimal' =
    operands.find((x) => x.type !== 'literal')?.type ?? ownType(call, operands, numeric);
  if (
    type !== 'decimal' &&
    (operands.some((x) => isDecimal(x.type)) || (isInteger(type) && operands.some(hasText)))
  ) {
    type = 'decimal';
  }
  return operands.map((x) => settleAs(call, x, type));
}
