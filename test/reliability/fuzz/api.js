'use strict';

// Usage: node --expose-gc api.js SEED STEPS
// Makes valid and invalid calls of the public API without waiting for them, while it takes their
// arrays and queues away. Prints how often each outcome came.

const assert = require('node:assert/strict');
const tools = require('../tools');
const { generator } = require('./random');

const [seed, steps] = process.argv.slice(2).map(Number);
const { below, pick, oneIn, junk, mostly } = generator(seed);
const { Queue, DeviceErrorContext, add, checked, cumsum, dot, offset, sum } = tools;

const LENGTHS = [0, 1, 33, 5000];
const queues = [new Queue(), new Queue()];
const contexts = [];
let controller = new AbortController();
const arena = new ArrayBuffer(4 * 6000);
const pools = new Map(LENGTHS.map((length) => [length, []]));

function newArray(length, queue) {
  return pick([
    () => new Uint32Array(length).fill(pick([1, 2 ** 31])),
    () => new Uint32Array(arena, 4 * below(8), length),
    () => new Uint32Array(new SharedArrayBuffer(4 * length)),
    () => new Uint32Array(new ArrayBuffer(4 * length, { maxByteLength: 4 * length })),
    () => queue.alloc('u32', length),
  ])();
}

function takeAway(array) {
  const buffer = array?.buffer;
  if (array instanceof tools.DeviceArray) array.dispose();
  else if (!(buffer instanceof ArrayBuffer) || buffer === arena || !buffer.byteLength) return;
  else if (buffer.resizable) buffer.resize(0);
  else structuredClone(buffer, { transfer: [buffer] });
}

function abort() {
  controller.abort({ code: 'aborted' });
  controller = new AbortController();
}

/** A call whose answer is known, to show that the chaos around it changes no number. */
async function checkedCall(queue, length) {
  const values = Uint32Array.from({ length }, () => below(1000));
  const expected = values.reduce((total, value) => total + 2 * value, 0);
  assert.equal(await sum(await add(await queue.upload(values), values)), BigInt(expected));
}

/** A file of several parts with a few bytes spoilt, whose buffer may be taken away. */
function readCsv(options) {
  const bytes = new Uint8Array(
    Buffer.from(`a,b\n${'"x""\ny",12\n,\t7\r\n'.repeat(pick([1, 20_000]))}`),
  );
  for (let i = 0; i < 3; i++) bytes[below(bytes.length)] = pick([0, 10, 13, 34, 44, 255]);
  if (oneIn(5)) setImmediate(takeAway, bytes);
  return tools
    .fromCsv(mostly(bytes), { a: tools.nullable('string'), b: 'u8' })
    .groupBy('a')
    .aggregate((r) => ({ sum: r.b.sum() }), { ...options, onError() {} })
    .catch((error) => {
      if (!/no header|taken away/.test(error.message)) throw error;
    });
}

function step() {
  const slot = below(queues.length);
  const queue = queues[slot];
  const length = pick(LENGTHS);
  const pool = pools.get(length);
  const array = () => {
    const place = below(6);
    if (!pool[place] || oneIn(3)) pool[place] = newArray(length, queue);
    return mostly(pool[place]);
  };
  const validity = () => (oneIn(4) ? new Uint8Array(below(700)).fill(0x55) : undefined);
  const signal = () => (oneIn(4) ? controller.signal : undefined);
  const options = () => ({
    queue: mostly(queue),
    validity: mostly(validity()),
    signal: mostly(signal()),
  });
  const withOut = () => mostly({ ...options(), out: oneIn(2) ? array() : undefined });
  const launch = () => [
    mostly(offset),
    mostly({ from: array(), to: array(), amount: mostly(pick([1, 2 ** 31])) }),
    mostly({ range: mostly(length + pick([0, 0, 100])) }),
  ];

  if (oneIn(300)) {
    queue.dispose();
    queues[slot] = new Queue();
  }
  return pick([
    () => add(array(), oneIn(2) ? array() : mostly(7), withOut()),
    () => checked.add(array(), array(), withOut()),
    () => cumsum(array(), withOut()),
    () => dot(array(), array(), options()),
    () => queue.launch(...launch()),
    () => queue.submit(...launch()),
    () => queue.upload(array()).then((uploaded) => uploaded.download()),
    () => queue.alloc(mostly('u32', 3), junk()),
    () => takeAway(pick(pool)),
    abort,
    () => (contexts[slot] = new DeviceErrorContext(mostly(queue))),
    () => contexts[slot]?.[pick(['synchronize', 'reset', 'dispose'])](),
    () => checkedCall(queue, length),
    () => oneIn(10) && readCsv({ queue, signal: signal() }),
  ])();
}

async function main() {
  const counts = {};
  let pending = [];
  for (let done = 0; done < steps; done++) {
    pending.push(tools.outcome(step));
    if (!oneIn(30) && done < steps - 1) continue;
    if (oneIn(10)) globalThis.gc();
    for (const outcome of await Promise.all(pending)) {
      const key = outcome === 'ok' ? outcome : (outcome.code ?? outcome.message);
      counts[key] = (counts[key] ?? 0) + 1;
    }
    pending = [];
  }
  console.log(JSON.stringify(counts));
}

void main();
