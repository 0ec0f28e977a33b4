'use strict';

// An answer is `{ keys, scales, columns }`: how many of its columns are keys, the scale of each
// column, and their unscaled bigints, with the keys ascending.

const assert = require('node:assert');

// The flags of TPC-H, whose codes are in the order of their letters.
const CODES = { A: 0n, N: 1n, R: 2n, F: 0n, O: 1n };

/** A bigint must be exact. A number, which is how peers give what they round, must be near. */
function assertAnswer(who, columns, answer) {
  assert.equal(columns.length, answer.columns.length, `${who} has the wrong number of columns`);
  answer.columns.forEach((wanted, c) => {
    const [cells, unit] = [columns[c], 10 ** -answer.scales[c]];
    assert.equal(cells.length, wanted.length, `${who} has the wrong number of rows`);
    for (let row = 0; row < wanted.length; row++) {
      const cell = typeof cells[row] === 'string' ? CODES[cells[row]] : cells[row];
      const value = Number(wanted[row]) * unit;
      const right =
        typeof cell === 'number'
          ? Math.abs(cell - value) <= Math.max(1e-6, 1e-6 * Math.abs(value))
          : cell === wanted[row];
      if (!right) assert.fail(`${who} has ${cell} in row ${row}, column ${c}, not ${wanted[row]}`);
    }
  });
}

/** Checks what a formula gave, whether columns or scalars, with every digit and every scale. */
function assertOurs(result, answer) {
  const columns = Object.values(result).map((output, c) => {
    if (typeof output === 'string') {
      assert.equal(output.split('.')[1].length, answer.scales[c]);
      return [BigInt(output.replace('.', ''))];
    }
    const values = 'validity' in output ? output.values : output;
    assert.equal(values.unscaled ? values.type.scale : 0, answer.scales[c]);
    return Array.from(values.unscaled ?? values, (x) => (typeof x === 'number' ? BigInt(x) : x));
  });
  assertAnswer('safe-sycl', columns, answer);
}

/** The answer of a total by one key, from a Map of each key to its cents. */
function totalsByKey(totals) {
  const keys = BigInt64Array.from(totals.keys()).sort();
  return { keys: 1, scales: [0, 2], columns: [keys, Array.from(keys, (key) => totals.get(key))] };
}

module.exports = { assertAnswer, assertOurs, totalsByKey };
