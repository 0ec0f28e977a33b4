'use strict';

const { setTimeout } = require('node:timers/promises');
const { fromCsv, toRows } = require('safe-sycl');

/** The rows of a source, as plain objects. */
const rowsIn = async (source, schema, options) =>
  toRows(await fromCsv(source, schema, options).select());

const rowsOf = (text, schema, options) => rowsIn(Buffer.from(text), schema, options);

/** The good rows of a table, and what `onError` was told of the others. */
async function sorted(table, options) {
  const errors = [];
  const rows = toRows(await table.select({ ...options, onError: (error) => errors.push(error) }));
  return { rows, errors };
}

/** Gives every chunk in the same memory, as a reader with one buffer would. */
async function* inChunks(bytes, nextSize, pause = 0) {
  const buffer = Buffer.alloc(bytes.length);
  for (let at = 0; at < bytes.length;) {
    const size = bytes.copy(buffer, 0, at, Math.min(at + nextSize(), bytes.length));
    at += size;
    yield buffer.subarray(0, size);
    if (pause > 0) await setTimeout(pause);
  }
}

module.exports = { inChunks, rowsIn, rowsOf, sorted };
