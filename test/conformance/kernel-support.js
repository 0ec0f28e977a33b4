'use strict';

// What the cases of users' kernels share.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { loadPack, sourceOf } = require('../../scripts/build-packs');
const { ARRAYS, pack: arrayOf } = require('./arrays');
// Among kernels, a range is the shape of a launch.
const { range: times } = require('./inputs');
const { TYPES } = require('./model/types');

/** For a float, the whole numbers that it holds exactly. */
const limitsOf = (type) =>
  TYPES[type].float ? { min: -(2n ** 24n), max: 2n ** 24n } : TYPES[type];

const bigintsOf = (array) => Array.from(array, BigInt);

/** The file and line that a fixture marks with `// at: MARK`. */
function placeOf(pack, mark) {
  const lines = fs.readFileSync(sourceOf(pack), 'utf8').split('\n');
  const line = lines.findIndex((text) => text.endsWith(`// at: ${mark}`)) + 1;
  assert.ok(line > 0, `${pack} has no line marked ${mark}`);
  return { file: path.basename(sourceOf(pack)), line };
}

/** Makes cases whose `run(queue, kernels)` also gets the exports of one pack. */
function casesOf(pack, runs) {
  return Object.entries(runs).map(([name, run]) => ({
    name: `kernels of ${pack}: ${name}`,
    run: async (queue) => run(queue, await loadPack(pack)),
  }));
}

module.exports = { ARRAYS, arrayOf, bigintsOf, casesOf, limitsOf, loadPack, placeOf, times };
