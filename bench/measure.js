'use strict';

const { cast, DeviceArray } = require('safe-sycl');
const { bytesOf, verify } = require('./data');

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * Median milliseconds of whole calls, by contender. They take turns, both ways round, so that a busy moment on the
 * machine falls on all alike. The first two rounds, which compile kernels, do not count.
 */
async function race(contenders, rounds = 41) {
  const samples = Object.entries(contenders).map(([name, call]) => ({ name, call, times: [] }));
  for (let round = -2; round < rounds; round++) {
    for (const { call, times } of round % 2 === 0 ? samples : samples.toReversed()) {
      const start = performance.now();
      await call();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(samples.map(({ name, times }) => [name, median(times)]));
}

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
  for (const call of Object.values(contenders)) {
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

module.exports = { faster, figure, median, placed, race, verifyEach, within };
