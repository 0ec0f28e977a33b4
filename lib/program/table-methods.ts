// Made from lib/core/operations.ts by `npm run generate`. Do not edit.

import type { FloatType, SignedType, UnsignedType } from '../core/element-types';

/** Each method's shape, the types of `a`, and its result's type, or that of its count. */
export interface MethodTable {
  /** `a << b`. Fails if `b` reaches the width or a one-bit is lost. */
  shl: ['Binary', UnsignedType, 'T'];
  /** `a >> b`. Fails if `b` reaches the width. */
  shr: ['Binary', UnsignedType, 'T'];
  /** The bits set in both. */
  bitAnd: ['Binary', UnsignedType, 'T'];
  /** The bits set in either. */
  bitOr: ['Binary', UnsignedType, 'T'];
  /** The bits set in exactly one. */
  bitXor: ['Binary', UnsignedType, 'T'];
  /** Every bit inverted. */
  bitNot: ['Unary', UnsignedType, 'T'];
  /** Whether exactly one bit is set. */
  hasSingleBit: ['Unary', UnsignedType, 'bool'];
  /** Whether it is a power of two. */
  isPower2: ['Unary', UnsignedType, 'bool'];
  /** The least power of two that is not below it. */
  bitCeil: ['Unary', UnsignedType, 'T'];
  /** The greatest power of two that is not above it; 0 for 0. */
  bitFloor: ['Unary', UnsignedType, 'T'];
  /** The position of the top one-bit, counted from 1. */
  bitWidth: ['Unary', UnsignedType, 'i32'];
  /** The number of one-bits. */
  popcount: ['Unary', UnsignedType, 'i32'];
  /** The number of leading zeros. */
  countlZero: ['Unary', UnsignedType, 'i32'];
  /** The number of leading ones. */
  countlOne: ['Unary', UnsignedType, 'i32'];
  /** The number of trailing zeros. */
  countrZero: ['Unary', UnsignedType, 'i32'];
  /** The number of trailing ones. */
  countrOne: ['Unary', UnsignedType, 'i32'];
  /** Rotated left; a negative count turns the other way. */
  rotl: ['Counted', UnsignedType, 'i32'];
  /** Rotated right; a negative count turns the other way. */
  rotr: ['Counted', UnsignedType, 'i32'];
  /** The bytes in reverse order. */
  byteswap: ['Unary', UnsignedType | SignedType, 'T'];
  /** The bits in reverse order. */
  bitswap: ['Unary', UnsignedType | SignedType, 'T'];
  /** To big-endian byte order. */
  toBe: ['Unary', UnsignedType | SignedType, 'T'];
  /** From big-endian byte order. */
  fromBe: ['Unary', UnsignedType | SignedType, 'T'];
  /** To little-endian byte order: a copy. */
  toLe: ['Unary', UnsignedType | SignedType, 'T'];
  /** From little-endian byte order: a copy. */
  fromLe: ['Unary', UnsignedType | SignedType, 'T'];
  /** The square root, rounded down. */
  isqrt: ['Unary', UnsignedType, 'T'];
  /** Whether it is a power of ten. */
  isPower10: ['Unary', UnsignedType, 'bool'];
  /** The base-2 logarithm, rounded down. */
  ilog2: ['Unary', UnsignedType, 'i32'];
  /** The base-10 logarithm, rounded down. */
  ilog10: ['Unary', UnsignedType, 'i32'];
  /** The logarithm of `a` in base `b`, rounded down. */
  ilog: ['Binary', UnsignedType, 'i32'];
  /** `a` to the power `b`. */
  ipow: ['Binary', UnsignedType, 'T'];
  /** The distance between the two. */
  absDiff: ['Binary', UnsignedType | SignedType, 'T'];
  /** `a / b`, rounded up. */
  divCeil: ['Binary', UnsignedType | SignedType, 'T'];
  /** The least multiple of `b` that is not below `a`. */
  nextMultipleOf: ['Binary', UnsignedType | SignedType, 'T'];
  /** The greatest common divisor of the magnitudes. */
  gcd: ['Binary', UnsignedType | SignedType, 'T'];
  /** The least common multiple of the magnitudes. */
  lcm: ['Binary', UnsignedType | SignedType, 'T'];
  /** Halfway between the two; a half rounds toward `a`. */
  midpoint: ['Binary', UnsignedType | SignedType, 'T'];
  /** The sine. */
  sin: ['Unary', FloatType, 'T'];
  /** The cosine. */
  cos: ['Unary', FloatType, 'T'];
  /** The tangent. */
  tan: ['Unary', FloatType, 'T'];
  /** The inverse sine. */
  asin: ['Unary', FloatType, 'T'];
  /** The inverse cosine. */
  acos: ['Unary', FloatType, 'T'];
  /** The inverse tangent. */
  atan: ['Unary', FloatType, 'T'];
  /** The angle of the point with y = `a` and x = `b`. */
  atan2: ['Binary', FloatType, 'T'];
  /** The hyperbolic sine. */
  sinh: ['Unary', FloatType, 'T'];
  /** The hyperbolic cosine. */
  cosh: ['Unary', FloatType, 'T'];
  /** The hyperbolic tangent. */
  tanh: ['Unary', FloatType, 'T'];
  /** The inverse hyperbolic sine. */
  asinh: ['Unary', FloatType, 'T'];
  /** The inverse hyperbolic cosine. */
  acosh: ['Unary', FloatType, 'T'];
  /** The inverse hyperbolic tangent. */
  atanh: ['Unary', FloatType, 'T'];
  /** e to the power `a`. */
  exp: ['Unary', FloatType, 'T'];
  /** 2 to the power `a`. */
  exp2: ['Unary', FloatType, 'T'];
  /** `exp(a) - 1`, accurate near zero. */
  expm1: ['Unary', FloatType, 'T'];
  /** The natural logarithm. */
  log: ['Unary', FloatType, 'T'];
  /** The base-2 logarithm. */
  log2: ['Unary', FloatType, 'T'];
  /** The base-10 logarithm. */
  log10: ['Unary', FloatType, 'T'];
  /** `log(1 + a)`, accurate near zero. */
  log1p: ['Unary', FloatType, 'T'];
  /** The binary exponent, as a float. */
  logb: ['Unary', FloatType, 'T'];
  /** The square root. */
  sqrt: ['Unary', FloatType, 'T'];
  /** The cube root. */
  cbrt: ['Unary', FloatType, 'T'];
  /** `a` to the power `b`. */
  pow: ['Binary', FloatType, 'T'];
  /** The length of the vector (`a`, `b`). */
  hypot: ['Binary', FloatType, 'T'];
  /** The error function. */
  erf: ['Unary', FloatType, 'T'];
  /** The complementary error function. */
  erfc: ['Unary', FloatType, 'T'];
  /** The gamma function. */
  tgamma: ['Unary', FloatType, 'T'];
  /** The logarithm of the gamma function's magnitude. */
  lgamma: ['Unary', FloatType, 'T'];
  /** Rounded down. */
  floor: ['Unary', FloatType, 'T'];
  /** Rounded up. */
  ceil: ['Unary', FloatType, 'T'];
  /** Rounded toward zero. */
  trunc: ['Unary', FloatType, 'T'];
  /** Rounded to nearest, halves to even. */
  nearbyint: ['Unary', FloatType, 'T'];
  /** Rounded to nearest, halves to even. */
  rint: ['Unary', FloatType, 'T'];
  /** The magnitude. */
  fabs: ['Unary', FloatType, 'T'];
  /** The remainder of a quotient rounded toward zero. */
  fmod: ['Binary', FloatType, 'T'];
  /** The remainder of a quotient rounded to nearest. */
  remainder: ['Binary', FloatType, 'T'];
  /** `a - b` if that is positive, else 0. */
  fdim: ['Binary', FloatType, 'T'];
  /** The smaller; a NaN loses to a number. */
  fmin: ['Binary', FloatType, 'T'];
  /** The larger; a NaN loses to a number. */
  fmax: ['Binary', FloatType, 'T'];
  /** The magnitude of `a` with the sign of `b`. */
  copysign: ['Binary', FloatType, 'T'];
  /** The next float after `a` toward `b`. */
  nextafter: ['Binary', FloatType, 'T'];
  /** `a * b + c`, rounded once. */
  fma: ['Ternary', FloatType, 'T'];
  /** `a` times 2 to the power `b`. */
  ldexp: ['Counted', FloatType, 'i32'];
  /** `a` times 2 to the power `b`. */
  scalbn: ['Counted', FloatType, 'i32'];
  /** `a` times 2 to the power `b`. */
  scalbln: ['Counted', FloatType, 'i64'];
  /** The nearest integer, halves away from zero. */
  lround: ['Unary', FloatType, 'i64'];
  /** The nearest integer, halves away from zero. */
  llround: ['Unary', FloatType, 'i64'];
  /** The nearest integer, halves to even. */
  lrint: ['Unary', FloatType, 'i64'];
  /** The nearest integer, halves to even. */
  llrint: ['Unary', FloatType, 'i64'];
  /** The binary exponent. */
  ilogb: ['Unary', FloatType, 'i32'];
  /** 0 NaN, 1 infinite, 2 zero, 3 subnormal, 4 normal. */
  fpclassify: ['Unary', FloatType, 'i32'];
  /** Whether it is a NaN. */
  isnan: ['Unary', FloatType, 'bool'];
  /** Whether it is infinite. */
  isinf: ['Unary', FloatType, 'bool'];
  /** Whether it is finite. */
  isfinite: ['Unary', FloatType, 'bool'];
  /** Whether it is finite and neither zero nor subnormal. */
  isnormal: ['Unary', FloatType, 'bool'];
  /** Whether the sign bit is set. */
  signbit: ['Unary', FloatType, 'bool'];
  /** Whether either is a NaN. */
  isunordered: ['Binary', FloatType, 'bool'];
  /** `a > b`. */
  isgreater: ['Binary', FloatType, 'bool'];
  /** `a >= b`. */
  isgreaterequal: ['Binary', FloatType, 'bool'];
  /** `a < b`. */
  isless: ['Binary', FloatType, 'bool'];
  /** `a <= b`. */
  islessequal: ['Binary', FloatType, 'bool'];
  /** `a < b` or `a > b`. */
  islessgreater: ['Binary', FloatType, 'bool'];
}
