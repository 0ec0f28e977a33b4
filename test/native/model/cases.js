'use strict';

// Operands to try: values at the edges, and random ones that are the same on every run.

function randomBits(seed) {
  let state = BigInt(seed);
  const word = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return state >> 32n;
  };
  return (bits) =>
    BigInt.asUintN(
      bits,
      [0, 1, 2, 3].reduce((x) => (x << 32n) | word(), 0n),
    );
}

/** The few values that most failures involve. */
function corners(type) {
  if (!type.isFloat) {
    const half = 1n << BigInt(type.bits / 2);
    return [type.min, -1n, 0n, 1n, 11n, half, type.max - 27n, type.max].map(type.wrap);
  }
  const infinity = type.encode(Infinity);
  const values = [0, -0, 1, -1, 1000, Infinity, -Infinity, NaN].map(type.encode);
  // The least subnormal, the greatest finite value, and a signalling NaN.
  return [...values, 1n, infinity - 1n, infinity + 1n];
}

function edges(type) {
  const around = (x) => [x - 1n, x, x + 1n];
  if (type.isFloat) {
    const sizes = [0.25, 0.5, 1.5, 2.5, 3, 127.5, 255.5, 2 ** 31, 2 ** 63, 2 ** 64, 2 ** 127];
    const leastNormal = 1n << BigInt(type.digits - 1);
    const patterns = [...sizes.map(type.encode), 3n, leastNormal - 1n, leastNormal];
    const signBit = 1n << BigInt(type.bits - 1);
    return [...new Set([...corners(type), ...patterns].flatMap((x) => [x, x ^ signBit]))];
  }
  const width = BigInt(type.bits);
  const centres = [1n, 10n, width, 1n << (width / 2n - 1n), 1n << (width / 2n), type.max / 2n];
  const values = [...corners(type), ...[...centres, type.max].flatMap(around)];
  return [...new Set(values.flatMap((x) => [x, -x]).map(type.wrap))];
}

/** Where the functions of one operand and the conversions change their answer. */
function thresholds(type) {
  const powers = (base, count) => Array.from({ length: count }, (_, n) => base ** BigInt(n));
  if (type.isFloat) {
    const limits = [7, 8, 15, 16, 31, 32, 63, 64, 127, 128].map((n) => type.encode(2 ** n));
    const f32Halfway = type.encode(2 ** 128 - 2 ** 103);
    const signBit = 1n << BigInt(type.bits - 1);
    return [...limits, f32Halfway].flatMap((x) => [
      x - 1n,
      x,
      x + 1n,
      x | signBit,
      (x + 1n) | signBit,
    ]);
  }
  const twos = powers(2n, type.bits + 1);
  const floatTies = twos.slice(-3).flatMap((x) => [x + (x >> 24n), x + (x >> 53n), x - (x >> 25n)]);
  const centres = [...twos, ...powers(10n, 39), ...floatTies];
  return [...new Set(centres.flatMap((x) => [x - 1n, x, x + 1n, -x, -x - 1n]).map(type.wrap))];
}

function randomValue(type, random) {
  if (type.isFloat) {
    return random(1) ? random(type.bits) : type.encode(Number(random(20) - 500_000n) / 4096);
  }
  // Of every length, or nearly all products would overflow.
  const size = random(1 + (Number(random(16)) % type.bits));
  return type.wrap(random(type.signed ? 1 : 3) === 0n ? -size : size);
}

/** Every choice of `arity` operands from `values`, as [a, b, c, rounding mode]. */
function grid(values, arity, roundingModes = [0]) {
  const axis = (place) => (place < arity ? values : [0n]);
  return axis(0).flatMap((a) =>
    axis(1).flatMap((b) => axis(2).flatMap((c) => roundingModes.map((mode) => [a, b, c, mode]))),
  );
}

function randomCases(type, count) {
  const random = randomBits(type.bits);
  const value = () => randomValue(type, random);
  return Array.from({ length: count }, (_, n) => [value(), value(), value(), n % 5]);
}

module.exports = { corners, edges, grid, randomCases, thresholds };
