// Made from lib/core/operations.ts by `npm run generate`. Do not edit.

import type { FloatType, SignedType, UnsignedType } from '../core/element-types';
import type { DecimalForms } from './decimal-types';
import { define } from './elementwise';
import type { Binary, Counted, Ternary, Unary } from './types';

/** `a + b`. */
export const add: DecimalForms<'throwing'>['add'] &
  Binary<UnsignedType | SignedType | FloatType, 'T', 'bounded'> = define('add');

/** `a - b`. */
export const sub: DecimalForms<'throwing'>['sub'] &
  Binary<UnsignedType | SignedType | FloatType, 'T', 'bounded'> = define('sub');

/** `a * b`. */
export const mul: DecimalForms<'throwing'>['mul'] &
  Binary<UnsignedType | SignedType | FloatType, 'T', 'bounded'> = define('mul');

/** `a / b`. Integers round toward zero. */
export const div: DecimalForms<'throwing'>['div'] &
  Binary<UnsignedType | SignedType | FloatType, 'T', 'bounded'> = define('div');

/** The remainder, with the sign of `a`. */
export const mod: DecimalForms<'throwing'>['mod'] &
  Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('mod');

/** `-a`. A domain error for the least integer; a float never fails. */
export const neg: DecimalForms<'throwing'>['neg'] & Unary<SignedType | FloatType, 'T'> =
  define('neg');

/** The magnitude. */
export const abs: DecimalForms<'throwing'>['abs'] &
  Unary<UnsignedType | SignedType | FloatType, 'T'> = define('abs');

/** `a * b / c`, rounded once. Only the result must fit. */
export const mulDiv: DecimalForms<'throwing'>['mulDiv'] &
  Ternary<UnsignedType | SignedType, 'rounding'> = define('mulDiv');

/** `a == b`. A NaN equals nothing. */
export const eq: DecimalForms<'throwing'>['eq'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('eq');

/** `a != b`. */
export const ne: DecimalForms<'throwing'>['ne'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('ne');

/** `a < b`. */
export const lt: DecimalForms<'throwing'>['lt'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('lt');

/** `a <= b`. */
export const le: DecimalForms<'throwing'>['le'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('le');

/** `a > b`. */
export const gt: DecimalForms<'throwing'>['gt'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('gt');

/** `a >= b`. */
export const ge: DecimalForms<'throwing'>['ge'] &
  Binary<UnsignedType | SignedType | FloatType, 'bool', 'policy'> = define('ge');

/** `a << b`. Fails if `b` reaches the width or a one-bit is lost. */
export const shl: Binary<UnsignedType, 'T', 'bounded'> = define('shl');

/** `a >> b`. Fails if `b` reaches the width. */
export const shr: Binary<UnsignedType, 'T', 'bounded'> = define('shr');

/** The bits set in both. */
export const bitAnd: Binary<UnsignedType, 'T', 'bounded'> = define('bitAnd');

/** The bits set in either. */
export const bitOr: Binary<UnsignedType, 'T', 'bounded'> = define('bitOr');

/** The bits set in exactly one. */
export const bitXor: Binary<UnsignedType, 'T', 'bounded'> = define('bitXor');

/** Every bit inverted. */
export const bitNot: Unary<UnsignedType, 'T'> = define('bitNot');

/** Whether exactly one bit is set. */
export const hasSingleBit: Unary<UnsignedType, 'bool'> = define('hasSingleBit');

/** Whether it is a power of two. */
export const isPower2: Unary<UnsignedType, 'bool'> = define('isPower2');

/** The least power of two that is not below it. */
export const bitCeil: Unary<UnsignedType, 'T'> = define('bitCeil');

/** The greatest power of two that is not above it; 0 for 0. */
export const bitFloor: Unary<UnsignedType, 'T'> = define('bitFloor');

/** The position of the top one-bit, counted from 1. */
export const bitWidth: Unary<UnsignedType, 'i32'> = define('bitWidth');

/** The number of one-bits. */
export const popcount: Unary<UnsignedType, 'i32'> = define('popcount');

/** The number of leading zeros. */
export const countlZero: Unary<UnsignedType, 'i32'> = define('countlZero');

/** The number of leading ones. */
export const countlOne: Unary<UnsignedType, 'i32'> = define('countlOne');

/** The number of trailing zeros. */
export const countrZero: Unary<UnsignedType, 'i32'> = define('countrZero');

/** The number of trailing ones. */
export const countrOne: Unary<UnsignedType, 'i32'> = define('countrOne');

/** Rotated left; a negative count turns the other way. */
export const rotl: Counted<UnsignedType, 'i32'> = define('rotl');

/** Rotated right; a negative count turns the other way. */
export const rotr: Counted<UnsignedType, 'i32'> = define('rotr');

/** The bytes in reverse order. */
export const byteswap: Unary<UnsignedType | SignedType, 'T'> = define('byteswap');

/** The bits in reverse order. */
export const bitswap: Unary<UnsignedType | SignedType, 'T'> = define('bitswap');

/** To big-endian byte order. */
export const toBe: Unary<UnsignedType | SignedType, 'T'> = define('toBe');

/** From big-endian byte order. */
export const fromBe: Unary<UnsignedType | SignedType, 'T'> = define('fromBe');

/** To little-endian byte order: a copy. */
export const toLe: Unary<UnsignedType | SignedType, 'T'> = define('toLe');

/** From little-endian byte order: a copy. */
export const fromLe: Unary<UnsignedType | SignedType, 'T'> = define('fromLe');

/** The square root, rounded down. */
export const isqrt: Unary<UnsignedType, 'T'> = define('isqrt');

/** Whether it is a power of ten. */
export const isPower10: Unary<UnsignedType, 'bool'> = define('isPower10');

/** The base-2 logarithm, rounded down. */
export const ilog2: Unary<UnsignedType, 'i32'> = define('ilog2');

/** The base-10 logarithm, rounded down. */
export const ilog10: Unary<UnsignedType, 'i32'> = define('ilog10');

/** The logarithm of `a` in base `b`, rounded down. */
export const ilog: Binary<UnsignedType, 'i32', 'bounded'> = define('ilog');

/** `a` to the power `b`. */
export const ipow: Binary<UnsignedType, 'T', 'bounded'> = define('ipow');

/** The distance between the two. */
export const absDiff: Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('absDiff');

/** `a / b`, rounded up. */
export const divCeil: Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('divCeil');

/** The least multiple of `b` that is not below `a`. */
export const nextMultipleOf: Binary<UnsignedType | SignedType, 'T', 'bounded'> =
  define('nextMultipleOf');

/** The greatest common divisor of the magnitudes. */
export const gcd: Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('gcd');

/** The least common multiple of the magnitudes. */
export const lcm: Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('lcm');

/** Halfway between the two; a half rounds toward `a`. */
export const midpoint: Binary<UnsignedType | SignedType, 'T', 'bounded'> = define('midpoint');

/** The sine. */
export const sin: Unary<FloatType, 'T'> = define('sin');

/** The cosine. */
export const cos: Unary<FloatType, 'T'> = define('cos');

/** The tangent. */
export const tan: Unary<FloatType, 'T'> = define('tan');

/** The inverse sine. */
export const asin: Unary<FloatType, 'T'> = define('asin');

/** The inverse cosine. */
export const acos: Unary<FloatType, 'T'> = define('acos');

/** The inverse tangent. */
export const atan: Unary<FloatType, 'T'> = define('atan');

/** The angle of the point with y = `a` and x = `b`. */
export const atan2: Binary<FloatType, 'T', 'bounded'> = define('atan2');

/** The hyperbolic sine. */
export const sinh: Unary<FloatType, 'T'> = define('sinh');

/** The hyperbolic cosine. */
export const cosh: Unary<FloatType, 'T'> = define('cosh');

/** The hyperbolic tangent. */
export const tanh: Unary<FloatType, 'T'> = define('tanh');

/** The inverse hyperbolic sine. */
export const asinh: Unary<FloatType, 'T'> = define('asinh');

/** The inverse hyperbolic cosine. */
export const acosh: Unary<FloatType, 'T'> = define('acosh');

/** The inverse hyperbolic tangent. */
export const atanh: Unary<FloatType, 'T'> = define('atanh');

/** e to the power `a`. */
export const exp: Unary<FloatType, 'T'> = define('exp');

/** 2 to the power `a`. */
export const exp2: Unary<FloatType, 'T'> = define('exp2');

/** `exp(a) - 1`, accurate near zero. */
export const expm1: Unary<FloatType, 'T'> = define('expm1');

/** The natural logarithm. */
export const log: Unary<FloatType, 'T'> = define('log');

/** The base-2 logarithm. */
export const log2: Unary<FloatType, 'T'> = define('log2');

/** The base-10 logarithm. */
export const log10: Unary<FloatType, 'T'> = define('log10');

/** `log(1 + a)`, accurate near zero. */
export const log1p: Unary<FloatType, 'T'> = define('log1p');

/** The binary exponent, as a float. */
export const logb: Unary<FloatType, 'T'> = define('logb');

/** The square root. */
export const sqrt: Unary<FloatType, 'T'> = define('sqrt');

/** The cube root. */
export const cbrt: Unary<FloatType, 'T'> = define('cbrt');

/** `a` to the power `b`. */
export const pow: Binary<FloatType, 'T', 'bounded'> = define('pow');

/** The length of the vector (`a`, `b`). */
export const hypot: Binary<FloatType, 'T', 'bounded'> = define('hypot');

/** The error function. */
export const erf: Unary<FloatType, 'T'> = define('erf');

/** The complementary error function. */
export const erfc: Unary<FloatType, 'T'> = define('erfc');

/** The gamma function. */
export const tgamma: Unary<FloatType, 'T'> = define('tgamma');

/** The logarithm of the gamma function's magnitude. */
export const lgamma: Unary<FloatType, 'T'> = define('lgamma');

/** Rounded down. */
export const floor: Unary<FloatType, 'T'> = define('floor');

/** Rounded up. */
export const ceil: Unary<FloatType, 'T'> = define('ceil');

/** Rounded toward zero. */
export const trunc: Unary<FloatType, 'T'> = define('trunc');

/** Rounded to nearest, halves away from zero. */
export const round: DecimalForms<'throwing'>['round'] & Unary<FloatType, 'T'> = define('round');

/** Rounded to nearest, halves to even. */
export const nearbyint: Unary<FloatType, 'T'> = define('nearbyint');

/** Rounded to nearest, halves to even. */
export const rint: Unary<FloatType, 'T'> = define('rint');

/** The magnitude. */
export const fabs: Unary<FloatType, 'T'> = define('fabs');

/** The remainder of a quotient rounded toward zero. */
export const fmod: Binary<FloatType, 'T', 'bounded'> = define('fmod');

/** The remainder of a quotient rounded to nearest. */
export const remainder: Binary<FloatType, 'T', 'bounded'> = define('remainder');

/** `a - b` if that is positive, else 0. */
export const fdim: Binary<FloatType, 'T', 'bounded'> = define('fdim');

/** The smaller; a NaN loses to a number. */
export const fmin: Binary<FloatType, 'T', 'bounded'> = define('fmin');

/** The larger; a NaN loses to a number. */
export const fmax: Binary<FloatType, 'T', 'bounded'> = define('fmax');

/** The magnitude of `a` with the sign of `b`. */
export const copysign: Binary<FloatType, 'T', 'bounded'> = define('copysign');

/** The next float after `a` toward `b`. */
export const nextafter: Binary<FloatType, 'T', 'bounded'> = define('nextafter');

/** `a * b + c`, rounded once. */
export const fma: Ternary<FloatType, 'bounded'> = define('fma');

/** `a` times 2 to the power `b`. */
export const ldexp: Counted<FloatType, 'i32'> = define('ldexp');

/** `a` times 2 to the power `b`. */
export const scalbn: Counted<FloatType, 'i32'> = define('scalbn');

/** `a` times 2 to the power `b`. */
export const scalbln: Counted<FloatType, 'i64'> = define('scalbln');

/** The nearest integer, halves away from zero. */
export const lround: Unary<FloatType, 'i64'> = define('lround');

/** The nearest integer, halves away from zero. */
export const llround: Unary<FloatType, 'i64'> = define('llround');

/** The nearest integer, halves to even. */
export const lrint: Unary<FloatType, 'i64'> = define('lrint');

/** The nearest integer, halves to even. */
export const llrint: Unary<FloatType, 'i64'> = define('llrint');

/** The binary exponent. */
export const ilogb: Unary<FloatType, 'i32'> = define('ilogb');

/** 0 NaN, 1 infinite, 2 zero, 3 subnormal, 4 normal. */
export const fpclassify: Unary<FloatType, 'i32'> = define('fpclassify');

/** Whether it is a NaN. */
export const isnan: Unary<FloatType, 'bool'> = define('isnan');

/** Whether it is infinite. */
export const isinf: Unary<FloatType, 'bool'> = define('isinf');

/** Whether it is finite. */
export const isfinite: Unary<FloatType, 'bool'> = define('isfinite');

/** Whether it is finite and neither zero nor subnormal. */
export const isnormal: Unary<FloatType, 'bool'> = define('isnormal');

/** Whether the sign bit is set. */
export const signbit: Unary<FloatType, 'bool'> = define('signbit');

/** Whether either is a NaN. */
export const isunordered: Binary<FloatType, 'bool', 'policy'> = define('isunordered');

/** `a > b`. */
export const isgreater: Binary<FloatType, 'bool', 'policy'> = define('isgreater');

/** `a >= b`. */
export const isgreaterequal: Binary<FloatType, 'bool', 'policy'> = define('isgreaterequal');

/** `a < b`. */
export const isless: Binary<FloatType, 'bool', 'policy'> = define('isless');

/** `a <= b`. */
export const islessequal: Binary<FloatType, 'bool', 'policy'> = define('islessequal');

/** `a < b` or `a > b`. */
export const islessgreater: Binary<FloatType, 'bool', 'policy'> = define('islessgreater');

/** Clamps to the limits of the type. A zero divisor still fails. */
export const saturating: {
  readonly add: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly sub: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly mul: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly div: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly mod: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly shl: Binary<UnsignedType, 'T', 'policy'>;
  readonly shr: Binary<UnsignedType, 'T', 'policy'>;
} = Object.freeze({
  add: define('add', 'saturating', 'saturating.add'),
  sub: define('sub', 'saturating', 'saturating.sub'),
  mul: define('mul', 'saturating', 'saturating.mul'),
  div: define('div', 'saturating', 'saturating.div'),
  mod: define('mod', 'saturating', 'saturating.mod'),
  shl: define('shl', 'saturating', 'saturating.shl'),
  shr: define('shr', 'saturating', 'saturating.shr'),
});

/** Keeps the low bits. A zero divisor still fails. */
export const wrapping: {
  readonly add: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly sub: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly mul: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly div: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly mod: Binary<UnsignedType | SignedType, 'T', 'policy'>;
  readonly shl: Binary<UnsignedType, 'T', 'policy'>;
  readonly shr: Binary<UnsignedType, 'T', 'policy'>;
} = Object.freeze({
  add: define('add', 'wrapping', 'wrapping.add'),
  sub: define('sub', 'wrapping', 'wrapping.sub'),
  mul: define('mul', 'wrapping', 'wrapping.mul'),
  div: define('div', 'wrapping', 'wrapping.div'),
  mod: define('mod', 'wrapping', 'wrapping.mod'),
  shl: define('shl', 'wrapping', 'wrapping.shl'),
  shr: define('shr', 'wrapping', 'wrapping.shr'),
});

/** As `wrapping`, and marks the elements that wrapped. */
export const overflowing: {
  readonly add: Binary<UnsignedType | SignedType | FloatType, 'T', 'overflowed'>;
  readonly sub: Binary<UnsignedType | SignedType | FloatType, 'T', 'overflowed'>;
  readonly mul: Binary<UnsignedType | SignedType | FloatType, 'T', 'overflowed'>;
  readonly div: Binary<UnsignedType | SignedType | FloatType, 'T', 'overflowed'>;
  readonly mod: Binary<UnsignedType | SignedType, 'T', 'overflowed'>;
  readonly shl: Binary<UnsignedType, 'T', 'overflowed'>;
  readonly shr: Binary<UnsignedType, 'T', 'overflowed'>;
} = Object.freeze({
  add: define('add', 'overflowing', 'overflowing.add'),
  sub: define('sub', 'overflowing', 'overflowing.sub'),
  mul: define('mul', 'overflowing', 'overflowing.mul'),
  div: define('div', 'overflowing', 'overflowing.div'),
  mod: define('mod', 'overflowing', 'overflowing.mod'),
  shl: define('shl', 'overflowing', 'overflowing.shl'),
  shr: define('shr', 'overflowing', 'overflowing.shr'),
});

/** Never fails: an element with no result becomes null. */
export const checked: {
  readonly add: DecimalForms<'checked'>['add'] & Binary<UnsignedType | SignedType, 'T', 'validity'>;
  readonly sub: DecimalForms<'checked'>['sub'] & Binary<UnsignedType | SignedType, 'T', 'validity'>;
  readonly mul: DecimalForms<'checked'>['mul'] & Binary<UnsignedType | SignedType, 'T', 'validity'>;
  readonly div: DecimalForms<'checked'>['div'] & Binary<UnsignedType | SignedType, 'T', 'validity'>;
  readonly mod: DecimalForms<'checked'>['mod'] & Binary<UnsignedType | SignedType, 'T', 'validity'>;
  readonly mulDiv: DecimalForms<'checked'>['mulDiv'] &
    Ternary<UnsignedType | SignedType, 'rounding_validity'>;
  readonly shl: Binary<UnsignedType, 'T', 'validity'>;
  readonly shr: Binary<UnsignedType, 'T', 'validity'>;
} = Object.freeze({
  add: define('add', 'checked', 'checked.add'),
  sub: define('sub', 'checked', 'checked.sub'),
  mul: define('mul', 'checked', 'checked.mul'),
  div: define('div', 'checked', 'checked.div'),
  mod: define('mod', 'checked', 'checked.mod'),
  mulDiv: define('mulDiv', 'checked', 'checked.mulDiv'),
  shl: define('shl', 'checked', 'checked.shl'),
  shr: define('shr', 'checked', 'checked.shr'),
});

/** The exact result, in the type of twice the width. */
export const widening: {
  readonly add: Binary<
    'u8' | 'u16' | 'u32' | 'u64' | 'i8' | 'i16' | 'i32' | 'i64',
    'wide',
    'bounded'
  >;
  readonly mul: Binary<
    'u8' | 'u16' | 'u32' | 'u64' | 'i8' | 'i16' | 'i32' | 'i64',
    'wide',
    'bounded'
  >;
} = Object.freeze({
  add: define('wideningAdd', 'throwing', 'widening.add'),
  mul: define('wideningMul', 'throwing', 'widening.mul'),
});
