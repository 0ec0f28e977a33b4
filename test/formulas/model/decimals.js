'use strict';

// Decimal arithmetic, comparison and conversion, on exact fractions: [numerator, denominator].

const { RELATIONS, cast: castElement } = require('../../conformance/model');
const { abs, divide, nearestQuotient, split } = require('../../conformance/model/exact');
const { Failure } = require('../../conformance/model/types');
const { BOOL, TYPES, decimal, fits, isDecimal, scaleOf, tenTo } = require('./types');

const fractionOf = (type, value) => [value, tenTo(scaleOf(type))];

const ARITHMETIC = {
  add: ([a, p], [b, q]) => [a * q + b * p, p * q],
  sub: ([a, p], [b, q]) => [a * q - b * p, p * q],
  mul: ([a, p], [b, q]) => [a * b, p * q],
  div: ([a, p], [b, q]) => [a * q, p * b],
  mulDiv: ([a, p], [b, q], [c, r]) => [a * b * r, p * q * c],
  mod: ([a, p], [b, q]) => (b === 0n ? [0n, 0n] : [(a * q) % (b * p), p * q]),
  neg: ([a, p]) => [-a, p],
  abs: ([a, p]) => [abs(a), p],
  round: (x) => x,
  least: ([a, p], [b, q]) => (a * q <= b * p ? [a, p] : [b, q]),
  greatest: ([a, p], [b, q]) => (a * q >= b * p ? [a, p] : [b, q]),
};

function resultType(name, types, scale) {
  if (scale !== undefined) return decimal(undefined, Math.max(scale, 0));
  const scales = types.map(scaleOf);
  const declared = types.every((type) => isDecimal(type) && type.precision);
  const [a, b] = types;
  if (name === 'mul') {
    return decimal(declared ? a.precision + b.precision : undefined, scales[0] + scales[1]);
  }
  const larger = Math.max(...scales);
  if (!declared || !['add', 'sub'].includes(name)) return decimal(undefined, larger);
  return decimal(Math.max(a.precision - a.scale, b.precision - b.scale) + larger + 1, larger);
}

const judge = (type, value) =>
  fits(type, value) ? value : new Failure(value < 0n ? 'underflow' : 'overflow');

/** The fraction as a value of the type, rounded once. */
function settle(type, [n, d], rounding = 'toward_zero') {
  if (d === 0n) return new Failure('domain');
  return judge(type, divide(n * tenTo(scaleOf(type)), d, rounding));
}

/** The multiple of `unit` that the fraction rounds to, as a value of the type. */
function roundTo(type, [a, p], [unit, q], rounding) {
  if (unit <= 0n) return new Failure('domain');
  return settle(type, [divide(a * q, p * unit, rounding) * unit, q]);
}

function floatFraction(x) {
  const [m, e] = split(x);
  return e >= 0 ? [m << BigInt(e), 1n] : [m, 1n << BigInt(-e)];
}

/**
 * What a float counts as at a scale: the decimal of the fewest places, up to one more than the scale,
 * that reads back as the float, unless two do. If it has too many digits to be the only such decimal, a float that
 * is exactly one of them stays as it is.
 */
function writtenFraction(type, x, scale) {
  const [n, d] = floatFraction(x);
  for (let places = 0; places <= scale + 1; places++) {
    const unit = tenTo(places);
    const around = new Set(['floor', 'ceiling'].map((rounding) => divide(n * unit, d, rounding)));
    const [digits, other] = [...around].filter((each) => nearestQuotient(type, each, unit) === x);
    if (digits === undefined) continue;
    if (other !== undefined) break;
    const isLong = abs(digits) >= tenTo(type.name === 'f32' ? 6 : 15);
    return isLong && (n * tenTo(scale + 1)) % d === 0n ? [n, d] : [digits, unit];
  }
  return [n, d];
}

/** As between element types, every conversion that fails is a domain error. */
function cast(from, to, x, rounding) {
  if (to === BOOL) {
    const [zero, one] = from.float ? [0, 1] : [0n, tenTo(scaleOf(from))];
    return x === zero || x === one ? BigInt(x === one) : new Failure('domain');
  }
  if (from === BOOL) return cast(TYPES.u8, to, x, rounding);
  if (!isDecimal(from) && !isDecimal(to)) return castElement(from.name, to.name, x, rounding);
  if (to.float) return nearestQuotient(to, ...fractionOf(from, x));
  if (from.float && !Number.isFinite(x)) return new Failure('domain');
  const [n, d] = from.float ? writtenFraction(from, x, to.scale) : fractionOf(from, x);
  const scaled = n * tenTo(scaleOf(to));
  const result = divide(scaled, d, rounding ?? 'toward_zero');
  return fits(to, result) && (rounding || scaled % d === 0n) ? result : new Failure('domain');
}

function compare(name, typeA, a, typeB, b) {
  if (typeof a !== 'bigint') return RELATIONS[name](a, b);
  return RELATIONS[name](a * tenTo(scaleOf(typeB)), b * tenTo(scaleOf(typeA)));
}

module.exports = {
  ...{ ARITHMETIC, fractionOf, resultType },
  ...{ judge, settle, roundTo, cast, compare },
};
