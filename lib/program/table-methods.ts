// Made from lib/core/operations.ts by `npm run generate`. Do not edit.

import type { FloatType, SignedType, UnsignedType } from '../core/element-types';
import type { BinaryMethod, CountedMethod, TernaryMethod, UnaryMethod } from './expression-types';

/** The element-wise operations as methods. The expression itself is `a`. */
export interface TableMethods<T, N> {
  /** `a << b`. Fails if `b` reaches the width or a one-bit is lost. */
  readonly shl: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** `a >> b`. Fails if `b` reaches the width. */
  readonly shr: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** The bits set in both. */
  readonly bitAnd: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** The bits set in either. */
  readonly bitOr: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** The bits set in exactly one. */
  readonly bitXor: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** Every bit inverted. */
  readonly bitNot: UnaryMethod<T, N, UnsignedType, 'T'>;
  /** Whether exactly one bit is set. */
  readonly hasSingleBit: UnaryMethod<T, N, UnsignedType, 'bool'>;
  /** Whether it is a power of two. */
  readonly isPower2: UnaryMethod<T, N, UnsignedType, 'bool'>;
  /** The least power of two that is not below it. */
  readonly bitCeil: UnaryMethod<T, N, UnsignedType, 'T'>;
  /** The greatest power of two that is not above it; 0 for 0. */
  readonly bitFloor: UnaryMethod<T, N, UnsignedType, 'T'>;
  /** The position of the top one-bit, counted from 1. */
  readonly bitWidth: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The number of one-bits. */
  readonly popcount: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The number of leading zeros. */
  readonly countlZero: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The number of leading ones. */
  readonly countlOne: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The number of trailing zeros. */
  readonly countrZero: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The number of trailing ones. */
  readonly countrOne: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** Rotated left; a negative count turns the other way. */
  readonly rotl: CountedMethod<T, N, UnsignedType, 'i32'>;
  /** Rotated right; a negative count turns the other way. */
  readonly rotr: CountedMethod<T, N, UnsignedType, 'i32'>;
  /** The bytes in reverse order. */
  readonly byteswap: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The bits in reverse order. */
  readonly bitswap: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** To big-endian byte order. */
  readonly toBe: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** From big-endian byte order. */
  readonly fromBe: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** To little-endian byte order: a copy. */
  readonly toLe: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** From little-endian byte order: a copy. */
  readonly fromLe: UnaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The square root, rounded down. */
  readonly isqrt: UnaryMethod<T, N, UnsignedType, 'T'>;
  /** Whether it is a power of ten. */
  readonly isPower10: UnaryMethod<T, N, UnsignedType, 'bool'>;
  /** The base-2 logarithm, rounded down. */
  readonly ilog2: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The base-10 logarithm, rounded down. */
  readonly ilog10: UnaryMethod<T, N, UnsignedType, 'i32'>;
  /** The logarithm of `a` in base `b`, rounded down. */
  readonly ilog: BinaryMethod<T, N, UnsignedType, 'i32'>;
  /** `a` to the power `b`. */
  readonly ipow: BinaryMethod<T, N, UnsignedType, 'T'>;
  /** The distance between the two. */
  readonly absDiff: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** `a / b`, rounded up. */
  readonly divCeil: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The least multiple of `b` that is not below `a`. */
  readonly nextMultipleOf: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The greatest common divisor of the magnitudes. */
  readonly gcd: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The least common multiple of the magnitudes. */
  readonly lcm: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** Halfway between the two; a half rounds toward `a`. */
  readonly midpoint: BinaryMethod<T, N, UnsignedType | SignedType, 'T'>;
  /** The sine. */
  readonly sin: UnaryMethod<T, N, FloatType, 'T'>;
  /** The cosine. */
  readonly cos: UnaryMethod<T, N, FloatType, 'T'>;
  /** The tangent. */
  readonly tan: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse sine. */
  readonly asin: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse cosine. */
  readonly acos: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse tangent. */
  readonly atan: UnaryMethod<T, N, FloatType, 'T'>;
  /** The angle of the point with y = `a` and x = `b`. */
  readonly atan2: BinaryMethod<T, N, FloatType, 'T'>;
  /** The hyperbolic sine. */
  readonly sinh: UnaryMethod<T, N, FloatType, 'T'>;
  /** The hyperbolic cosine. */
  readonly cosh: UnaryMethod<T, N, FloatType, 'T'>;
  /** The hyperbolic tangent. */
  readonly tanh: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse hyperbolic sine. */
  readonly asinh: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse hyperbolic cosine. */
  readonly acosh: UnaryMethod<T, N, FloatType, 'T'>;
  /** The inverse hyperbolic tangent. */
  readonly atanh: UnaryMethod<T, N, FloatType, 'T'>;
  /** e to the power `a`. */
  readonly exp: UnaryMethod<T, N, FloatType, 'T'>;
  /** 2 to the power `a`. */
  readonly exp2: UnaryMethod<T, N, FloatType, 'T'>;
  /** `exp(a) - 1`, accurate near zero. */
  readonly expm1: UnaryMethod<T, N, FloatType, 'T'>;
  /** The natural logarithm. */
  readonly log: UnaryMethod<T, N, FloatType, 'T'>;
  /** The base-2 logarithm. */
  readonly log2: UnaryMethod<T, N, FloatType, 'T'>;
  /** The base-10 logarithm. */
  readonly log10: UnaryMethod<T, N, FloatType, 'T'>;
  /** `log(1 + a)`, accurate near zero. */
  readonly log1p: UnaryMethod<T, N, FloatType, 'T'>;
  /** The binary exponent, as a float. */
  readonly logb: UnaryMethod<T, N, FloatType, 'T'>;
  /** The square root. */
  readonly sqrt: UnaryMethod<T, N, FloatType, 'T'>;
  /** The cube root. */
  readonly cbrt: UnaryMethod<T, N, FloatType, 'T'>;
  /** `a` to the power `b`. */
  readonly pow: BinaryMethod<T, N, FloatType, 'T'>;
  /** The length of the vector (`a`, `b`). */
  readonly hypot: BinaryMethod<T, N, FloatType, 'T'>;
  /** The error function. */
  readonly erf: UnaryMethod<T, N, FloatType, 'T'>;
  /** The complementary error function. */
  readonly erfc: UnaryMethod<T, N, FloatType, 'T'>;
  /** The gamma function. */
  readonly tgamma: UnaryMethod<T, N, FloatType, 'T'>;
  /** The logarithm of the gamma function's magnitude. */
  readonly lgamma: UnaryMethod<T, N, FloatType, 'T'>;
  /** Rounded down. */
  readonly floor: UnaryMethod<T, N, FloatType, 'T'>;
  /** Rounded up. */
  readonly ceil: UnaryMethod<T, N, FloatType, 'T'>;
  /** Rounded toward zero. */
  readonly trunc: UnaryMethod<T, N, FloatType, 'T'>;
  /** Rounded to nearest, halves to even. */
  readonly nearbyint: UnaryMethod<T, N, FloatType, 'T'>;
  /** Rounded to nearest, halves to even. */
  readonly rint: UnaryMethod<T, N, FloatType, 'T'>;
  /** The magnitude. */
  readonly fabs: UnaryMethod<T, N, FloatType, 'T'>;
  /** The remainder of a quotient rounded toward zero. */
  readonly fmod: BinaryMethod<T, N, FloatType, 'T'>;
  /** The remainder of a quotient rounded to nearest. */
  readonly remainder: BinaryMethod<T, N, FloatType, 'T'>;
  /** `a - b` if that is positive, else 0. */
  readonly fdim: BinaryMethod<T, N, FloatType, 'T'>;
  /** The smaller; a NaN loses to a number. */
  readonly fmin: BinaryMethod<T, N, FloatType, 'T'>;
  /** The larger; a NaN loses to a number. */
  readonly fmax: BinaryMethod<T, N, FloatType, 'T'>;
  /** The magnitude of `a` with the sign of `b`. */
  readonly copysign: BinaryMethod<T, N, FloatType, 'T'>;
  /** The next float after `a` toward `b`. */
  readonly nextafter: BinaryMethod<T, N, FloatType, 'T'>;
  /** `a * b + c`, rounded once. */
  readonly fma: TernaryMethod<T, N, FloatType, 'T'>;
  /** `a` times 2 to the power `b`. */
  readonly ldexp: CountedMethod<T, N, FloatType, 'i32'>;
  /** `a` times 2 to the power `b`. */
  readonly scalbn: CountedMethod<T, N, FloatType, 'i32'>;
  /** `a` times 2 to the power `b`. */
  readonly scalbln: CountedMethod<T, N, FloatType, 'i64'>;
  /** The nearest integer, halves away from zero. */
  readonly lround: UnaryMethod<T, N, FloatType, 'i64'>;
  /** The nearest integer, halves away from zero. */
  readonly llround: UnaryMethod<T, N, FloatType, 'i64'>;
  /** The nearest integer, halves to even. */
  readonly lrint: UnaryMethod<T, N, FloatType, 'i64'>;
  /** The nearest integer, halves to even. */
  readonly llrint: UnaryMethod<T, N, FloatType, 'i64'>;
  /** The binary exponent. */
  readonly ilogb: UnaryMethod<T, N, FloatType, 'i32'>;
  /** 0 NaN, 1 infinite, 2 zero, 3 subnormal, 4 normal. */
  readonly fpclassify: UnaryMethod<T, N, FloatType, 'i32'>;
  /** Whether it is a NaN. */
  readonly isnan: UnaryMethod<T, N, FloatType, 'bool'>;
  /** Whether it is infinite. */
  readonly isinf: UnaryMethod<T, N, FloatType, 'bool'>;
  /** Whether it is finite. */
  readonly isfinite: UnaryMethod<T, N, FloatType, 'bool'>;
  /** Whether it is finite and neither zero nor subnormal. */
  readonly isnormal: UnaryMethod<T, N, FloatType, 'bool'>;
  /** Whether the sign bit is set. */
  readonly signbit: UnaryMethod<T, N, FloatType, 'bool'>;
  /** Whether either is a NaN. */
  readonly isunordered: BinaryMethod<T, N, FloatType, 'bool'>;
  /** `a > b`. */
  readonly isgreater: BinaryMethod<T, N, FloatType, 'bool'>;
  /** `a >= b`. */
  readonly isgreaterequal: BinaryMethod<T, N, FloatType, 'bool'>;
  /** `a < b`. */
  readonly isless: BinaryMethod<T, N, FloatType, 'bool'>;
  /** `a <= b`. */
  readonly islessequal: BinaryMethod<T, N, FloatType, 'bool'>;
  /** `a < b` or `a > b`. */
  readonly islessgreater: BinaryMethod<T, N, FloatType, 'bool'>;
}
