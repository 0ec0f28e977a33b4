'use strict';

// Usage: node --expose-gc test/platforms/buffers.js
// The addon's hold on V8's memory, which goes through a C++ library that differs between systems.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { isMainThread, parentPort, Worker } = require('node:worker_threads');
const { add, sum } = require('../..');
const { binding, canHoldBuffers } = require('../../dist/runtime/binding');

const LENGTH = 2 ** 23;
const ones = () => new Int32Array(LENGTH).fill(1);

async function collect() {
  globalThis.gc();
  await nextTurn();
}

async function operandsAndResultsAreFreed() {
  const before = process.memoryUsage.rss();
  // Keeping either the operands or the results would take 1 GiB.
  for (let i = 0; i < 32; i++) {
    assert.equal((await add(ones(), i)).at(-1), i + 1);
    await collect();
  }
  const grown = process.memoryUsage.rss() - before;
  assert(grown < 2 ** 29, `the process grew by ${grown} bytes`);
}

async function anOperandOutlivesItsArray() {
  const values = ones();
  const total = sum(values, { type: 'i64' });
  structuredClone(values.buffer, { transfer: [values.buffer] });
  await collect();
  assert.equal(await total, BigInt(LENGTH));
}

async function aResultOutlivesItsWorker() {
  const worker = new Worker(__filename);
  const [result] = await once(worker, 'message');
  await worker.terminate();
  assert.equal(await sum(result, { type: 'i64' }), 2n * BigInt(LENGTH));
}

async function sendResultAndStayBusy() {
  const result = await add(ones(), 1);
  parentPort.postMessage(result, [result.buffer]);
  for (const values = ones(); ;) await add(values, 1);
}

async function main() {
  // This goes first, so that the only thread to have loaded the addon ends.
  await aResultOutlivesItsWorker();
  binding();
  assert.equal(canHoldBuffers(), process.platform === 'linux' && !process.versions.bun);
  await operandsAndResultsAreFreed();
  await anOperandOutlivesItsArray();
  console.log(`Buffers are ${canHoldBuffers() ? 'held' : 'copied'}, and freed.`);
  process.exitCode = 0;
}

if (isMainThread) {
  // Set first, so that a call that never settles cannot end the process as a success.
  process.exitCode = 1;
  void main();
} else {
  void sendResultAndStayBusy();
}
