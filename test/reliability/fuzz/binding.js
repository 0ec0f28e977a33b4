'use strict';

// Usage: node --expose-gc binding.js SEED STEPS
// Calls the addon directly, with the ill-typed programs, damaged records, stale numbers and meddling
// getters that lib/ never passes. It keeps the two promises that the addon cannot check: a kernel's
// definition matches its library, and no buffer is resizable. Prints how often each outcome came.

const { RUN_ON, binding, canHoldBuffers, waiting } = require('../../../dist/runtime/binding');
const { kernelDevice } = require('../../../dist/runtime/devices');
const { hostDevice } = require('../../../dist/runtime/host');
const packs = require('../../../dist/runtime/pack/load');
const { Program } = require('../../../dist/program/program');
const { offset } = require('../tools');
const { programs } = require('./programs');
const { generator } = require('./random');
const { stringJobs } = require('./strings');

const [seed, steps] = process.argv.slice(2).map(Number);
const random = generator(seed);
const { below, pick, oneIn, junk, mostly } = random;
const { grow, jobOf, mutated } = programs(random);

const addon = binding();
const stringJob = stringJobs(random, addon);
const device = kernelDevice('fuzz', hostDevice());
const kernel = packs.nativeKernel('fuzz', packs.resolveKernel('fuzz', offset), device);
const arena = new ArrayBuffer(2048);
let lastJob = 0;

function open() {
  const id = addon.openQueue();
  addon.attach(id, device.id);
  return { id, arrays: [] };
}

const queues = [open(), open()];
const rarely = (value) => mostly(value, 120);
const eitherCpu = () => pick([RUN_ON.host, RUN_ON.device]);
const size = () => pick([0, 4, 64, 64, 64, 1000]);
const someRows = () => (oneIn(60) ? 40_000 : pick([0, 1, 7, 64, 65, 300, 2100]));

/** Compiling a kernel is slow, so only a few are on offer. */
function builtin(name) {
  if (!/^(add|sum|cumsum)\w*_u32/.test(name)) return junk();
  return packs.definitionOf(packs.builtinKernel(name), device);
}

/** Resolves to how the job ended. A damaged one may be valid and endless, so in time it is cancelled. */
function run(queue, place, { memories, numbers, commands }) {
  const job = ++lastJob;
  const rest = [place, memories, numbers, commands, builtin].map((arg) => mostly(arg, 400));
  const ending = addon.run(mostly(queue.id, 400), job, ...rest);
  if (ending !== undefined) return ending;
  return new Promise((resolve) => {
    const end = (late) => {
      clearTimeout(timer);
      waiting.delete(job);
      resolve(late);
    };
    const cancel = () => {
      try {
        if (addon.cancel(queue.id, job)) end('dropped');
      } catch {
        // Its queue has been closed.
        end('dropped');
      }
    };
    const timer = setTimeout(cancel, 5000);
    waiting.set(job, end);
    if (oneIn(40)) cancel();
    if (!canHoldBuffers() && waiting.has(job)) addon.begin(queue.id, job);
  });
}

const examiner = addon.openQueue();

function accepts(program) {
  const { memories, numbers, commands } = jobOf(program, [0]);
  const job = ++lastJob;
  try {
    const ending = addon.run(examiner, job, RUN_ON.now, memories, numbers, commands);
    if (ending === undefined) addon.cancel(examiner, job);
    return !ending?.fault;
  } catch (error) {
    if (error.fault !== 'argument') throw error;
    return false;
  }
}

/** A program that a device has a kernel for. */
function deviceProgram() {
  const program = new Program();
  const validity = oneIn(2) ? program.newInput() : undefined;
  const a = program.emit('load', 'u32', { column: program.newInput(), validity });
  const store = (value) => program.emit('store', 'u32', { a: value, column: program.newOutput() });
  pick([
    () => store(program.emit('apply', 'u32', { a, b: program.constant('u32', 7n), rule: 'add' })),
    () => store(program.emit('cumsum', 'u32', { a })),
    () => program.emit('exact_sum', 'u32', { a }),
  ])();
  return { code: program.instructions, inputs: program.inputs, outputs: program.outputs };
}

/** Makes reading the last memory pull away something that the call has already looked up. */
function meddle(queue, memories) {
  const act = pick([
    () => addon.closeQueue(queue.id),
    () => addon.release(queue.id, memories[0]),
    () => addon.stop(),
    () => {
      const buffer = memories[0]?.buffer;
      if (buffer?.byteLength && buffer !== arena) structuredClone(buffer, { transfer: [buffer] });
      globalThis.gc();
    },
  ]);
  const last = memories.length - 1;
  const memory = memories[last];
  if (last > 0) Object.defineProperty(memories, last, { get: () => (act(), memory) });
}

/** The job as it is, with damaged numbers, or with one memory swapped for another. */
function spoiled(queue, job) {
  const { memories } = job;
  if (oneIn(6) && memories.length > 0) {
    const view = pick(memories);
    const others = [view, view.subarray(1), view.subarray(8), pick(queue.arrays), junk()];
    memories[below(memories.length)] = pick(others);
  }
  if (oneIn(60)) meddle(queue, memories);
  return oneIn(2) ? mutated(job) : job;
}

let program = grow(accepts);

function onHost(queue) {
  if (oneIn(4)) program = grow(accepts);
  const lengths = Array.from({ length: oneIn(3) ? 1 + below(3) : 1 }, someRows);
  const job = jobOf(program, lengths, { skipFailures: below(2), firstRow: pick([0, 0, 2 ** 40]) });
  return run(queue, pick([RUN_ON.host, RUN_ON.now]), spoiled(queue, job));
}

async function stream() {
  const [own, carry] = [program, addon.openCarry()];
  const batches = [0, 0, 1, 1].slice(below(2), 2 + below(3)).map(async (last) => {
    const job = jobOf(own, [someRows()], { carry, last, skipFailures: below(2) });
    return run(pick(queues), RUN_ON.host, oneIn(6) ? mutated(job) : job);
  });
  addon.closeCarry(carry);
  return (await Promise.all(batches)).at(-1);
}

const onDevice = (queue) =>
  run(queue, RUN_ON.device, spoiled(queue, jobOf(deviceProgram(), [someRows()])));

const onStrings = (queue) =>
  run(queue, pick([RUN_ON.host, RUN_ON.now]), spoiled(queue, stringJob()));

function region(queue) {
  const bytes = size();
  const memory = pick([
    () => pick(queue.arrays.slice(-4)),
    () => new Uint8Array(oneIn(20) ? size() : bytes),
    () => new Uint8Array(arena, pick([0, 0, 4]), bytes),
    () => new DataView(arena, below(9), bytes),
  ])();
  return { memory: rarely(memory), record: [bytes, below(8)] };
}

function otherSteps(queue) {
  const regions = Array.from({ length: 1 + below(3) }, () => region(queue));
  const index = () => rarely(below(regions.length));
  const launch = () => ({
    kernel: rarely(kernel),
    args: rarely([index(), index(), rarely(BigInt(below(2 ** 32)))]),
    // Any range is valid, so a huge one would only take for ever.
    range: rarely([oneIn(50) ? pick([-1, NaN, '1']) : pick([0, 1, 16, 300])]),
    cache: rarely(below(3)),
    trap: junk(),
  });
  const copy = () => ({ from: index(), to: index() });
  const fill = () => ({ fill: index(), byte: rarely(below(256)) });
  const job = {
    memories: regions.map(({ memory }) => memory),
    numbers: Float64Array.from(regions.flatMap(({ record }) => record)),
    commands: Array.from({ length: below(3) }, () => rarely(pick([launch, launch, copy, fill])())),
  };
  if (oneIn(40)) meddle(queue, job.memories);
  return run(queue, oneIn(4) ? below(4) : eitherCpu(), oneIn(10) ? mutated(job) : job);
}

function missingKernel(queue) {
  const id = addon.defineKernel({
    ...{ name: rarely('none'), symbol: 'none' },
    ...{ library: rarely(__filename), host: rarely(__filename), ptx: '' },
    ...{ form: mostly(0), dimensions: mostly(0), parameters: mostly([]) },
  });
  const launch = { kernel: id, args: [], range: [], cache: 0 };
  return run(queue, eitherCpu(), {
    memories: [],
    numbers: new Float64Array(0),
    commands: [launch],
  });
}

const ANY_ARGUMENTS =
  `start hostDevice syclDevices attach closeQueue allocate closeCarry resultBuffer
  defineKernel run begin cancel warmUp closeState runNow`.split(/\s+/);

function housekeeping(queue) {
  return pick([
    () => void queue.arrays.push(addon.allocate(mostly(queue.id), mostly(size(), 5), below(2))),
    () => addon.release(mostly(queue.id), mostly(pick(queue.arrays.slice(-8)))),
    () => addon.release(queue.id, pick(pick(queues).arrays)),
    () => missingKernel(queue),
    () => void addon[pick(ANY_ARGUMENTS)].call(junk(), junk(), junk(), junk()),
  ])();
}

function nameOf(ending) {
  if (typeof ending !== 'object') return ending === 'dropped' ? ending : 'ok';
  if (ending.fault) return ending.fault;
  if (!('rows' in ending)) return 'failed check';
  return ending.failed ? 'failed row' : 'totals';
}

/** Node-API's own refusals of a value of the wrong type. */
const WRONG_TYPE =
  /^(An? \w+ was expected|Invalid argument|Cannot convert undefined or null to object)$/;

async function outcome() {
  const queue = pick(queues);
  const others = [stream, onDevice, onStrings, otherSteps, housekeeping];
  const act = pick([onHost, onHost, onHost, ...others]);
  try {
    return nameOf(await act(queue));
  } catch (error) {
    if (error.fault) return error.fault;
    if (WRONG_TYPE.test(error.message)) return 'wrong type';
    throw error;
  }
}

async function main() {
  const counts = {};
  for (let done = 0; done < steps; done += 20) {
    for (const key of await Promise.all(Array.from({ length: 20 }, outcome))) {
      counts[key] = (counts[key] ?? 0) + 1;
    }
    if (oneIn(100)) addon.closeQueue(queues.splice(below(2), 1, open())[0].id);
  }
  console.log(JSON.stringify(counts));
}

void main();
