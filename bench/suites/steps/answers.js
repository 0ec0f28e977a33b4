'use strict';

// Compares our result with DuckDB's, cell by cell. Both are read from their bytes, since making
// JavaScript values of millions of cells would take far longer than the queries.

const assert = require('node:assert');
const { bytesOf } = require('../../data');

/** A function that gives a row's value, unscaled. Every value here is a safe integer and not negative. */
function cellsOf({ bytes, width, float }) {
  if (float) return (row) => bytes.readDoubleLE(row * width);
  if (width <= 4) return (row) => bytes.readUIntLE(row * width, width);
  return (row) => {
    const word = (i) => bytes.readUInt32LE(row * width + 4 * i);
    assert(word(1) < 2 ** 21 && (width === 8 || word(2) + word(3) === 0), 'a value is too large');
    return word(0) + word(1) * 2 ** 32;
  };
}

function ownColumn(column) {
  const array = column.unscaled ?? column;
  const cell = cellsOf({ bytes: bytesOf(array), width: array.BYTES_PER_ELEMENT });
  return { cell, length: array.length, unit: 10 ** -(column.type?.scale ?? 0) };
}

/** Unless the rows are `ordered`, they are paired by their first column, a small number. */
function assertSame(result, theirs, ordered) {
  const ours = Object.values(result).map(ownColumn);
  const [{ length, cell: keyOf }] = ours;
  assert.equal(theirs.length, ours.length, 'the numbers of columns differ');
  assert.equal(theirs[0].bytes.length / theirs[0].width, length, 'the numbers of rows differ');

  const pairs = Int32Array.from({ length }, (_, row) => row);
  if (!ordered) {
    const [rowOf, theirKey] = [new Int32Array(length), cellsOf(theirs[0])];
    for (let row = 0; row < length; row++) rowOf[theirKey(row)] = row;
    for (let row = 0; row < length; row++) pairs[row] = rowOf[keyOf(row)];
    const paired = new Uint8Array(length);
    for (const row of pairs) paired[row] = 1;
    assert(!paired.includes(0), "a row of DuckDB's is not among ours");
  }

  ours.forEach(({ cell, unit }, c) => {
    const [wanted, { float }] = [cellsOf(theirs[c]), theirs[c]];
    for (let row = 0; row < length; row++) {
      const [a, b] = [cell(row), wanted(pairs[row])];
      if (float ? Math.abs(a - b / unit) < 0.501 : a === b) continue;
      assert.fail(`we have ${a} in row ${row}, column ${c}, and DuckDB has ${b}`);
    }
  });
}

module.exports = { assertSame };
