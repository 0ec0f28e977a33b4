'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const { add, sum } = require('safe-sycl');
const { FACTS } = require('../../dist/core/element-types');
const { bytesOf, MODELS, operands } = require('../data');
const { faster, figure, placed, race, verifyEach } = require('../measure');
const { watchMemory } = require('../memory');
const { checkedLoop } = require('../peers/javascript');

function cardMB({ backend, id }) {
  if (backend !== 'cuda') return 0;
  const query = ['--query-gpu=memory.used', '--format=csv,noheader,nounits'];
  return (Number(execFileSync('nvidia-smi', [...query, '-i', id.split(':')[1]])) * 2 ** 20) / 1e6;
}

function growth({ queue }, length) {
  const data = operands('i32', 'add', 4 * length);
  return placed(queue, data, async ({ a, b, out }) => {
    const contenders = { ours: () => add(a, b, { out, queue }) };
    await verifyEach(queue, data, out, contenders, MODELS.add);
    const [card, taken] = [cardMB(queue.device), await watchMemory()];
    const times = await race(contenders, 15);
    await sum(out, { queue });
    const ratios = [
      figure('per element', (times.ours * 1e9) / length, 'ps'),
      figure('extra memory', taken() + cardMB(queue.device) - card, 'MB', { most: 256 }),
    ];
    return { times, ratios };
  });
}

// Typed arrays in and out, so a GPU pays for its transfers.
async function payOff({ queue, host }, type, length) {
  const data = operands(type, 'add', FACTS[type].bytes * length);
  const { a, b, out } = data;
  const contenders = {
    ours: () => add(a, b, { out, queue }),
    JavaScript: checkedLoop('add', data),
  };
  await verifyEach(queue, data, out, contenders, MODELS.add);
  const repeats = Math.ceil((type === 'i128' ? 2 ** 13 : 2 ** 18) / length);
  const times = await race(contenders, 41, repeats);
  const least = host && type === 'i64' && length >= 2 ** 12 ? 1 : undefined;
  return { times, ratios: [faster('JavaScript', times.ours, times.JavaScript, least)] };
}

async function transfer({ queue, bytes, large }, direction) {
  const { a } = large('u32', 'add');
  const uploaded = await queue.upload(a);
  assert(bytesOf(await uploaded.download()).equals(bytesOf(a)));
  const calls = {
    upload: async () => (await queue.upload(a)).dispose(),
    download: () => uploaded.download(),
  };
  const times = await race({ ours: calls[direction] }, 11);
  uploaded.dispose();
  return { times, ratios: [figure('rate', bytes / times.ours / 1e6, 'GB/s', { least: 20 })] };
}

const POWERS = {
  i32: [8, 10, 12, 14, 16, 18, 20],
  i64: [8, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 22],
  i128: [6, 8, 10, 12, 14],
};

/** How time and memory follow size, and from what size a call beats a loop. */
module.exports = async function sizes(bench) {
  for (const direction of bench.gpu ? ['upload', 'download'] : []) {
    await bench.row(direction, () => transfer(bench, direction));
  }
  for (const [type, powers] of Object.entries(POWERS)) {
    for (const power of powers) {
      await bench.row(`${type} add against a loop, 2^${power}`, () =>
        payOff(bench, type, 2 ** power),
      );
    }
  }
  for (let power = 20; power <= (bench.gpu ? 28 : 26); power += 2) {
    await bench.row(`i32 add, 2^${power} elements`, () => growth(bench, 2 ** power));
  }
};
