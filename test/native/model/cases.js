'use strict';

// Operands for the driver, with a float as its bits. It throws an exception or makes a launch for each
// failing case, so these lists are shorter than those that Node's tests use.

const { Random, range } = require('../../conformance/inputs');
const { ROUNDINGS } = require('../../conformance/model/exact');
const { encode, signBit } = require('./bits');

/** The few values that most failures involve. */
function corners(type) {
  if (!type.float) {
    const half = 1n << BigInt(type.bits / 2);
    return [type.min, -1n, 0n, 1n, 11n, half, type.max - 27n, type.max].map(type.wrap);
  }
  const infinity = encode(type, Infinity);
  const values = [0, -0, 1, -1, 1000, Infinity, -Infinity, NaN].map((x) => encode(type, x));
  // The least subnormal, the greatest finite value, and a signalling NaN.
  return [...values, 1n, infinity - 1n, infinity + 1n];
}

function edges(type) {
  const around = (x) => [x - 1n, x, x + 1n];
  if (type.float) {
    const sizes = [0.25, 0.5, 1.5, 2.5, 3, 127.5, 255.5, 2 ** 31, 2 ** 63, 2 ** 64, 2 ** 127];
    const leastNormal = 1n << BigInt(type.precision - 1);
    const patterns = [...sizes.map((x) => encode(type, x)), 3n, leastNormal - 1n, leastNormal];
    return [...new Set([...corners(type), ...patterns].flatMap((x) => [x, x ^ signBit(type)]))];
  }
  const width = BigInt(type.bits);
  const centres = [1n, 10n, width, 1n << (width / 2n - 1n), 1n << (width / 2n), type.max / 2n];
  const values = [...corners(type), ...[...centres, type.max].flatMap(around)];
  return [...new Set(values.flatMap((x) => [x, -x]).map(type.wrap))];
}

/** Where the functions of one operand and the conversions change their answer. */
function thresholds(type) {
  const powers = (base, count) => Array.from({ length: count }, (_, n) => base ** BigInt(n));
  if (type.float) {
    const limits = [7, 8, 15, 16, 31, 32, 63, 64, 127, 128].map((n) => encode(type, 2 ** n));
    const f32Halfway = encode(type, 2 ** 128 - 2 ** 103);
    return [...limits, f32Halfway].flatMap((x) => [
      x - 1n,
      x,
      x + 1n,
      x | signBit(type),
      (x + 1n) | signBit(type),
    ]);
  }
  const twos = powers(2n, type.bits + 1);
  const floatTies = twos.slice(-3).flatMap((x) => [x + (x >> 24n), x + (x >> 53n), x - (x >> 25n)]);
  const centres = [...twos, ...powers(10n, 39), ...floatTies];
  return [...new Set(centres.flatMap((x) => [x - 1n, x, x + 1n, -x, -x - 1n]).map(type.wrap))];
}

/** Every choice of `arity` operands from `values`, as [a, b, c, rounding mode]. */
function grid(values, arity, roundingModes = [0]) {
  const axis = (place) => (place < arity ? values : [0n]);
  return axis(0).flatMap((a) =>
    axis(1).flatMap((b) => axis(2).flatMap((c) => roundingModes.map((mode) => [a, b, c, mode]))),
  );
}

function randomCases(type, count) {
  const random = new Random(`driver ${type.name}`);
  const value = () => {
    if (!type.float) return random.value(type.name);
    // Any bits at all include NaNs of every kind.
    return random.below(2) ? random.bits(type.bits) : encode(type, random.value(type.name));
  };
  return range(count, (n) => [value(), value(), value(), n % ROUNDINGS.length]);
}

module.exports = { corners, edges, grid, randomCases, thresholds };
