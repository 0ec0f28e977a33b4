'use strict';

// A formula's answer is an object of scalars or of columns. The host's is the one to match.

const assert = require('node:assert');
const { createHash } = require('node:crypto');
const { DeviceArray } = require('safe-sycl');
const { bytesOf } = require('../../data');
const { storageOf } = require('./columns');

const valuesOf = (column) => (column.validity ? column.values : column);

/** The size of the columns of a table or an answer, with their bitmaps. */
function bytesIn(columns) {
  return Object.values(columns)
    .filter((column) => typeof column === 'object')
    .map((column) => storageOf(valuesOf(column)).byteLength + (column.validity?.byteLength ?? 0))
    .reduce((sum, bytes) => sum + bytes, 0);
}

function isSameColumn(column, wanted) {
  const [values, wantedValues] = [column, wanted].map(valuesOf);
  const isNull = ({ validity }, row) => validity && !(validity[row >> 3] & (1 << (row % 8)));
  for (let row = 0; (column.validity ?? wanted.validity) && row < values.length; row++) {
    if (isNull(column, row) !== isNull(wanted, row)) return false;
  }
  return (
    values.constructor === wantedValues.constructor &&
    String(values.type) === String(wantedValues.type) &&
    bytesOf(storageOf(values)).equals(bytesOf(storageOf(wantedValues)))
  );
}

/** Checks every value of an answer, downloading the columns that were left on the device. */
async function assertSame(who, answer, wanted) {
  assert.deepStrictEqual(Object.keys(answer), Object.keys(wanted));
  for (const [name, output] of Object.entries(answer)) {
    const here = output instanceof DeviceArray ? await output.download() : output;
    const same =
      typeof here === 'object' ? isSameColumn(here, wanted[name]) : here === wanted[name];
    assert(same, `${who}, '${name}' differs from the host's`);
  }
}

/** The hash that pytorch_forms.py gives an output: of its unscaled values, wrapped to int64. */
function digestOf(output) {
  const hash = (array) => createHash('sha1').update(bytesOf(array)).digest('hex');
  if (typeof output === 'string') return hash(BigInt64Array.of(BigInt(output.replace('.', ''))));
  const values = storageOf(valuesOf(output));
  return hash(values instanceof BigInt64Array ? values : BigInt64Array.from(values, BigInt));
}

module.exports = { assertSame, bytesIn, digestOf };
