// safe-sycl/arrow: the operations and formulas on apache-arrow's vectors and tables. Importing it does
// not load apache-arrow.

import { functionsUsing } from './entry';
import { OPERATIONS } from './functions';
import { requiredLibrary } from './library';

export { column } from '../api/column';
export { decimal } from '../core/decimal-type';
export { fromCsv } from '../api/sources/from-csv';
export { fromRows } from '../api/rows/from-rows';
export { duration, timestamp } from '../core/time-type';
export { nullable } from '../core/schema';
export { count, lit, rowIndex, when } from '../api/tables/formulas';
export { desc } from '../api/tables/steps';
export { lookup } from './formulas';
export { toRows } from './rows';
export {
  cast,
  checkBounds,
  cumsum,
  dot,
  max,
  mean,
  min,
  removeTrailingZeros,
  sum,
} from './functions';
export const { from, fromIPC, toArrow } = functionsUsing(requiredLibrary);

// prettier-ignore
export const {
  add, sub, mul, div, mod, neg, abs, mulDiv, eq, ne, lt, le, gt, ge, shl, shr, bitAnd, bitOr,
  bitXor, bitNot, hasSingleBit, isPower2, bitCeil, bitFloor, bitWidth, popcount, countlZero,
  countlOne, countrZero, countrOne, rotl, rotr, byteswap, bitswap, toBe, fromBe, toLe, fromLe,
  isqrt, isPower10, ilog2, ilog10, ilog, ipow, absDiff, divCeil, nextMultipleOf, gcd, lcm,
  midpoint, sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh, exp,
  exp2, expm1, log, log2, log10, log1p, logb, sqrt, cbrt, pow, hypot, erf, erfc, tgamma, lgamma,
  floor, ceil, trunc, round, nearbyint, rint, fabs, fmod, remainder, fdim, fmin, fmax, copysign,
  nextafter, fma, ldexp, scalbn, scalbln, lround, llround, lrint, llrint, ilogb, fpclassify,
  isnan, isinf, isfinite, isnormal, signbit, isunordered, isgreater, isgreaterequal, isless,
  islessequal, islessgreater, saturating, wrapping, overflowing, checked, widening,
} = OPERATIONS;
