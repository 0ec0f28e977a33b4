// The one table of element-wise operations. The built-in kernels, the exported functions and their
// types, the tests' matrix and docs/operations.md all follow from it. To add an operation, add a row
// and a rule in native/include/safe_numbers/detail/rules, then run `npm run generate`.

import {
  ELEMENT_TYPES,
  FLOATS,
  INTEGERS,
  SIGNED,
  UNSIGNED,
  widerType,
  type ElementType,
} from './element-types';

export const POLICIES = ['throwing', 'saturating', 'wrapping', 'overflowing', 'checked'] as const;
export type Policy = (typeof POLICIES)[number];

export const ROUNDINGS = [
  'toward_zero',
  'floor',
  'ceiling',
  'half_away_from_zero',
  'half_to_even',
  'away_from_zero',
  'half_toward_zero',
] as const;
export type Rounding = (typeof ROUNDINGS)[number];

/** `T` is the operation's type, `wide` has twice its width, and `bool` is a u8 of 0 or 1. */
export type Role = 'T' | 'wide' | 'bool' | ElementType;

export interface Row {
  types: readonly ElementType[];
  operands: readonly Role[];
  result: Role;
  summary: string;
  /** The C++ rule, if it is not the row's name in snake case. Rows with one rule share kernels. */
  rule?: string;
  /** The overflow policies that the operation offers besides throwing. */
  policies?: readonly Policy[];
  /** True if the operation takes the `rounding` option. */
  rounds?: boolean;
  /** The types that get a faster kernel for calls with no options. Only rows like `add` have any. */
  tuned?: readonly ElementType[];
  /** An operator to show between the operands in an error. */
  symbol?: string;
  /** True if the operation is reached through another function, and not exported by its name. */
  internal?: boolean;
  /** True if only formulas have the operation, so that it has no kernel of its own. */
  formulaOnly?: boolean;
}

const row = (operands: Role[], types: Row['types'], summary: string, more?: Partial<Row>): Row => ({
  types,
  operands,
  result: 'T',
  summary,
  ...more,
});
const unary = row.bind(null, ['T']);
const binary = row.bind(null, ['T', 'T']);
const count = { result: 'i32' } as const;
const test = { result: 'bool' } as const;
const ALL = ELEMENT_TYPES;
const policies = POLICIES.slice(1);
const NARROW = INTEGERS.filter((type) => !type.endsWith('128'));

export const TABLE = {
  add: binary(ALL, '`a + b`.', { symbol: '+', policies, tuned: ALL }),
  sub: binary(ALL, '`a - b`.', { symbol: '-', policies, tuned: ALL }),
  mul: binary(ALL, '`a * b`.', { symbol: '*', policies, tuned: ALL }),
  div: binary(ALL, '`a / b`. Integers round toward zero.', {
    symbol: '/',
    policies,
    tuned: FLOATS,
  }),
  mod: binary(INTEGERS, 'The remainder, with the sign of `a`.', { symbol: '%', policies }),
  neg: unary(
    [...SIGNED, ...FLOATS],
    '`-a`. A domain error for the least integer; a float never fails.',
  ),
  abs: unary(ALL, 'The magnitude.'),
  mulDiv: row(['T', 'T', 'T'], INTEGERS, '`a * b / c`, rounded once. Only the result must fit.', {
    rounds: true,
    policies: ['checked'],
  }),

  eq: binary(ALL, '`a == b`. A NaN equals nothing.', test),
  ne: binary(ALL, '`a != b`.', test),
  lt: binary(ALL, '`a < b`.', test),
  le: binary(ALL, '`a <= b`.', test),
  gt: binary(ALL, '`a > b`.', test),
  ge: binary(ALL, '`a >= b`.', test),
  least: binary(ALL, 'The smaller. A NaN fails.', { formulaOnly: true }),
  greatest: binary(ALL, 'The larger. A NaN fails.', { formulaOnly: true }),

  shl: binary(UNSIGNED, '`a << b`. Fails if `b` reaches the width or a one-bit is lost.', {
    symbol: '<<',
    policies,
  }),
  shr: binary(UNSIGNED, '`a >> b`. Fails if `b` reaches the width.', {
    symbol: '>>',
    policies,
  }),
  bitAnd: binary(UNSIGNED, 'The bits set in both.'),
  bitOr: binary(UNSIGNED, 'The bits set in either.'),
  bitXor: binary(UNSIGNED, 'The bits set in exactly one.'),
  bitNot: unary(UNSIGNED, 'Every bit inverted.'),
  hasSingleBit: unary(UNSIGNED, 'Whether exactly one bit is set.', test),
  isPower2: unary(UNSIGNED, 'Whether it is a power of two.', { ...test, rule: 'has_single_bit' }),
  bitCeil: unary(UNSIGNED, 'The least power of two that is not below it.'),
  bitFloor: unary(UNSIGNED, 'The greatest power of two that is not above it; 0 for 0.'),
  bitWidth: unary(UNSIGNED, 'The position of the top one-bit, counted from 1.', count),
  popcount: unary(UNSIGNED, 'The number of one-bits.', count),
  countlZero: unary(UNSIGNED, 'The number of leading zeros.', count),
  countlOne: unary(UNSIGNED, 'The number of leading ones.', count),
  countrZero: unary(UNSIGNED, 'The number of trailing zeros.', count),
  countrOne: unary(UNSIGNED, 'The number of trailing ones.', count),
  rotl: row(['T', 'i32'], UNSIGNED, 'Rotated left; a negative count turns the other way.'),
  rotr: row(['T', 'i32'], UNSIGNED, 'Rotated right; a negative count turns the other way.'),
  byteswap: unary(INTEGERS, 'The bytes in reverse order.'),
  bitswap: unary(INTEGERS, 'The bits in reverse order.'),
  toBe: unary(INTEGERS, 'To big-endian byte order.', { rule: 'byteswap' }),
  fromBe: unary(INTEGERS, 'From big-endian byte order.', { rule: 'byteswap' }),
  toLe: unary(INTEGERS, 'To little-endian byte order: a copy.', { rule: 'identity' }),
  fromLe: unary(INTEGERS, 'From little-endian byte order: a copy.', { rule: 'identity' }),

  isqrt: unary(UNSIGNED, 'The square root, rounded down.'),
  isPower10: unary(UNSIGNED, 'Whether it is a power of ten.', { ...test, rule: 'is_power_10' }),
  ilog2: unary(UNSIGNED, 'The base-2 logarithm, rounded down.', count),
  ilog10: unary(UNSIGNED, 'The base-10 logarithm, rounded down.', count),
  ilog: binary(UNSIGNED, 'The logarithm of `a` in base `b`, rounded down.', count),
  ipow: binary(UNSIGNED, '`a` to the power `b`.'),
  absDiff: binary(INTEGERS, 'The distance between the two.'),
  divCeil: binary(INTEGERS, '`a / b`, rounded up.'),
  nextMultipleOf: binary(INTEGERS, 'The least multiple of `b` that is not below `a`.'),
  gcd: binary(INTEGERS, 'The greatest common divisor of the magnitudes.'),
  lcm: binary(INTEGERS, 'The least common multiple of the magnitudes.'),
  midpoint: binary(INTEGERS, 'Halfway between the two; a half rounds toward `a`.'),

  sin: unary(FLOATS, 'The sine.'),
  cos: unary(FLOATS, 'The cosine.'),
  tan: unary(FLOATS, 'The tangent.'),
  asin: unary(FLOATS, 'The inverse sine.'),
  acos: unary(FLOATS, 'The inverse cosine.'),
  atan: unary(FLOATS, 'The inverse tangent.'),
  atan2: binary(FLOATS, 'The angle of the point with y = `a` and x = `b`.'),
  sinh: unary(FLOATS, 'The hyperbolic sine.'),
  cosh: unary(FLOATS, 'The hyperbolic cosine.'),
  tanh: unary(FLOATS, 'The hyperbolic tangent.'),
  asinh: unary(FLOATS, 'The inverse hyperbolic sine.'),
  acosh: unary(FLOATS, 'The inverse hyperbolic cosine.'),
  atanh: unary(FLOATS, 'The inverse hyperbolic tangent.'),
  exp: unary(FLOATS, 'e to the power `a`.'),
  exp2: unary(FLOATS, '2 to the power `a`.'),
  expm1: unary(FLOATS, '`exp(a) - 1`, accurate near zero.'),
  log: unary(FLOATS, 'The natural logarithm.'),
  log2: unary(FLOATS, 'The base-2 logarithm.'),
  log10: unary(FLOATS, 'The base-10 logarithm.'),
  log1p: unary(FLOATS, '`log(1 + a)`, accurate near zero.'),
  logb: unary(FLOATS, 'The binary exponent, as a float.'),
  sqrt: unary(FLOATS, 'The square root.'),
  cbrt: unary(FLOATS, 'The cube root.'),
  pow: binary(FLOATS, '`a` to the power `b`.'),
  hypot: binary(FLOATS, 'The length of the vector (`a`, `b`).'),
  erf: unary(FLOATS, 'The error function.'),
  erfc: unary(FLOATS, 'The complementary error function.'),
  tgamma: unary(FLOATS, 'The gamma function.'),
  lgamma: unary(FLOATS, "The logarithm of the gamma function's magnitude."),
  floor: unary(FLOATS, 'Rounded down.'),
  ceil: unary(FLOATS, 'Rounded up.'),
  trunc: unary(FLOATS, 'Rounded toward zero.'),
  round: unary(FLOATS, 'Rounded to nearest, halves away from zero.'),
  nearbyint: unary(FLOATS, 'Rounded to nearest, halves to even.'),
  rint: unary(FLOATS, 'Rounded to nearest, halves to even.'),
  fabs: unary(FLOATS, 'The magnitude.'),
  fmod: binary(FLOATS, 'The remainder of a quotient rounded toward zero.'),
  remainder: binary(FLOATS, 'The remainder of a quotient rounded to nearest.'),
  fdim: binary(FLOATS, '`a - b` if that is positive, else 0.'),
  fmin: binary(FLOATS, 'The smaller; a NaN loses to a number.'),
  fmax: binary(FLOATS, 'The larger; a NaN loses to a number.'),
  copysign: binary(FLOATS, 'The magnitude of `a` with the sign of `b`.'),
  nextafter: binary(FLOATS, 'The next float after `a` toward `b`.'),
  fma: row(['T', 'T', 'T'], FLOATS, '`a * b + c`, rounded once.'),
  ldexp: row(['T', 'i32'], FLOATS, '`a` times 2 to the power `b`.'),
  scalbn: row(['T', 'i32'], FLOATS, '`a` times 2 to the power `b`.'),
  scalbln: row(['T', 'i64'], FLOATS, '`a` times 2 to the power `b`.'),
  lround: unary(FLOATS, 'The nearest integer, halves away from zero.', { result: 'i64' }),
  llround: unary(FLOATS, 'The nearest integer, halves away from zero.', { result: 'i64' }),
  lrint: unary(FLOATS, 'The nearest integer, halves to even.', { result: 'i64' }),
  llrint: unary(FLOATS, 'The nearest integer, halves to even.', { result: 'i64' }),
  ilogb: unary(FLOATS, 'The binary exponent.', count),
  fpclassify: unary(FLOATS, '0 NaN, 1 infinite, 2 zero, 3 subnormal, 4 normal.', count),
  isnan: unary(FLOATS, 'Whether it is a NaN.', test),
  isinf: unary(FLOATS, 'Whether it is infinite.', test),
  isfinite: unary(FLOATS, 'Whether it is finite.', test),
  isnormal: unary(FLOATS, 'Whether it is finite and neither zero nor subnormal.', test),
  signbit: unary(FLOATS, 'Whether the sign bit is set.', test),
  isunordered: binary(FLOATS, 'Whether either is a NaN.', test),
  isgreater: binary(FLOATS, '`a > b`.', test),
  isgreaterequal: binary(FLOATS, '`a >= b`.', test),
  isless: binary(FLOATS, '`a < b`.', test),
  islessequal: binary(FLOATS, '`a <= b`.', test),
  islessgreater: binary(FLOATS, '`a < b` or `a > b`.', test),

  wideningAdd: binary(NARROW, '`widening.add`', { result: 'wide', internal: true }),
  wideningMul: binary(NARROW, '`widening.mul`', { result: 'wide', internal: true }),
  trimmedNumber: unary(UNSIGNED, '`removeTrailingZeros`', { internal: true }),
  numberOfRemovedZeros: unary(UNSIGNED, '`removeTrailingZeros`', { ...count, internal: true }),
  identity: unary(ALL, '`checkBounds`', { internal: true }),
} satisfies Record<string, Row>;

export type RowName = keyof typeof TABLE;

export function typeOfRole(role: Role, type: ElementType): ElementType {
  if (role === 'T') return type;
  if (role === 'wide') return widerType(type);
  return role === 'bool' ? 'u8' : role;
}

export function ruleOf(name: string, { rule }: Row): string {
  return rule ?? name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

/** The types that an operation takes under a policy. Floats can only throw or flag an overflow. */
export function typesUnder(policy: Policy, { types }: Row): readonly ElementType[] {
  if (policy === 'throwing' || policy === 'overflowing') return types;
  return types.filter((type) => type[0] !== 'f');
}

/** The row for `cast` to a type. A cast that rounds is a separate rule, from floats to integers. */
function castRow(to: ElementType, rounds: boolean): Row {
  const types = rounds ? FLOATS : ELEMENT_TYPES.filter((type) => type !== to);
  const rule = `convert${rounds ? '_rounded' : ''}_to_${to}`;
  return unary(types, '`cast`', { result: to, rule, rounds });
}

/**
 * Every C++ rule that a program can apply, with a row that describes it. A rule's number is its
 * position here, and native/engine/operations.hpp is made from this.
 */
export const RULES: ReadonlyMap<string, Row> = new Map(
  [
    ...Object.entries<Row>(TABLE),
    ...ELEMENT_TYPES.map((to): [string, Row] => ['cast', castRow(to, false)]),
    ...INTEGERS.map((to): [string, Row] => ['cast', castRow(to, true)]),
  ].map(([name, row]) => [ruleOf(name, row), row]),
);
