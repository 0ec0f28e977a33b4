'use strict';

// Seeded operands that do not overflow: a random pattern of prime length, repeated to fill the array.

const assert = require('node:assert');
const { newHostArray } = require('../dist/core/host-arrays');
const { FACTS } = require('../dist/core/element-types');

const PATTERN = 100_003;
let state = 0x2545f491;

function random32() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return state >>> 0;
}

function randomBits(bits) {
  let value = 0n;
  for (let have = 0; have < bits; have += 32) value = (value << 32n) | BigInt(random32());
  return BigInt.asUintN(bits, value);
}

function drawPair(type, shape) {
  const { bytes, signed, float } = FACTS[type];
  if (float) return [0, 0].map(() => Math.fround(0.25 + random32() / 2 ** 33));
  const bits = bytes * 8 - (signed ? 1 : 0);
  const draw = (width) => randomBits(width) * (signed && random32() & 1 ? -1n : 1n);
  if (shape === 'add') return [draw(bits - 1), draw(bits - 1)];
  if (shape === 'sub')
    return [draw(bits - 1) + (signed ? 0n : 1n << BigInt(bits - 1)), draw(bits - 1)];
  // The two widths add up to the type's. They are equal, or on `full-range` operands any split.
  const left = shape === 'full-range' ? random32() % (bits + 1) : Math.floor((bytes * 8 - 1) / 2);
  return [draw(left), draw(shape === 'full-range' ? bits - left : left)];
}

function bytesOf({ buffer, byteOffset, byteLength }) {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function repeated(type, length, values) {
  const array = newHostArray('bench', type, length);
  const first = values.slice(0, length);
  array.set(FACTS[type].bytes < 8 ? first.map(Number) : first);
  const bytes = bytesOf(array);
  for (let have = first.length * FACTS[type].bytes; have < bytes.length; have *= 2) {
    bytes.copy(bytes, have, 0, have);
  }
  return array;
}

/** `shape` is 'add', 'sub', 'mul' or 'full-range'. */
function operands(type, shape, bytes) {
  const length = bytes / FACTS[type].bytes;
  const pattern = Array.from({ length: Math.min(PATTERN, length) }, () => drawPair(type, shape));
  const [a, b] = [0, 1].map((side) =>
    repeated(
      type,
      length,
      pattern.map((pair) => pair[side]),
    ),
  );
  return { type, length, pattern, a, b, out: repeated(type, length, [pattern[0][0]]) };
}

/** Checks every element of a result against `model(a, b)`, computed in JavaScript. */
function verify({ type, length, pattern }, result, model) {
  const wanted = repeated(
    type,
    length,
    pattern.map(([a, b]) => model(a, b)),
  );
  assert(bytesOf(result).equals(bytesOf(wanted)), `a ${type} result is wrong`);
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

module.exports = { bytesOf, MODELS, operands, total, verify };
