'use strict';

// What a scenario in a child process is given: the package, the kernels, and a few helpers.

const { setTimeout: sleep } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const api = require('safe-sycl');
const { folderOf } = require('../../scripts/build-packs');

const kernels = require(folderOf('reliability'));

/** Keeps the `held` kernel running until it is opened. */
class Gate {
  constructor(flags = new Int32Array(new SharedArrayBuffer(8))) {
    this.flags = flags;
  }

  /** Starts `held`, which in the end sets `to` to `from` plus one. */
  hold(queue, from = new Uint32Array(1), to = new Uint32Array(1)) {
    return queue.launch(kernels.held, { gate: this.flags, from, to });
  }

  async entered() {
    while (Atomics.load(this.flags, 0) === 0) await sleep(2);
  }

  open() {
    Atomics.store(this.flags, 1, 1);
  }
}

/** A formula over so many rows that only its signal, or the end of its thread, will stop it. */
function endless(options) {
  const batch = { x: new Float64Array(2 ** 22).fill(0.5) };
  return api.from(Array(10_000).fill(batch)).aggregate((r) => ({ y: r.x.tgamma().max() }), options);
}

/** Runs a function in a worker thread. Like a scenario, it can use only its arguments. */
function inWorker(work, workerData) {
  const script = `const { parentPort, workerData } = require('node:worker_threads');
    const post = (value) => parentPort.postMessage(value);
    (${work})({ ...require(${JSON.stringify(__filename)}), post }, workerData);`;
  return new Worker(script, { eval: true, workerData });
}

/** Collects garbage, and lets the finalizers run. */
async function collect() {
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    await sleep(5);
  }
}

/** The facts of the error that a call throws or rejects with, or 'ok'. */
async function outcome(call) {
  try {
    await (typeof call === 'function' ? call() : call);
    return 'ok';
  } catch ({ name, code, message, index }) {
    return { name, code, message, index };
  }
}

/** Whether a queue still computes, and still catches an overflow. */
async function works(queue) {
  const to = new Uint32Array(2);
  const launch = (amount) =>
    queue.launch(kernels.offset, { from: Uint32Array.of(0, 1), to, amount }, { range: 2 });
  await launch(7);
  const builtIn = await outcome(api.add(to, 2 ** 32 - 8, { queue }));
  return (
    to.join() === '7,8' && builtIn.index === 1 && (await outcome(launch(2 ** 32 - 1))).index === 1
  );
}

module.exports = { ...api, ...kernels, collect, endless, Gate, inWorker, outcome, sleep, works };
