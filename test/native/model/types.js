'use strict';

// The model's numbers: a BigInt for an integer, and for a float its bits, as a BigInt too.

const integerTypes = [false, true].flatMap((signed) =>
  [8, 16, 32, 64, 128].map((bits) => {
    const span = 1n << BigInt(bits);
    const min = signed ? -span / 2n : 0n;
    const wrap = (x) => (signed ? BigInt.asIntN(bits, x) : BigInt.asUintN(bits, x));
    return { name: `${signed ? 'i' : 'u'}${bits}`, bits, signed, min, max: min + span - 1n, wrap };
  }),
);

function floatType(bits, digits, Floats, Words) {
  const floats = new Floats(1);
  const words = new Words(floats.buffer);
  return {
    name: `f${bits}`,
    bits,
    digits,
    isFloat: true,
    decode(pattern) {
      words[0] = bits === 32 ? Number(pattern) : pattern;
      return floats[0];
    },
    encode(value) {
      floats[0] = value;
      return BigInt(words[0]);
    },
    round: bits === 32 ? Math.fround : (value) => value,
  };
}

const floatTypes = [
  floatType(32, 24, Float32Array, Uint32Array),
  floatType(64, 53, Float64Array, BigUint64Array),
];

const abs = (x) => (x < 0n ? -x : x);
const bitLength = (x) => (x === 0n ? 0 : x.toString(2).length);

/** An integer or a truth value as the driver prints it. */
const show = (x) => BigInt.asUintN(128, BigInt(x)).toString(16);

/** The error for a result beyond the limits, or for an infinite one. */
function outOfRange(type, operation, below) {
  const kind = below ? 'underflow: Underflow' : 'overflow: Overflow';
  return `${kind} detected in ${type.name} ${operation}`;
}

/** n / d under the rounding mode of that number. */
function divide(n, d, mode) {
  if (d < 0n) return divide(-n, -d, mode);
  const floor = n / d - (n % d < 0n ? 1n : 0n);
  const twiceRest = 2n * (n - floor * d);
  if (twiceRest === 0n) return floor;
  const nearest = (tieGoesUp) => twiceRest > d || (twiceRest === d && tieGoesUp);
  const up = [n < 0n, false, true, nearest(n > 0n), nearest(floor % 2n !== 0n)][mode];
  return up ? floor + 1n : floor;
}

const modes = { towardZero: 0, floor: 1, ceiling: 2, halfAway: 3, halfEven: 4 };

/** A finite number as an exact numerator and denominator. */
function fractionOf(value) {
  let denominator = 1n;
  for (; !Number.isInteger(value); value *= 2) denominator *= 2n;
  return [BigInt(value), denominator];
}

/** The truth values of < <= == != >= > and of the three orders of <=>, one bit each. */
function compare(a, b) {
  const answers = [a < b, a <= b, a === b, a !== b, a >= b, a > b, a < b, a === b, a > b];
  return show(answers.reduce((bits, answer, place) => bits | (answer << place), 0));
}

module.exports = {
  abs,
  bitLength,
  compare,
  divide,
  floatTypes,
  fractionOf,
  integerTypes,
  modes,
  outOfRange,
  show,
};
