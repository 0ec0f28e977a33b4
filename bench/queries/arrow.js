'use strict';

// The line items as Arrow holds them. This module needs apache-arrow.

const assert = require('node:assert');
const arrow = require('apache-arrow');
const { Int128Array } = require('safe-sycl');
const { assertAnswer, assertOurs } = require('./answer');
const { mapColumns } = require('./tables');

/** Each column's Arrow type, and its buffer, in which a decimal is four 32-bit words. */
function arrowColumns(items) {
  return mapColumns(items, (array) => {
    if (array instanceof Uint8Array) return { type: new arrow.Uint8(), data: array, words: 1 };
    if (array instanceof Int32Array) return { type: new arrow.DateDay(), data: array, words: 1 };
    const wide = new BigInt64Array(2 * array.length);
    for (let i = 0; i < array.length; i++) {
      wide[2 * i] = array[i];
      wide[2 * i + 1] = array[i] >> 63n;
    }
    return { type: new arrow.Decimal(2, 15, 128), data: new Uint32Array(wide.buffer), words: 4 };
  });
}

/** Batches of so many rows, each with buffers of its own, as those of a file or a socket have. */
function* batchesOf(columns, rows) {
  const { length } = columns.shipped.data;
  for (let start = 0; start < length; start += rows) {
    const end = Math.min(start + rows, length);
    const part = ({ type, data, words }) =>
      arrow.makeData({ type, length: end - start, data: data.slice(start * words, end * words) });
    yield new arrow.RecordBatch(mapColumns(columns, part));
  }
}

function cellsOf(vector, scale) {
  assert.equal(vector.nullCount, 0);
  assert.equal(vector.type.scale ?? 0, scale);
  if (!arrow.DataType.isDecimal(vector.type)) return Array.from(vector, BigInt);
  return Array.from(vector, (words) => new Int128Array(Uint32Array.from(words).buffer).at(0));
}

/** Checks what a formula on Arrow gave: a Table if it has groups, and otherwise scalars. */
function assertArrow(result, answer) {
  if (answer.keys === 0) return assertOurs(result, answer);
  const columns = result.schema.fields.map((_, c) =>
    cellsOf(result.getChildAt(c), answer.scales[c]),
  );
  return assertAnswer('safe-sycl/arrow', columns, answer);
}

module.exports = { arrowColumns, assertArrow, batchesOf };
