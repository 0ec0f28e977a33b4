'use strict';

// Totals of floats in exact arithmetic. A term is a whole number of units, and the unit is small
// enough for the product of the two least subnormals.

const { abs, nearestQuotient, split } = require('./exact');

const UNIT = -2148;

function exactProduct(x, y) {
  const [[m, e], [n, f]] = [split(x), split(y)];
  return (m * n) << BigInt(e + f - UNIT);
}

const exact = (x) => exactProduct(x, 1);

/** The total of the first `length` terms, when the list repeats for ever. */
function totalOf(terms, length = terms.length) {
  const times = (i) => BigInt(Math.ceil((length - i) / terms.length));
  return terms.reduce((total, x, i) => total + x * times(i), 0n);
}

/** The float nearest to `total` over `count`. */
const rounded = (T, total, count = 1) => nearestQuotient(T, total, BigInt(count), UNIT);

/**
 * Whether a running sum of `count` terms is within u|S| + 3 count u² Σ|x| of the exact S, where u is
 * half an epsilon. docs/errors.md states that bound.
 */
function isWithinBound(T, got, count, total, magnitudes) {
  const p = BigInt(T.precision);
  const allowed = (abs(total) << p) + 3n * BigInt(count) * magnitudes;
  return abs(exact(got) - total) << (2n * p) <= allowed;
}

module.exports = { exact, exactProduct, totalOf, rounded, isWithinBound };
