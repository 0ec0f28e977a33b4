'use strict';

// Each integer operation in unbounded arithmetic: (type, ...operands) gives a value or a Failure.

const { abs, bitLength, divide } = require('./exact');
const { Failure, domain, outOfRange } = require('./types');

function fit(T, exact, operation) {
  if (exact >= T.min && exact <= T.max) return exact;
  const under = { wrapping: T.wrap(exact), saturating: exact < 0n ? T.min : T.max };
  return outOfRange(T, operation, exact < 0n, under);
}

function byZero(T, operation) {
  return domain(
    T.signed
      ? `Division by zero in ${T.name} ${operation}`
      : `Unsigned ${T.name} ${operation} by zero`,
  );
}

function mod(T, a, b) {
  if (b === 0n) return byZero(T, 'modulo');
  if (a / b <= T.max) return a % b;
  return outOfRange(T, 'modulo', false, { wrapping: 0n, saturating: 0n });
}

function pastTheEnd(T, side, wrapping, saturating) {
  const expression = `${side} shift past the end of ${T.name} type width`;
  return new Failure('overflow', expression, { wrapping, saturating });
}

function shl(T, a, n) {
  if (n >= T.bits) return pastTheEnd(T, 'Left', 0n, a === 0n ? 0n : T.max);
  return a << n > T.max ? pastTheEnd(T, 'Left', T.wrap(a << n), T.max) : a << n;
}

const digits = (T, x) => BigInt.asUintN(T.bits, x).toString(2).padStart(T.bits, '0');
const fromDigits = (T, text) => T.wrap(BigInt(`0b${text}`));
const reversed = (pieces) => (T, x) => fromDigits(T, digits(T, x).match(pieces).reverse().join(''));
const run = (pattern) => (T, x) => BigInt(pattern.exec(digits(T, x))[0].length);
const truth = (holds) => (holds ? 1n : 0n);

function rotl(T, x, count) {
  const [text, by] = [digits(T, x), ((Number(count) % T.bits) + T.bits) % T.bits];
  return fromDigits(T, text.slice(by) + text.slice(0, by));
}

function isqrt(T, x) {
  let root = 0n;
  for (let bit = 1n << BigInt(T.bits / 2); bit > 0n; bit >>= 1n) {
    if ((root + bit) ** 2n <= x) root += bit;
  }
  return root;
}

const log = (x, base) => (x < base ? 0n : 1n + log(x / base, base));

function ilog(T, x, base) {
  if (x === 0n) return domain('ilog(0, base) is undefined');
  return base < 2n ? domain('ilog(n, base) requires base >= 2') : log(x, base);
}

function ipow(T, a, b) {
  if (a <= 1n) return b === 0n ? 1n : a;
  return fit(T, b > T.bits ? T.max + 1n : a ** b, 'multiplication');
}

function mulDiv(T, a, b, c, rounding = 'toward_zero') {
  if (c === 0n) return domain(`Division by zero in ${T.name} mul_div`);
  return fit(T, divide(a * b, c, rounding), 'mul_div');
}

function nextMultipleOf(T, a, b) {
  if (b === 0n) return byZero(T, 'division');
  return fit(T, divide(a, abs(b), 'ceiling') * abs(b), 'multiplication');
}

const gcd = (a, b) => (b === 0n ? abs(a) : gcd(b, a % b));
const quotient = (rounding) => (T, a, b) =>
  b === 0n ? byZero(T, 'division') : fit(T, divide(a, b, rounding), 'division');
const hasSingleBit = (T, x) => truth(/^10*$/.test(x.toString(2)));
const zeros = (x) => (x === 0n ? 0n : BigInt(/0*$/.exec(String(x))[0].length));
const byteswap = reversed(/.{8}/g);
const identity = (T, x) => x;

module.exports = {
  add: (T, a, b) => fit(T, a + b, 'addition'),
  sub: (T, a, b) => fit(T, a - b, 'subtraction'),
  mul: (T, a, b) => fit(T, a * b, 'multiplication'),
  div: quotient('toward_zero'),
  mod,
  neg: (T, x) => (x === T.min ? domain(`Overflow in ${T.name} unary minus operator`) : -x),
  abs: (T, x) => fit(T, abs(x), 'abs'),
  mulDiv,
  least: (T, a, b) => (a < b ? a : b),
  greatest: (T, a, b) => (a > b ? a : b),
  shl,
  shr: (T, a, n) => (n >= T.bits ? pastTheEnd(T, 'Right', 0n, 0n) : a >> n),
  bitAnd: (T, a, b) => a & b,
  bitOr: (T, a, b) => a | b,
  bitXor: (T, a, b) => a ^ b,
  bitNot: (T, x) => T.max - x,
  hasSingleBit,
  isPower2: hasSingleBit,
  bitCeil: (T, x) => (x === 0n ? 1n : fit(T, 1n << BigInt(bitLength(x - 1n)), 'bit_ceil')),
  bitFloor: (T, x) => (x === 0n ? 0n : 1n << log(x, 2n)),
  bitWidth: (T, x) => BigInt(bitLength(x)),
  popcount: (T, x) => BigInt(digits(T, x).replaceAll('0', '').length),
  countlZero: run(/^0*/),
  countlOne: run(/^1*/),
  countrZero: run(/0*$/),
  countrOne: run(/1*$/),
  rotl,
  rotr: (T, x, count) => rotl(T, x, -count),
  byteswap,
  bitswap: reversed(/./g),
  toBe: byteswap,
  fromBe: byteswap,
  toLe: identity,
  fromLe: identity,
  isqrt,
  isPower10: (T, x) => truth(/^10*$/.test(String(x))),
  ilog2: (T, x) => (x === 0n ? domain('ilog2(0) is undefined') : log(x, 2n)),
  ilog10: (T, x) => (x === 0n ? domain('ilog10(0) is undefined') : log(x, 10n)),
  ilog,
  ipow,
  absDiff: (T, a, b) => fit(T, abs(a - b), 'subtraction'),
  divCeil: quotient('ceiling'),
  nextMultipleOf,
  gcd: (T, a, b) => fit(T, gcd(a, b), 'gcd'),
  lcm: (T, a, b) => (a * b === 0n ? 0n : fit(T, abs(a * b) / gcd(a, b), 'lcm')),
  midpoint: (T, a, b) => a + (b - a) / 2n,
  wideningAdd: (T, a, b) => a + b,
  wideningMul: (T, a, b) => a * b,
  trimmedNumber: (T, x) => x / 10n ** zeros(x),
  numberOfRemovedZeros: (T, x) => zeros(x),
  identity,
};
