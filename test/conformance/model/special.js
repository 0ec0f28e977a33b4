'use strict';

// The error and gamma functions, which JavaScript lacks, from their series in fixed point.

const { abs, bitLength, nearest, split } = require('./exact');

/** Enough fraction bits to hold the least subnormal, with 200 to spare. */
const P = 1280;
const SHIFT = BigInt(P);
const ONE = 1n << SHIFT;
const times = (a, b) => (a * b) / ONE;
const over = (a, b) => (a << SHIFT) / b;

function fixed(x) {
  const [m, e] = split(x);
  return m << BigInt(e + P);
}

/** Sums term(n) / divisor(n), where each term comes from the last, to 400 bits. */
function series(first, next, divisor = () => 1n) {
  let total = 0n;
  for (let n = 0n, term = first; abs(term) > ONE >> 400n; term = next(term, ++n)) {
    total += term / divisor(n);
  }
  return total;
}

const odd = (n) => 2n * n + 1n;
const arc = (x, sign) => series(x, (term) => sign * times(times(term, x), x), odd);
const LN2 = 2n * arc(ONE / 3n, 1n);
const PI = 16n * arc(ONE / 5n, -1n) - 4n * arc(ONE / 239n, -1n);

function ln(x) {
  const doublings = BigInt(bitLength(x) - P);
  const reduced = x >> doublings;
  return doublings * LN2 + 2n * arc(over(reduced - ONE, reduced + ONE), 1n);
}

/** As [m, e], because the result can be far outside the range of the fixed point. */
function exp(x) {
  const rest = x % LN2;
  return [series(ONE, (term, n) => times(term, rest) / n), Number(x / LN2) - P];
}

const LN_PI = ln(PI);
const ROOT_PI = exp(LN_PI / 2n)[0];

/** erf(x) / x, by Maclaurin's series. */
function erfRatio(x) {
  const square = times(x, x);
  return over(2n * series(ONE, (term, n) => -times(term, square) / n, odd), ROOT_PI);
}

function erf(T, x) {
  if (!(Math.abs(x) < 10) || x === 0) return Math.sign(x);
  const [m, e] = split(x);
  return nearest(T, m * erfRatio(fixed(x)), e - P);
}

function erfc(T, x) {
  if (!(x > -10 && x < 30)) return 1 - Math.sign(x);
  const z = fixed(x);
  if (x < 10) return nearest(T, ONE - times(z, erfRatio(z)), -P);
  const square = times(z, z);
  // The asymptotic series diverges in the end, so it stops while its terms still shrink.
  const tail = series(ONE, (term, n) => (n > 60n ? 0n : -over(term * odd(n - 1n), 2n * square)));
  const [m, e] = exp(-square);
  return nearest(T, over(times(m, tail), times(z, ROOT_PI)), e);
}

/** The denominators and numerators of Stirling's series. From 100 on, the rest is below 1e-37. */
const STIRLING = [
  [12n, 1n],
  [360n, -1n],
  [1260n, 1n],
  [1680n, -1n],
  [1188n, 1n],
  [360360n, -691n],
  [156n, 1n],
  [122400n, -3617n],
  [244188n, 43867n],
];

function logGamma(x) {
  if (x < -200) {
    const sine = Math.sin(Math.PI * Math.abs(x - Math.round(x)));
    return LN_PI - ln(fixed(sine)) - ln(fixed(-x)) - logGamma(-x);
  }
  let [z, product] = [fixed(x), ONE];
  for (; z < 100n * ONE; z += ONE) product = times(product, z);
  let total = times(z - ONE / 2n, ln(z)) - z + (LN2 + LN_PI) / 2n - ln(abs(product));
  let power = z;
  for (const [denominator, numerator] of STIRLING) {
    total += over(numerator * ONE, denominator * power);
    power = times(times(power, z), z);
  }
  return total;
}

function lgamma(T, x) {
  if (!Number.isFinite(x)) return Math.abs(x);
  if (x <= 0 && Number.isInteger(x)) return Infinity;
  return x === 1 || x === 2 ? 0 : nearest(T, logGamma(x), -P);
}

function tgamma(T, x) {
  if (x === 0) return 1 / x;
  if (x > 200) return Infinity;
  if (!Number.isFinite(x) || (x < 0 && Number.isInteger(x))) return NaN;
  const sign = x < 0 && Math.floor(x) % 2 !== 0 ? -1 : 1;
  return sign * nearest(T, ...exp(logGamma(x)));
}

module.exports = { erf, erfc, lgamma, tgamma };
