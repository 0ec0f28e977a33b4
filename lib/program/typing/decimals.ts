// Decides the types and scales of decimal arithmetic. Every decimal is computed as an i128.

import { rangeError, toChoice, toCount, typeError } from '../../core/arguments';
import { decimal, MAX_PRECISION, type DecimalType } from '../../core/decimal-type';
import { FACTS, INTEGERS } from '../../core/element-types';
import { ROUNDINGS, type Rounding } from '../../core/operations';
import { constant, converted, Node, term, type Invocation, type Term } from '../terms';
import { isDecimal, isExact, type ValueType } from '../../core/value-types';
import { decimalTypeOf, powerOfTen, settle } from './literals';
import { arithmeticWords, rangeWords, unsupported } from './wording';

export interface Scaling {
  scale: number;
  rounding: Rounding;
}

/** An integer or a decimal, ready for decimal arithmetic. `type` is still what the user sees. */
export interface Exact extends Term {
  scale: number;
  /** How many digits its type has before the point. */
  whole: number;
}

const digits = MAX_PRECISION;
/** A sum is at most twice its larger operand, so its `bound` grows by log10(2), here rounded up. */
export const CARRY = 0.302;
const DIGITS = new Map<ValueType, number>(INTEGERS.map((x) => [x, String(FACTS[x].max).length]));

export const decimalOf = (whole: number, scale: number): DecimalType =>
  decimal(Math.min(Math.max(whole + scale, 1), digits), scale);

export function toScaling(where: string, scale: unknown, rounding: unknown): Scaling {
  if (scale === undefined || rounding === undefined) {
    throw typeError(
      `${where}: a decimal result needs both a scale and a rounding: { scale, rounding }`,
    );
  }
  const places = toCount(`${where}: scale`, scale);
  if (places > digits)
    throw rangeError(`${where}: scale must be from 0 to ${digits} (got ${places})`);
  return { scale: places, rounding: toChoice(`${where}: rounding`, rounding, ROUNDINGS) };
}

export function exact(call: Invocation, operand: Term): Exact {
  const x =
    operand.type === 'literal' ? settle(call, operand, decimalTypeOf(call, operand)) : operand;
  const { type, nullable, bound, stored } = x;
  if (!isExact(type)) throw unsupported(call, type, 'decimals and integers here; cast it first');
  if (isDecimal(type)) {
    const { precision, scale } = type;
    return { type, node: x.node, nullable, bound, stored, scale, whole: precision - scale };
  }
  const blame =
    type === 'u128' ? call.blame([x], rangeWords(decimal(digits, 0), 'operand')) : undefined;
  const node = converted(x.node, 'i128', blame);
  return { type, node, nullable, bound, stored, scale: 0, whole: DIGITS.get(type) as number };
}

/** Gives the node of `x` and its scale. A constant is brought to `scale` now, and not in every row. */
function prescaled(x: Exact, scale: number): [Node, number] {
  const { node } = x;
  if (node.op !== 'constant' || x.bound + scale - x.scale > digits) return [node, x.scale];
  return [constant('i128', (node.value as bigint) * powerOfTen(scale - x.scale)), scale];
}

const NOUNS: Record<string, [noun: string, symbol?: string]> = {
  add: ['addition', '+'],
  sub: ['subtraction', '-'],
  mod: ['modulo', '%'],
  least: ['least'],
  greatest: ['greatest'],
};

/** Builds add, sub, mod, least or greatest, which work at the larger of the two scales. */
export function aligned(call: Invocation, rule: string, x: Exact, y: Exact): Term {
  const scale = Math.max(x.scale, y.scale);
  const carries = rule === 'add' || rule === 'sub';
  const type = decimalOf(Math.max(x.whole, y.whole) + Number(carries), scale);
  const bound = Math.max(x.bound - x.scale, y.bound - y.scale) + scale + (carries ? CARRY : 0);
  const [noun, symbol] = NOUNS[rule];
  const blame =
    bound > digits || rule === 'mod'
      ? call.blame([x, y], arithmeticWords(type, noun), symbol)
      : undefined;
  const [[a, left], [b, right]] = [prescaled(x, scale), prescaled(y, scale)];
  const node = new Node('decimal', 'i128', { rule, a, b, shift: right - left, digits, blame });
  return term(type, node, x.nullable || y.nullable, Math.min(bound, digits));
}

/** Builds x * y / z, where y and z are optional. It is rounded once to `to`, or else is exact. */
export function scaled(
  call: Invocation,
  noun: string,
  [x, y, z]: [Exact, Exact?, Exact?],
  to?: Scaling,
): Term {
  const own = x.scale + (y?.scale ?? 0) - (z?.scale ?? 0);
  const scale = to?.scale ?? own;
  if (scale > digits) {
    throw typeError(
      `${call.name}: the product would have a scale of ${scale}, above ${digits}; pass { scale, rounding }`,
    );
  }
  const shift = scale - own;
  const rounds = z !== undefined || shift < 0;
  const type = decimalOf(x.whole + (y?.whole ?? 0) + (z?.scale ?? 0) + Number(rounds), scale);
  const bound = Math.max(x.bound + (y?.bound ?? 0) + shift, 0) + (rounds ? CARRY : 0);
  const symbol = y && z ? undefined : y ? '*' : '/';
  const mayFail = bound > digits || (z !== undefined && !z.node.value);
  const node = new Node('scale', 'i128', {
    a: x.node,
    b: y?.node,
    c: z?.node,
    shift,
    digits,
    rounding: rounds ? to?.rounding : undefined,
    blame: mayFail ? call.blame([x, y, z], arithmeticWords(type, noun), symbol) : undefined,
  });
  const nullable = x.nullable || Boolean(y?.nullable) || Boolean(z?.nullable);
  return term(type, node, nullable, Math.min(bound, digits));
}

/** Brings one unscaled value from the scale `from` to another, rounding it if digits are lost. */
export function rescale(unscaled: bigint, from: number, { scale, rounding }: Scaling): bigint {
  if (scale >= from) return unscaled * powerOfTen(scale - from);
  const [unit, sign] = [powerOfTen(from - scale), unscaled < 0n ? -1n : 1n];
  const [kept, twiceLost] = [unscaled / unit, 2n * sign * (unscaled % unit)];
  const away = {
    toward_zero: false,
    floor: twiceLost > 0n && sign < 0n,
    ceiling: twiceLost > 0n && sign > 0n,
    half_away_from_zero: twiceLost >= unit,
    half_to_even: twiceLost > unit || (twiceLost === unit && kept % 2n !== 0n),
    away_from_zero: twiceLost > 0n,
    half_toward_zero: twiceLost > unit,
  };
  return away[rounding] ? kept + sign : kept;
}

/** Builds neg or abs of a decimal. */
export function signed(call: Invocation, rule: string, x: Term): Term {
  const blame = x.bound > digits ? call.blame([x]) : undefined;
  return term(x.type, new Node('apply', 'i128', { rule, a: x.node, blame }), x.nullable, x.bound);
}

/** Brings two values to one decimal type that has room for the digits of both. */
export function asOneDecimal(call: Invocation, x: Exact, y: Exact): [Term, Term] {
  const scale = Math.max(x.scale, y.scale);
  const type = decimalOf(Math.max(x.whole, y.whole), scale);
  const raise = (z: Exact): Term => {
    const [node, reached] = prescaled(z, scale);
    if (reached === scale) return term(type, node, z.nullable, z.bound + scale - z.scale);
    return { ...scaled(call, call.name, [z], { scale, rounding: 'floor' }), type };
  };
  return [raise(x), raise(y)];
}

/** Makes a result fail if it exceeds its type's precision, as it can if the input exceeded its own. */
export function withinPrecision(call: Invocation, x: Term, type: DecimalType): Node {
  if (x.bound <= type.precision) return x.node;
  const blame = call.blame([x], arithmeticWords(type, 'result'));
  return new Node('scale', 'i128', { a: x.node, digits: type.precision, blame });
}
