'use strict';

// Exact arithmetic on bigints and on binary fractions, and the roundings that end it.

const abs = (x) => (x < 0n ? -x : x);
const bitLength = (x) => (x === 0n ? 0 : abs(x).toString(2).length);

const ROUNDINGS = [
  'toward_zero',
  'floor',
  'ceiling',
  'half_away_from_zero',
  'half_to_even',
  'away_from_zero',
  'half_toward_zero',
];

function divide(n, d, rounding) {
  const [toward, rest] = [n / d, abs(n % d)];
  if (rest === 0n) return toward;
  const negative = n < 0n !== d < 0n;
  const pastHalf = 2n * rest - abs(d);
  const away = {
    toward_zero: false,
    floor: negative,
    ceiling: !negative,
    half_away_from_zero: pastHalf >= 0n,
    half_to_even: pastHalf > 0n || (pastHalf === 0n && toward % 2n !== 0n),
    away_from_zero: true,
    half_toward_zero: pastHalf > 0n,
  }[rounding];
  return away ? toward + (negative ? -1n : 1n) : toward;
}

const view = new DataView(new ArrayBuffer(8));

/** A finite number as [m, e], worth m * 2^e. */
function split(x) {
  view.setFloat64(0, x);
  const bits = view.getBigUint64(0);
  const field = Number((bits >> 52n) & 0x7ffn);
  const m = BigInt.asUintN(52, bits) + (field === 0 ? 0n : 1n << 52n);
  return [x < 0 ? -m : m, Math.max(field, 1) - 1075];
}

/** Fractions as whole multiples of one power of two, followed by its exponent. */
function align(...fractions) {
  const least = Math.min(...fractions.map(([, e]) => e));
  return [...fractions.map(([m, e]) => m << BigInt(e - least)), least];
}

function powerOfTwo(e) {
  view.setBigUint64(0, e < -1022 ? 1n << BigInt(e + 1074) : BigInt(e + 1023) << 52n);
  return view.getFloat64(0);
}

/** The float of type T that is nearest to m * 2^e, ties to even. */
function nearest(T, m, e = 0) {
  const [sign, top] = [m < 0n ? -1 : 1, bitLength(m) + e];
  if (m === 0n || top < T.tinyExponent) return sign * 0;
  if (top > T.maxExponent + 1) return sign * Infinity;
  const unit = Math.max(top - T.precision, T.tinyExponent, e);
  const units = divide(abs(m), 1n << BigInt(unit - e), 'half_to_even');
  return T.round(sign * Number(units) * powerOfTwo(unit));
}

/** The float nearest to n / d * 2^e, for a positive d. One more bit tells a remainder from a tie. */
function nearestQuotient(T, n, d, e = 0) {
  const shift = bitLength(d) + T.precision;
  const scaled = abs(n) << BigInt(shift);
  const magnitude = 2n * (scaled / d) + (scaled % d === 0n ? 0n : 1n);
  return nearest(T, n < 0n ? -magnitude : magnitude, e - shift - 1);
}

/** A finite number as a bigint. */
function toWhole(x, rounding) {
  const [m, e] = split(x);
  return e >= 0 ? m << BigInt(e) : divide(m, 1n << BigInt(-e), rounding);
}

/** A float's place among those of its type, so that neighbours differ by one. Both zeros are 0. */
function rankOf(T, x) {
  view.setBigUint64(0, 0n);
  if (T.bits === 32) view.setFloat32(4, Math.abs(x));
  else view.setFloat64(0, Math.abs(x));
  return x < 0 ? -view.getBigUint64(0) : view.getBigUint64(0);
}

function withRank(T, rank) {
  view.setBigUint64(0, abs(rank));
  return (rank < 0n ? -1 : 1) * (T.bits === 32 ? view.getFloat32(4) : view.getFloat64(0));
}

module.exports = {
  ...{ abs, bitLength, ROUNDINGS, divide },
  ...{ split, align, nearest, nearestQuotient, toWhole, rankOf, withRank },
};
