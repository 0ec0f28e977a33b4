'use strict';

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { cast, DeviceArray } = require('safe-sycl');
const { bytesOf, verify } = require('./data');

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

const [LEAST_ROUNDS, LONGEST_RACE_MS] = [5, 3000];

/**
 * Median milliseconds of whole calls, by contender. They take turns, both ways round, so that a busy
 * moment on the machine falls on all alike. A contender may be an array of forms, of which the
 * quickest counts, or undefined if it is absent. The first rounds, which compile code, do not count,
 * and a slow race is cut short. With `repeats`, a turn is so many calls, for work too short to time.
 */
async function race(contenders, rounds = 41, repeats = 1) {
  const forms = Object.entries(contenders).flatMap(([name, calls]) =>
    [calls ?? []].flat().map((call) => ({ name, call, times: [] })),
  );
  const began = performance.now();
  for (let round = -2; round < rounds; round++) {
    if (round >= LEAST_ROUNDS && performance.now() - began > LONGEST_RACE_MS) break;
    for (const { call, times } of round % 2 === 0 ? forms : forms.toReversed()) {
      const start = performance.now();
      for (let i = 0; i < repeats; i++) {
        const result = call();
        if (result instanceof Promise) await result;
      }
      if (round >= 0) times.push((performance.now() - start) / repeats);
    }
  }
  const best = {};
  for (const { name, times } of forms) best[name] = Math.min(best[name] ?? Infinity, median(times));
  return best;
}

/** The longest that the event loop went without a turn during a call: the median of five calls. */
async function longestStall(call) {
  const stalls = [];
  while (stalls.length < 5) {
    let [last, longest] = [performance.now(), 0];
    const turn = () =>
      ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]);
    const timer = setInterval(turn, 1);
    await call().finally(() => clearInterval(timer));
    stalls.push(turn()[0]);
  }
  return median(stalls);
}

/** Makes a thing when it is first wanted, so that a part of a run pays only for what it uses. */
function once(make) {
  let made;
  return () => (made ??= [make()])[0];
}

/** Runs a script of bench/processes in a process of its own, and gives the JSON that it prints. */
function inProcessWith(variables, script, ...args) {
  const file = path.join(__dirname, 'processes', script);
  const options = { encoding: 'utf8', env: { ...process.env, ...variables } };
  return JSON.parse(execFileSync(process.execPath, [file, ...args], options));
}

const inProcess = (script, ...args) => inProcessWith({}, script, ...args);

/** Calls `use` with the operands where a user would keep them: as they are on a CPU, else uploaded. */
async function placed(queue, data, use) {
  const place = (array) => (queue.device.type === 'cpu' ? array : queue.upload(array));
  const arrays = { a: await place(data.a), b: await place(data.b), out: await place(data.out) };
  try {
    return await use(arrays);
  } finally {
    for (const array of Object.values(arrays)) array.dispose?.();
  }
}

async function zero(queue, out) {
  const zeros = queue.alloc(out.type, out.length);
  await cast(zeros, out.type, { out });
  zeros.dispose();
}

/** Runs each contender once on a spoiled `out`, and checks all that it wrote. */
async function verifyEach(queue, data, out, contenders, model) {
  for (const call of Object.values(contenders).flat()) {
    const onDevice = out instanceof DeviceArray;
    if (onDevice) await zero(queue, out);
    else bytesOf(out).fill(0xa5);
    await call();
    verify(data, onDevice ? await out.download() : out, model);
  }
}

// How a figure stands to a target. A figure with no target is only reported.
const within = (against, ours, theirs, most) => ({
  against,
  kind: 'within',
  value: ours / theirs,
  most,
});
const faster = (against, ours, theirs, least) => ({
  against,
  kind: 'faster',
  value: theirs / ours,
  least,
});
const figure = (against, value, unit, limits) => ({ against, kind: unit, value, ...limits });

/** Our speed against every other contender's, with the least that is wanted of some. */
function againstPeers({ ours, ...peers }, targets = {}) {
  return Object.entries(peers).map(([peer, time]) => faster(peer, ours, time, targets[peer]));
}

module.exports = {
  againstPeers,
  faster,
  figure,
  inProcess,
  inProcessWith,
  longestStall,
  median,
  once,
  placed,
  race,
  verifyEach,
  within,
};
