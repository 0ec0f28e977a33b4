'use strict';

// What each integer operation must give, worked out in unbounded arithmetic.

const { abs, bitLength, compare, divide, modes, outOfRange, show } = require('./types');

const gcd = (a, b) => (b === 0n ? abs(a) : gcd(b, a % b));
const holds = (type, x) => x >= type.min && x <= type.max;
const fit = (type, operation, x) =>
  holds(type, x) ? show(x) : outOfRange(type, operation, x < 0n);

function byZero(type, operation) {
  return type.signed
    ? `domain: Division by zero in ${type.name} ${operation}`
    : `domain: Unsigned ${type.name} ${operation} by zero`;
}

function boundsOf(type) {
  const family = type.signed ? 'bounded_int' : 'bounded_uint';
  const inside = (x) => x >= (type.signed ? type.min : 10n) && x <= type.max - 27n;
  return { family, inside, refused: `domain: ${family} value out of range` };
}

function operators(type) {
  const { family, inside, refused } = boundsOf(type);
  const clamp = (x) => (x < type.min ? type.min : x > type.max ? type.max : x);
  const model = {};
  for (const [op, noun, exact] of [
    ['add', 'addition', (a, b) => a + b],
    ['sub', 'subtraction', (a, b) => a - b],
    ['mul', 'multiplication', (a, b) => a * b],
    ['div', 'division', (a, b) => a / b],
    ['mod', 'modulo', (a, b) => a % b],
  ]) {
    const divides = op === 'div' || op === 'mod';
    // A remainder fails when its quotient does.
    const judged = (a, b) => (divides ? a / b : exact(a, b));
    const policy =
      (onFailure, onZero = byZero(type, noun)) =>
      (a, b) => {
        if (divides && b === 0n) return onZero;
        const x = exact(a, b);
        return holds(type, judged(a, b)) ? show(x) : onFailure(x);
      };
    model[op] = policy((x) => outOfRange(type, noun, x < 0n));
    model[`saturating_${op}`] = policy((x) => show(clamp(x)));
    model[`overflowing_${op}`] = policy((x) => `${show(type.wrap(x))} flagged`);
    model[`checked_${op}`] = policy(() => 'empty', 'empty');
    model[`bounded_${op}`] = (a, b) => {
      if (!inside(a) || !inside(b)) return refused;
      if (divides && b === 0n) return `domain: ${family} ${noun} by zero`;
      const kind = judged(a, b) < 0n ? 'underflow' : 'overflow';
      if (!holds(type, judged(a, b))) return `${kind}: ${family} ${noun} ${kind}`;
      const x = exact(a, b);
      return inside(x) ? show(x) : `domain: ${family} ${noun} result out of range`;
    };
  }
  return model;
}

const binary = (type, x) => BigInt.asUintN(type.bits, x).toString(2).padStart(type.bits, '0');

function functions(type) {
  const reverse = (x, group) => {
    const groups = binary(type, x).match(new RegExp(`.{${group}}`, 'g'));
    return show(type.wrap(BigInt(`0b${groups.reverse().join('')}`)));
  };
  const dividing = (answer) => (a, b) => (b === 0n ? byZero(type, 'division') : answer(a, b));
  return {
    compare,
    increment: (a) => fit(type, 'increment', a + 1n),
    decrement: (a) => fit(type, 'decrement', a - 1n),
    abs: (a) => fit(type, 'abs', abs(a)),
    byteswap: (a) => reverse(a, 8),
    bitswap: (a) => reverse(a, 1),
    abs_diff: (a, b) => fit(type, 'subtraction', abs(a - b)),
    div_ceil: dividing((a, b) => fit(type, 'division', divide(a, b, modes.ceiling))),
    next_multiple_of: dividing((a, b) =>
      fit(type, 'multiplication', divide(a, abs(b), modes.ceiling) * abs(b)),
    ),
    gcd: (a, b) => fit(type, 'gcd', gcd(a, b)),
    lcm: (a, b) => fit(type, 'lcm', a * b === 0n ? 0n : abs(a * b) / gcd(a, b)),
    midpoint: (a, b) => show(a + (b - a) / 2n),
    mul_div: (a, b, c, mode) =>
      c === 0n
        ? `domain: Division by zero in ${type.name} mul_div`
        : fit(type, 'mul_div', divide(a * b, c, mode)),
    ...(type.bits < 128 && {
      widening_add: (a, b) => show(a + b),
      widening_mul: (a, b) => show(a * b),
    }),
  };
}

function signedOnly(type) {
  const { inside, refused } = boundsOf(type);
  return {
    neg: (a) =>
      a === type.min ? `domain: Overflow in ${type.name} unary minus operator` : show(-a),
    bounded_neg(a) {
      if (a === type.min) return 'overflow: bounded_int negation overflow';
      return inside(a) && inside(-a) ? show(-a) : refused;
    },
  };
}

function shifts(type) {
  const width = BigInt(type.bits);
  const model = {};
  for (const [op, side, exact, limit] of [
    ['shl', 'Left', (a, n) => a << n, (a) => (a === 0n ? 0n : type.max)],
    ['shr', 'Right', (a, n) => a >> n, () => 0n],
  ]) {
    const policy = (onFailure) => (a, n) =>
      n < width && exact(a, n) <= type.max ? show(exact(a, n)) : onFailure(a, n);
    model[op] = policy(() => `overflow: ${side} shift past the end of ${type.name} type width`);
    model[`saturating_${op}`] = policy((a) => show(limit(a)));
    model[`overflowing_${op}`] = policy(
      (a, n) => `${show(n < width ? type.wrap(exact(a, n)) : 0n)} flagged`,
    );
    model[`checked_${op}`] = policy(() => 'empty');
  }
  return model;
}

function unsignedOnly(type) {
  const matching = (pattern) => (a) => show(binary(type, a).match(pattern)[0].length);
  const singleBit = (a) => show(/^0*10*$/.test(binary(type, a)));
  const rotate = (a, left) => {
    const doubled = (a << BigInt(type.bits)) | a;
    return show(type.wrap(doubled >> BigInt.asUintN(Math.log2(type.bits), -left)));
  };
  const log = (a, base) => (a < base ? 0 : 1 + log(a / base, base));
  const zeros = (a) => (a === 0n ? 0 : `${a}`.match(/0*$/)[0].length);
  return {
    ...shifts(type),
    bit_and: (a, b) => show(a & b),
    bit_or: (a, b) => show(a | b),
    bit_xor: (a, b) => show(a ^ b),
    bit_not: (a) => show(type.max - a),
    rotl: (a, b) => rotate(a, b),
    rotr: (a, b) => rotate(a, -b),
    has_single_bit: singleBit,
    is_power_2: singleBit,
    is_power_10: (a) => show(/^10*$/.test(`${a}`)),
    bit_ceil: (a) => fit(type, 'bit_ceil', a === 0n ? 1n : 1n << BigInt(bitLength(a - 1n))),
    bit_floor: (a) => show(a === 0n ? 0n : 1n << BigInt(bitLength(a) - 1)),
    bit_width: (a) => show(bitLength(a)),
    popcount: (a) => show(binary(type, a).replaceAll('0', '').length),
    countl_zero: matching(/^0*/),
    countl_one: matching(/^1*/),
    countr_zero: matching(/0*$/),
    countr_one: matching(/1*$/),
    trimmed_number: (a) => show(a / 10n ** BigInt(zeros(a))),
    number_of_removed_zeros: (a) => show(zeros(a)),
    isqrt(a) {
      let root = a;
      while (root * root > a) root = (root + a / root) / 2n;
      return show(root);
    },
    ilog2: (a) => (a === 0n ? 'domain: ilog2(0) is undefined' : show(log(a, 2n))),
    ilog10: (a) => (a === 0n ? 'domain: ilog10(0) is undefined' : show(log(a, 10n))),
    ilog(a, base) {
      if (a === 0n) return 'domain: ilog(0, base) is undefined';
      return base < 2n ? 'domain: ilog(n, base) requires base >= 2' : show(log(a, base));
    },
    // Past 128, only 0 and 1 have powers that fit, and they no longer change.
    ipow: (a, b) => fit(type, 'multiplication', a ** (b > 128n ? 128n : b)),
  };
}

function integerModel(type) {
  return {
    ...operators(type),
    ...functions(type),
    ...(type.signed ? signedOnly : unsignedOnly)(type),
  };
}

module.exports = { integerModel };
