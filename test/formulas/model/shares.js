'use strict';

// The shares that `allocate` gives to the rows of one group.

const { abs } = require('../../conformance/model/exact');
const { sumOf } = require('./totals');

/** What decides which rows get the units that are left over. The greatest comes first. */
const CLAIMS = {
  largest_remainder: ({ remainder }) => remainder,
  largest_weight: ({ weight }) => weight,
  first: () => 0n,
};

/** Splits a whole number of units by weights that are not negative, and are not all zero unless it is. */
function sharesOf(units, weights, leftover = 'largest_remainder') {
  if (units === 0n) return weights.map(() => 0n);
  const [size, total, claim] = [abs(units), sumOf(weights), CLAIMS[leftover]];
  const rows = weights.map((weight) => ({
    weight,
    share: (size * weight) / total,
    remainder: (size * weight) % total,
  }));
  const left = size - sumOf(rows.map(({ share }) => share));
  const claimants = rows
    .filter(({ weight }) => weight > 0n)
    .sort((a, b) => Number(claim(b) - claim(a)));
  for (const row of claimants.slice(0, Number(left))) row.share++;
  return rows.map(({ share }) => (units < 0n ? -share : share));
}

module.exports = { sharesOf };
