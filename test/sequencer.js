'use strict';

// Orders the test files so that no core stands idle while C++ is compiled.

const path = require('node:path');
const { default: Sequencer } = require('@jest/test-sequencer');

/** A file takes the place of the first pattern that it matches. */
const PLACES = [
  // This file builds the kernel packs, one compiler for each pack.
  [/^kernels\/packs/, 0],
  // These files compile C++ of their own, and would make a long tail if they came last.
  [/^(native\/|kernels\/build)/, 1],
  [/^reliability\/sanitizer/, 3],
  // These files need the packs, and would only wait if they came earlier.
  [/^(kernels|reliability)\//, 4],
  [/^/, 2],
];

const placeOf = (test) =>
  PLACES.find(([pattern]) => pattern.test(path.relative(__dirname, test.path)))[1];

module.exports = class extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).sort((a, b) => placeOf(a) - placeOf(b));
  }
};
