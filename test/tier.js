'use strict';

// `npm test` has every kind of check. `npm run test:full` adds soaks, huge arrays and whole sweeps.

const FULL = process.env.SAFE_SYCL_TEST_FULL === '1';

/** Declares a test in the full suite alone. */
const fullTest = (...args) => FULL && test(...args);

module.exports = { FULL, fullTest };
