'use strict';

// The model's values. An integer is a bigint, a float is a number, and a failed check is a Failure.
// Nothing in this folder uses the package, so the two cannot share a mistake.

const WIDTHS = [8, 16, 32, 64, 128];
const UNSIGNED = WIDTHS.map((bits) => `u${bits}`);
const SIGNED = WIDTHS.map((bits) => `i${bits}`);
const INTEGERS = [...UNSIGNED, ...SIGNED];
const FLOATS = ['f32', 'f64'];
const ALL = [...INTEGERS, ...FLOATS];

function integerType(name) {
  const bits = Number(name.slice(1));
  const signed = name[0] === 'i';
  const min = signed ? -(2n ** BigInt(bits - 1)) : 0n;
  const wrap = (x) => (signed ? BigInt.asIntN(bits, x) : BigInt.asUintN(bits, x));
  return { name, bits, signed, min, max: min + 2n ** BigInt(bits) - 1n, zero: 0n, wrap };
}

function floatType(name, precision, maxExponent, round) {
  const max = (2 - 2 ** (1 - precision)) * 2 ** maxExponent;
  const tinyExponent = 2 - maxExponent - precision;
  const tiny = name === 'f32' ? 2 ** tinyExponent : Number.MIN_VALUE;
  const normal = tiny * 2 ** (precision - 1);
  const limits = { min: -max, max, tiny, normal, maxExponent, tinyExponent };
  return { name, bits: Number(name.slice(1)), float: true, precision, zero: 0, round, ...limits };
}

const TYPES = {
  ...Object.fromEntries(INTEGERS.map((name) => [name, integerType(name)])),
  f32: floatType('f32', 24, 127, Math.fround),
  f64: floatType('f64', 53, 1023, (x) => x),
};

/** A signalling NaN, which a JavaScript number cannot be trusted to carry. */
const SNAN = Object.freeze({ valueOf: () => NaN, toString: () => 'sNaN' });

/** `under` holds what the wrapping and saturating policies give instead, if they give anything. */
class Failure {
  constructor(kind, expression, under) {
    Object.assign(this, { kind, expression, under });
  }
}

const failed = (outcome) => outcome instanceof Failure;
const domain = (expression) => new Failure('domain', expression);

function outOfRange(T, operation, below, under) {
  const [kind, word] = below ? ['underflow', 'Underflow'] : ['overflow', 'Overflow'];
  return new Failure(kind, `${word} detected in ${T.name} ${operation}`, under);
}

module.exports = {
  ...{ UNSIGNED, SIGNED, INTEGERS, FLOATS, ALL, TYPES },
  ...{ SNAN, Failure, failed, domain, outOfRange },
};
