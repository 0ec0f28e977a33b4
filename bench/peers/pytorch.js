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
const ABSENT = { time: () => undefined, stop() {} };

/** `time` gives PyTorch's median on the same operands, or undefined if it lacks the type or is absent. */
async function startPytorch({ backend, id }) {
  if (backend !== 'cuda') return ABSENT;
  const args = [path.join(__dirname, 'pytorch.py'), id.split(':')[1]];
  const child = spawn('python3', args, { stdio: ['pipe', 'pipe', 'inherit'] }).on(
    'error',
    () => {},
  );
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  if ((await answers.next()).done) {
    console.log('PyTorch is not available, so it is left out.');
    return ABSENT;
  }

  async function time(operation, { type, length, pattern, ...arrays }, rounds) {
    if (!DTYPES[type]) return undefined;
    const [a, b] = [arrays.a, arrays.b].map((array) =>
      bytesOf(array).toString('base64', 0, pattern.length * FACTS[type].bytes),
    );
    child.stdin.write(
      `${JSON.stringify({ operation, dtype: DTYPES[type], length, rounds, a, b })}\n`,
    );
    const { done, value } = await answers.next();
    if (done) throw new Error('PyTorch failed');
    return Number(value);
  }
  return { time, stop: () => child.stdin.end() };
}

module.exports = { startPytorch };
