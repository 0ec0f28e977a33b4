'use strict';

// Seeded values for the tests that read and write decimal text.

const fc = require('fast-check');
const { tenTo } = require('../formulas/model/types');
const { FULL } = require('../tier');

/** Whole numbers of every length, often beside a power of two or ten, or ending in a tie. */
const wholes = (digits) =>
  fc
    .tuple(
      fc.oneof(
        fc.integer({ min: 1, max: digits }).chain((n) => fc.bigInt(0n, tenTo(n))),
        fc.constantFrom(7n, 8n, 15n, 16n, 31n, 32n, 53n, 63n, 64n, 127n).map((n) => 1n << n),
        fc.tuple(fc.bigInt(0n, 99n), fc.nat(digits)).map(([n, zeros]) => 5n * n * tenTo(zeros)),
        fc.nat(digits).map(tenTo),
      ),
      fc.constantFrom(-1n, 0n, 0n, 1n),
      fc.constantFrom(-1n, 1n),
    )
    .map(([size, nudge, sign]) => (size + nudge) * sign);

/** Checks a property `runs` times in the full suite, and a tenth as often in the usual one. */
const check = (runs, ...parts) =>
  fc.assert(fc.property(...parts), { seed: 20261225, numRuns: FULL ? runs : Math.ceil(runs / 10) });

module.exports = { check, wholes };
