'use strict';

// How far the C library's functions may be from the model.

const { abs, rankOf } = require('./exact');

/** The units in the last place that a function may be off by. Every other result is exact. */
const ULPS = Object.fromEntries(
  Object.entries({
    4: `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2
      log10 log1p cbrt pow hypot erf`,
    10: 'erfc tgamma lgamma',
  }).flatMap(([ulps, names]) => names.split(/\s+/).map((name) => [name, BigInt(ulps)])),
);

/** Whether a result that is not the model's is near enough to it. A zero of the wrong sign is not. */
const within =
  (ulps, name, T) =>
  (got, wanted, [x]) => {
    if (got !== wanted && abs(rankOf(T, got) - rankOf(T, wanted)) <= ulps) return true;
    // lgamma crosses zero between the negative integers, where only its absolute error is small.
    return name === 'lgamma' && x < 0 && Math.abs(got - wanted) < 2 ** (5 - T.precision);
  };

module.exports = { ULPS, within };
