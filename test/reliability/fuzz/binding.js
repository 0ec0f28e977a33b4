'use strict';

// Usage: node --expose-gc binding.js SEED STEPS
// Calls the addon directly, with the stale numbers, wrong types and meddling getters that lib/ never
// passes. It keeps the two promises that the addon cannot check: a kernel's definition matches its
// library, and no buffer is resizable. Prints how often each outcome came.

const { binding, run } = require('../../../dist/runtime/binding');
const { nativeKernel, resolveKernel } = require('../../../dist/runtime/pack/load');
const { devices, offset } = require('../tools');
const { generator } = require('./random');

const [seed, steps] = process.argv.slice(2).map(Number);
const { below, pick, oneIn, junk, mostly } = generator(seed);

const addon = binding();
const device = devices().find(({ type }) => type === 'cpu');
const kernel = nativeKernel('fuzz', resolveKernel('fuzz', offset), device);
const open = () => ({ id: addon.openQueue(device.id), arrays: [] });
const queues = [open(), open()];
const arena = new ArrayBuffer(2048);

const rarely = (value) => mostly(value, 120);
const size = () => pick([0, 4, 64, 64, 64, 1000]);

function region(queue) {
  const bytes = size();
  const memory = pick([
    () => undefined,
    () => pick(queue.arrays.slice(-4)),
    () => new Uint8Array(oneIn(20) ? size() : bytes),
    () => new Uint8Array(arena, pick([0, 0, 4]), bytes),
    () => new DataView(arena, below(9), bytes),
  ])();
  return rarely({ memory: rarely(memory), bytes: rarely(bytes), access: rarely(below(8)) });
}

function jobStep(regions) {
  const index = () => rarely(below(regions.length));
  const launch = () => ({
    kernel: rarely(kernel),
    args: rarely([index(), index(), rarely(BigInt(below(2 ** 32)))]),
    // Any range is valid, so a huge one would only take for ever.
    range: rarely([oneIn(50) ? pick([-1, NaN, '1']) : pick([0, 1, 16, 300])]),
    cache: rarely(below(3)),
    trap: junk(),
    judged: !oneIn(10),
  });
  return rarely(
    pick([
      launch,
      launch,
      () => ({ from: index(), to: index() }),
      () => ({ fill: index(), byte: rarely(below(256)) }),
    ])(),
  );
}

/** Makes reading the last region pull away something that the call has already looked up. */
function meddle(queue, regions) {
  const act = pick([
    () => addon.closeQueue(queue.id),
    () => addon.release(queue.id, regions[0]?.memory),
    () => addon.stop(),
    () => {
      const buffer = regions[0]?.memory?.buffer;
      if (buffer?.byteLength && buffer !== arena) structuredClone(buffer, { transfer: [buffer] });
      globalThis.gc();
    },
  ]);
  const memory = pick(queue.arrays);
  regions.push(
    Object.defineProperty({ bytes: 0, access: 1 }, 'memory', { get: () => (act(), memory) }),
  );
}

function startJob(queue) {
  const regions = Array.from({ length: 1 + below(3) }, () => region(queue));
  const jobSteps = Array.from({ length: below(3) }, () => jobStep(regions));
  if (oneIn(40)) meddle(queue, regions);
  return new Promise((settle) => run(rarely(queue.id), rarely(regions), rarely(jobSteps), settle));
}

function defineMissingKernel(queue) {
  const id = addon.defineKernel({
    ...{ name: rarely('none'), library: rarely(__filename), ptx: '', symbol: 'none' },
    ...{ form: mostly(0), dimensions: mostly(0), parameters: mostly([]) },
  });
  const launch = { kernel: id, args: [], range: [], cache: 0 };
  return new Promise((settle) => run(queue.id, [], [launch], settle));
}

function step() {
  const slot = below(queues.length);
  const queue = queues[slot];
  if (oneIn(1000)) {
    queues[slot] = open();
    addon.closeQueue(queue.id);
  }
  if (!oneIn(3)) return startJob(queue);
  return pick([
    () => void queue.arrays.push(addon.allocate(mostly(queue.id), mostly(size(), 5))),
    () => addon.release(mostly(queue.id), mostly(pick(queue.arrays.slice(-8)))),
    () => addon.release(queue.id, pick(pick(queues).arrays)),
    () => defineMissingKernel(queue),
    () => {
      const name = pick(['start', 'openQueue', 'closeQueue', 'syclDevices', 'defineKernel', 'run']);
      addon[name].call(junk(), junk(), junk(), junk());
    },
  ])();
}

async function outcome() {
  try {
    const verdict = await step();
    return verdict ? (verdict.fault ?? 'failed check') : 'ok';
  } catch (error) {
    return error.fault ?? 'wrong type';
  }
}

async function main() {
  const counts = {};
  for (let done = 0; done < steps; done += 50) {
    for (const key of await Promise.all(Array.from({ length: 50 }, outcome))) {
      counts[key] = (counts[key] ?? 0) + 1;
    }
  }
  console.log(JSON.stringify(counts));
}

void main();
