'use strict';

const { spawn } = require('node:child_process');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { FACTS } = require('../../dist/core/element-types');
const { bytesOf } = require('../data');

const DTYPES = {
  u8: 'uint8',
  i8: 'int8',
  i16: 'int16',
  i32: 'int32',
  i64: 'int64',
  f32: 'float32',
  f64: 'float64',
};
const ARRAY_DTYPES = {
  Uint8Array: 'uint8',
  Int32Array: 'int32',
  BigInt64Array: 'int64',
  Float64Array: 'float64',
};
const ABSENT = { time: () => undefined, query: () => [], stop() {} };

/** `time` gives PyTorch's median on the same operands, or undefined if it lacks the type or is absent. */
async function startPytorch({ backend, id }, wanted) {
  if (backend !== 'cuda' || !wanted) return ABSENT;
  const args = ['-B', path.join(__dirname, 'pytorch.py'), id.split(':')[1]];
  const child = spawn('python3', args, { stdio: ['pipe', 'pipe', 'inherit'] }).on(
    'error',
    () => {},
  );
  // If it has died, `ask` says so.
  child.stdin.on('error', () => {});
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  if ((await answers.next()).done) {
    console.log('PyTorch is not available, so it is left out.');
    return ABSENT;
  }

  async function ask(request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error('PyTorch failed');
    return JSON.parse(value);
  }

  async function time(operation, { type, length, pattern, ...arrays }, rounds) {
    if (!DTYPES[type]) return undefined;
    const [a, b] = [arrays.a, arrays.b].map((array) =>
      bytesOf(array).toString('base64', 0, pattern.length * FACTS[type].bytes),
    );
    return ask({ operation, dtype: DTYPES[type], length, rounds, a, b });
  }

  const sent = new Set();

  /**
   * A query of pytorch_queries.py on `blocks`, columns that are repeated to `length` rows. Each name
   * is sent only once. For each form it gives `who` ran it, and `ms` and `answer` or an `error`.
   */
  function query(name, blocks, length) {
    const columns = Object.keys(blocks);
    const unsent = columns.filter((column) => !sent.has(column));
    const newBlocks = unsent.map((column) => ({
      name: column,
      dtype: ARRAY_DTYPES[blocks[column].constructor.name],
      bytes: bytesOf(blocks[column]).toString('base64'),
    }));
    for (const column of unsent) sent.add(column);
    const request = { query: name, length, columns, blocks: newBlocks };
    return ask(request).catch(({ message }) => [{ who: 'PyTorch', error: message }]);
  }
  return { time, query, stop: () => child.stdin.end() };
}

module.exports = { startPytorch };
