'use strict';

// Slips that would otherwise give a wrong answer, or none, in silence.

const assert = require('node:assert');
const { Int128Array, mul } = require('safe-sycl');

test('128-bit arrays are deeply equal only if their values are', () => {
  assert.deepStrictEqual(Int128Array.of(1n, 2n).subarray(1), Int128Array.of(2n));
  assert.notDeepStrictEqual(Int128Array.of(1n), Int128Array.of(2n));
  expect(Int128Array.of(1n, 2n).subarray(1)).toEqual(Int128Array.of(2n));
});

test('a scalar that f32 would round to zero is refused', async () => {
  await expect(mul(Float32Array.of(1e30), 1e-50)).rejects.toThrow('does not fit f32');
});
