'use strict';

// Seeded operands that do not overflow: a random pattern of prime length, repeated to fill the array.

const assert = require('node:assert');
const { Int128Array, Uint128Array } = require('safe-sycl');
const { FACTS } = require('../dist/core/element-types');

const PATTERN = 100_003;
const ARRAYS = {
  ...{ u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, u64: BigUint64Array },
  ...{ i8: Int8Array, i16: Int16Array, i32: Int32Array, i64: BigInt64Array },
  ...{ u128: Uint128Array, i128: Int128Array, f32: Float32Array, f64: Float64Array },
};

/** A source of 32 random bits at a time. Each has its own state, so `--only` changes no data. */
function seeded(state = 0x2545f491) {
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

function uuid(random) {
  const hex = Array.from({ length: 4 }, () => random().toString(16).padStart(8, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function drawPair(random, type, shape) {
  const { bytes, signed, float } = FACTS[type];
  if (float) {
    const round = type === 'f32' ? Math.fround : (x) => x;
    const sign = () => (shape === 'mixed signs' && random() & 1 ? -1 : 1);
    return [0, 0].map(() => sign() * round(0.25 + random() / 2 ** 33 + random() / 2 ** 65));
  }
  if (shape === 'money') return [BigInt(random() % 10_000_000), BigInt(1 + (random() % 50))];
  const bits = bytes * 8 - (signed ? 1 : 0);
  const draw = (width) => {
    let value = 0n;
    for (let have = 0; have < width; have += 32) value = (value << 32n) | BigInt(random());
    return BigInt.asUintN(width, value) * (signed && random() & 1 ? -1n : 1n);
  };
  if (shape === 'add') return [draw(bits - 1), draw(bits - 1)];
  if (shape === 'sub')
    return [draw(bits - 1) + (signed ? 0n : 1n << BigInt(bits - 1)), draw(bits - 1)];
  // The two widths add up to the type's. They are equal, or on `full-range` operands any split.
  const left = shape === 'full-range' ? random() % (bits + 1) : Math.floor((bytes * 8 - 1) / 2);
  return [draw(left), draw(shape === 'full-range' ? bits - left : left)];
}

function bytesOf({ buffer, byteOffset, byteLength }) {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function encoded(type, values) {
  return bytesOf(ARRAYS[type].from(FACTS[type].bytes < 8 ? values.map(Number) : values));
}

// Arrays a power of two apart can evict each other from the cache. That made a plain loop up to four
// times slower in some runs, which would flatter whatever is measured against it.
function newBuffers(bytes) {
  return [0, 1, 2].map(() => new ArrayBuffer(bytes + 16 * Math.floor(bytes / 1651)));
}

/**
 * `shape` is 'add' or 'sub' (as large as that allows), 'mul' (half the type's width), 'full-range'
 * (as large as a product allows), 'money' (cents and a quantity) or, for floats, 'mixed signs'.
 * `buffers` are three to fill again, since touching new memory takes longer than most of the work.
 */
function operands(type, shape, bytes, buffers = newBuffers(bytes)) {
  const length = bytes / FACTS[type].bytes;
  const random = seeded();
  const pattern = Array.from({ length: Math.min(PATTERN, length) }, () =>
    drawPair(random, type, shape),
  );
  const [a, b, out] = buffers.map((buffer) => new ARRAYS[type](buffer, 0, length));
  [a, b].forEach((array, side) => {
    const values = pattern.map((pair) => pair[side]);
    bytesOf(array).fill(encoded(type, values));
  });
  return { type, length, pattern, a, b, out };
}

/** Checks every element of a result against `model(a, b)`, computed in JavaScript. */
function verify({ type, length, pattern }, result, model) {
  const values = pattern.map(([a, b]) => model(a, b));
  const [wanted, bytes] = [encoded(type, values), bytesOf(result)];
  assert.equal(result.length, length);
  for (let start = 0; start < bytes.length; start += wanted.length) {
    const part = bytes.subarray(start, start + wanted.length);
    assert(part.equals(wanted.subarray(0, part.length)), `a ${type} result is wrong`);
  }
}

/** The exact sum of `term(a, b)` over all the elements. */
function total({ length, pattern }, term) {
  const times = (i) => BigInt(Math.ceil((length - i) / pattern.length));
  return pattern.reduce((sum, [a, b], i) => sum + term(a, b) * times(i), 0n);
}

const MODELS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
};

/** `x / divisor`, rounded half to even. The divisor is positive. */
function halfToEven(x, divisor) {
  if (x < 0n) return -halfToEven(-x, divisor);
  const [quotient, twice] = [x / divisor, 2n * (x % divisor)];
  return twice > divisor || (twice === divisor && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** What the chains of kernels/user.cpp give. */
function chainModel(type) {
  const round = type === 'f32' ? Math.fround : (x) => x;
  return (x, k) => {
    for (let step = 0; step < 128; step++) x = round(round(x * k) + k);
    return x;
  };
}

module.exports = {
  chainModel,
  bytesOf,
  halfToEven,
  MODELS,
  newBuffers,
  operands,
  seeded,
  total,
  uuid,
  verify,
};
