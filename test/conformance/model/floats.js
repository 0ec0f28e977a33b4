'use strict';

// Each float operation: (type, ...operands) gives a value or a Failure. A double has more than twice
// the precision of a float, so rounding its + - * / and square root to f32 is the same as rounding once.

const { align, bitLength, divide, nearest, rankOf, split, toWhole, withRank } = require('./exact');
const special = require('./special');
const { Failure, SNAN, TYPES, domain, outOfRange } = require('./types');

const { isFinite: finite, isNaN: nan } = Number;
const negative = (x) => x < 0 || Object.is(x, -0);
const copysign = (x, sign) => (negative(sign) ? -Math.abs(x) : Math.abs(x));

const arithmetic = (operation, compute) => (T, left, right) => {
  const [a, b] = [+left, +right];
  const result = T.round(compute(a, b));
  if (finite(result)) return result;
  const under = { wrapping: result };
  const fail = (what) => new Failure('domain', `${what} detected in ${T.name} ${operation}`, under);
  if (left === SNAN || right === SNAN || (nan(result) && !nan(a) && !nan(b))) {
    return fail('Invalid operation (IEEE 754-2008 section 7.2)');
  }
  if (operation === 'division' && b === 0 && finite(a)) return fail('Division by zero');
  return nan(result) ? fail('Operation with NAN') : outOfRange(T, operation, result < 0, under);
};

const undefinedFor = (T, name) => domain(`Domain error detected in ${T.name} ${name}`);

function judge(T, name, result) {
  if (finite(result)) return result;
  return nan(result) ? undefinedFor(T, name) : outOfRange(T, name, result < 0);
}

function exponentOf(x) {
  const [m, e] = split(x);
  return bitLength(m) + e - 1;
}

const whole = (rounding) => (T, x) => (finite(x) ? copysign(Number(toWhole(x, rounding)), x) : x);

function scale(T, x, n) {
  if (!finite(x) || x === 0) return x;
  const [m, e] = split(x);
  return nearest(T, m, e + n);
}

function fma(T, a, b, c) {
  if (!finite(a) || !finite(b) || a === 0 || b === 0) return a * b + c;
  if (!finite(c)) return c;
  const [[m, e], [n, f]] = [split(a), split(b)];
  const [product, addend, unit] = align([m * n, e + f], split(c));
  return nearest(T, product + addend, unit);
}

function remainder(T, a, b) {
  if (!finite(a) || !finite(b) || b === 0) return a % b;
  const [n, d, unit] = align(split(a), split(b));
  return nearest(T, n - d * divide(n, d, 'half_to_even'), unit) || copysign(0, a);
}

function nextafter(T, a, b) {
  if (nan(a) || nan(b)) return NaN;
  return a === b ? b : withRank(T, rankOf(T, a) + (b > a ? 1n : -1n)) || copysign(0, a);
}

/** JavaScript gives NaN for these powers of 1 and -1, and C gives 1. */
const pow = (T, a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);
const preferNumber = (pick) => (T, a, b) => (nan(a) ? b : nan(b) ? a : pick(a, b));

const extreme = (pick) => (T, a, b) =>
  nan(+a) || nan(+b) ? domain(`Operation with NAN detected in ${T.name} comparison`) : pick(a, b);

const AS_IN_JAVASCRIPT =
  `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1
  log log2 log10 log1p sqrt cbrt hypot floor ceil trunc abs`.split(/\s+/);

/** The functions of the C library, whose result alone is judged. */
const LIBRARY = {
  ...Object.fromEntries(AS_IN_JAVASCRIPT.map((name) => [name, (T, ...x) => Math[name](...x)])),
  ...special,
  exp2: (T, x) => (Number.isInteger(x) ? scale(T, 1, x) : 2 ** x),
  logb: (T, x) => (finite(x) && x !== 0 ? exponentOf(x) : Math.log(Math.abs(x))),
  pow,
  round: whole('half_away_from_zero'),
  nearbyint: whole('half_to_even'),
  rint: whole('half_to_even'),
  fabs: (T, x) => Math.abs(x),
  fmod: (T, a, b) => a % b,
  remainder,
  fdim: (T, a, b) => (a <= b ? 0 : a - b),
  fmin: preferNumber(Math.min),
  fmax: preferNumber(Math.max),
  copysign: (T, a, b) => copysign(a, b),
  nextafter,
  fma,
  ldexp: scale,
  scalbn: scale,
  scalbln: scale,
};

const isnormal = (x, T) => finite(x) && Math.abs(x) >= T.normal;

const PREDICATES = {
  isnan: (T, x) => nan(x),
  isinf: (T, x) => Math.abs(x) === Infinity,
  isfinite: (T, x) => finite(x),
  isnormal: (T, x) => isnormal(x, T),
  signbit: (T, x) => negative(x),
  isunordered: (T, a, b) => nan(a) || nan(b),
  isgreater: (T, a, b) => a > b,
  isgreaterequal: (T, a, b) => a >= b,
  isless: (T, a, b) => a < b,
  islessequal: (T, a, b) => a <= b,
  islessgreater: (T, a, b) => a < b || a > b,
};

const toLong = (name, rounding) => (T, x) => {
  if (!finite(x)) return undefinedFor(T, name);
  const result = toWhole(x, rounding);
  return TYPES.i64.wrap(result) === result ? result : outOfRange(T, name, x < 0);
};

function fpclassify(T, x) {
  return BigInt([nan(+x), !finite(x), x === 0, !isnormal(x, T), true].indexOf(true));
}

function each(functions, finish) {
  const entries = Object.entries(functions).map(([name, compute]) => [
    name,
    (T, ...operands) => finish(T, name, compute(T, ...operands.map(Number))),
  ]);
  return Object.fromEntries(entries);
}

module.exports = {
  add: arithmetic('addition', (a, b) => a + b),
  sub: arithmetic('subtraction', (a, b) => a - b),
  mul: arithmetic('multiplication', (a, b) => a * b),
  div: arithmetic('division', (a, b) => a / b),
  // IEEE 754 makes negation a change of sign, not arithmetic, so it signals nothing.
  neg: (T, x) => -x,
  least: extreme(Math.min),
  greatest: extreme(Math.max),
  ...each(LIBRARY, (T, name, result) => judge(T, name, T.round(result))),
  ...each(PREDICATES, (T, name, holds) => BigInt(holds)),
  lround: toLong('lround', 'half_away_from_zero'),
  llround: toLong('llround', 'half_away_from_zero'),
  lrint: toLong('lrint', 'half_to_even'),
  llrint: toLong('llrint', 'half_to_even'),
  ilogb: (T, x) => (finite(x) && x !== 0 ? BigInt(exponentOf(x)) : undefinedFor(T, 'ilogb')),
  fpclassify,
  identity: (T, x) => +x,
};
