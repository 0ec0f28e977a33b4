'use strict';

const assert = require('node:assert');
const { add, cumsum, sum } = require('safe-sycl');
const { bytesOf } = require('../../data');
const { faster, figure, race, within } = require('../../measure');
const { pick, ROUNDS, sumOf } = require('./resident');

async function newResult({ gpu }, data, out) {
  const { price, tax } = await data.columns(['price', 'tax']);
  const wanted = (sumOf(data.block().price) + sumOf(data.block().tax)) * data.copies;
  const result = await add(price, tax);
  assert.equal(await sum(result), wanted);
  result.dispose();
  const contenders = {
    ours: async () => (await add(price, tax)).dispose(),
    'with out': () => add(price, tax, { out }),
  };
  const times = await race(contenders, ROUNDS);
  assert.equal(await sum(out), wanted);
  return {
    times,
    ratios: [within('with out', times.ours, times['with out'], gpu ? 1.1 : undefined)],
  };
}

async function runningTotal({ gpu }, data, out) {
  const copy = (16 * data.rows) / (await data.bandwidth()).copy;
  const { price } = await data.columns(['price']);
  const ours = () => cumsum(price, { out });
  await ours();
  let total = 0n;
  const running = data.block().price.map((x) => (total += x));
  const [length, copies] = [BigInt(running.length), data.copies];
  // The sum of all the running totals checks every one, and a sample checks their order.
  const earlier = (total * length * copies * (copies - 1n)) / 2n;
  assert.equal(await sum(out, { type: 'i128' }), copies * sumOf(running) + earlier);
  const result = await out.download({ out: new BigInt64Array(data.staging()) });
  for (let i = 0; i < result.length; i += 1009) {
    assert.equal(result[i], (BigInt(i) / length) * total + running[i % running.length]);
  }
  const times = { ...(await race({ ours }, ROUNDS)), 'a copy': copy };
  Object.assign(times, await data.peers('cumsum', pick(data.block(), ['price']), [total * copies]));
  const ratios = [within('a copy', times.ours, copy, gpu ? 2 : undefined)];
  if (times.PyTorch) ratios.push(faster('PyTorch', times.ours, times.PyTorch));
  return { times, ratios };
}

async function download({ gpu }, data) {
  const { price } = await data.columns(['price']);
  const out = new BigInt64Array(data.staging()).fill(-1n);
  const times = await race({ ours: () => price.download({ out }) }, 11);
  const [wanted, bytes] = [data.block().price, out].map(bytesOf);
  for (let at = 0; at < bytes.length; at += wanted.length) {
    assert(wanted.equals(bytes.subarray(at, at + wanted.length)), 'a wrong byte');
  }
  const rate = out.byteLength / times.ours / 1e6;
  return { times, ratios: [figure('at', rate, 'GB/s', { least: gpu ? 25 : undefined })] };
}

module.exports = async function arrays(bench, data) {
  const withOut = (measure) => async () => {
    const out = bench.queue.alloc('i64', data.rows);
    return measure(bench, data, out).finally(() => out.dispose());
  };
  await bench.row('a new device result', withOut(newResult));
  await bench.row('i64 cumsum', withOut(runningTotal));
  await bench.row('download into an existing array', () => download(bench, data));
};
