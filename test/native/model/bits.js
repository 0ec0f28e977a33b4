'use strict';

// The driver reads and prints a float as its bits, which here are a bigint.

const { rankOf, withRank } = require('../../conformance/model/exact');
const { SNAN } = require('../../conformance/model/types');

const signBit = (T) => 1n << BigInt(T.bits - 1);
const quietBit = (T) => 1n << BigInt(T.precision - 2);

function encode(T, x) {
  if (Number.isNaN(x)) return rankOf(T, Infinity) | quietBit(T);
  return rankOf(T, Math.abs(x)) | (x < 0 || Object.is(x, -0) ? signBit(T) : 0n);
}

/** The model's value for what the driver reads or prints. */
function decode(T, bits) {
  if (!T.float) return bits;
  const size = withRank(T, bits % signBit(T));
  if (Number.isNaN(size) && (bits & quietBit(T)) === 0n) return SNAN;
  return bits >= signBit(T) ? -size : size;
}

module.exports = { decode, encode, signBit };
