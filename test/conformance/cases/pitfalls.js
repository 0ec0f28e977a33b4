'use strict';

// Inputs that have broken column engines and checked-integer libraries, at every type they apply to.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const { ARRAYS, pack, repeat } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectValues } = require('../expect');
const { ALL, INTEGERS, SIGNED, TYPES, UNSIGNED, outOfRange } = require('../model/types');

const holding = (x) => INTEGERS.filter((type) => TYPES[type].max >= x);

/** Gives `run` the type's facts, a maker of its arrays, and the options that name the queue. */
const pitfall = (types, operation, claim, run) =>
  forTypes(types, operation, claim, ({ queue, type }) =>
    run(TYPES[type], (...values) => pack(type, values), { queue }),
  );

module.exports = [
  // The product is just under half of the last place, and a sum in f64 would round it up to a tie.
  pitfall(['f32'], 'fma', 'rounds a subnormal result once', async (T, of, on) => {
    const [a, b, c] = [2 ** -75 + 2 ** -98, 2 ** -75 - 2 ** -98, 2 ** -127 + 2 ** -149];
    assert.deepEqual(await safe.fma(of(a), of(b), of(c), on), of(c));
  }),
  pitfall(['f64'], 'fma', 'keeps the sign of a product that vanishes', async (T, of, on) => {
    assert.deepEqual(await safe.fma(of(-1e-200), of(1e-200), of(0), on), of(-0));
  }),
  pitfall(INTEGERS, 'sum', 'has no narrow accumulator', async (T, of, on) => {
    assert.equal(await safe.sum(of(2n, T.max), on), T.max + 2n);
    const typed = safe.sum(of(2n, T.max), { ...on, type: T.name });
    await expectFailure(typed, outOfRange(T, 'sum', false), -1);
  }),
  pitfall(holding(1073741833n), 'sum', 'passes 2^31', async (T, of, on) => {
    assert.equal(await safe.sum(of(1073741833n, 1073741833n), on), 2147483666n);
  }),
  pitfall(holding(2e9), 'sum', 'passes 2^32', async (T, of, on) => {
    assert.equal(await safe.sum(of(2000000000n, 2000000000n, 2000000000n), on), 6000000000n);
  }),
  pitfall(SIGNED, 'sum', 'does not depend on the order of addition', async (T, of, on) => {
    for (const [a, b] of [
      [1n, -1n],
      [-1n, 1n],
    ]) {
      for (const array of [of(T.max, a, b), of(a, T.max, b), of(a, b, T.max)]) {
        assert.equal(await safe.sum(array, { ...on, type: T.name }), T.max);
      }
    }
  }),
  pitfall(SIGNED, 'cumsum', 'fails although the total fits', async (T, of, on) => {
    await expectFailure(safe.cumsum(of(T.max, 1n, -1n), on), outOfRange(T, 'addition', false), 1);
  }),
  pitfall(ALL, 'sum', 'under a mean is not narrow', async (T, of, on) => {
    const x = T.name === 'i8' ? 127 : 255;
    assert.equal(await safe.mean(repeat(T.name, [BigInt(x)], 256), on), x);
  }),
  pitfall(holding(175702n), 'sum', 'of products is not narrow', async (T, of, on) => {
    const a = of(175702n, 173294n);
    assert.equal(await safe.dot(a, a, on), 60902003240n);
  }),
  pitfall(INTEGERS, 'sub', 'ignores the bytes under a null', async (T, of, on) => {
    const a = of(T.bits < 64 ? 86n : 86400000000n);
    const options = { ...on, validity: Uint8Array.of(0) };
    expectValues(await safe.sub(a, of(T.signed ? T.min : T.max), options), T.name, [0n]);
  }),
  pitfall(UNSIGNED, 'sub', 'refuses a negative difference of counts', async (T, of, on) => {
    const call = safe.sub(of(48n), of(T.bits === 8 ? 85n : 850n), on);
    await expectFailure(call, outOfRange(T, 'subtraction', true), 0);
  }),
  pitfall(INTEGERS, 'mul', 'refuses a product that wraps to a likely value', async (T, of, on) => {
    const a = of({ 8: 20n, 16: 1000n, 32: 10n ** 5n, 64: 10n ** 10n, 128: 10n ** 20n }[T.bits]);
    await expectFailure(safe.mul(a, a, on), outOfRange(T, 'multiplication', false), 0);
  }),
  pitfall(INTEGERS, 'mulDiv', 'lets the product be too wide', async (T, of, on) => {
    const unit = { 8: 1n, 16: 100n, 32: 10n ** 6n, 64: 10n ** 16n, 128: 10n ** 18n }[T.bits];
    const [a, b] = T.bits === 8 ? [100n, 3n] : [300n * unit, unit];
    expectValues(await safe.mulDiv(of(a), of(b), of(50n * unit), on), T.name, [6n * unit]);
  }),
  pitfall(SIGNED, 'mod', 'does not trap on the minimum by -1', async (T, of, on) => {
    await expectFailure(safe.mod(of(T.min), of(-1n), on), outOfRange(T, 'modulo', false), 0);
    await expectFailure(safe.div(of(T.min), -1, on), outOfRange(T, 'division', false), 0);
  }),
  pitfall(ALL, 'div', 'does not trap on a zero divisor', async (T, of, on) => {
    for (const operation of T.float ? [safe.div] : [safe.div, safe.mod]) {
      for (const zero of [0, of(0n)]) {
        const wanted = { name: 'DomainError', index: 0, expression: /by zero/ };
        await assert.rejects(operation(of(7n), zero, on), wanted);
      }
    }
  }),
  pitfall(
    SIGNED,
    'sum',
    'reads the sign of a value laid out in 32-bit words',
    async (T, of, on) => {
      const words = Uint32Array.of(4294786450, 2 ** 32 - 1, 2 ** 32 - 1, 2 ** 32 - 1);
      const a = new ARRAYS[T.name](words.buffer, 0, 1);
      const wanted = T.wrap(-180846n);
      assert.equal(BigInt(a.at(0)), wanted);
      assert.equal(await safe.sum(a, on), wanted);
    },
  ),
  pitfall(holding(2099n), 'checkBounds', 'heeds a minimum above 0', async (T, of, on) => {
    const expression = `bounded_${T.signed ? 'int' : 'uint'} value out of range`;
    const call = safe.checkBounds(of(7n), [1910, 2099], on);
    await expectFailure(call, { kind: 'domain', expression }, 0);
  }),
].flat();
