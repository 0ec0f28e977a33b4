'use strict';

const assert = require('node:assert');
const { add, sum } = require('safe-sycl');
const { bytesOf } = require('../../data');
const { figure, race, within } = require('../../measure');
const { CALLS } = require('./resident');

async function newResult({ queue, gpu }, data) {
  const { cents, percent } = (await data.onDevice(['cents', 'percent'])).compiled;
  const wanted = (await sum(cents)) + (await sum(percent));
  const result = await add(cents, percent);
  assert.equal(await sum(result), wanted);
  result.dispose();
  const out = queue.alloc('i64', data.rows);
  try {
    const contenders = {
      ours: async () => (await add(cents, percent)).dispose(),
      'with out': () => add(cents, percent, { out }),
    };
    const times = await race(contenders, CALLS);
    assert.equal(await sum(out), wanted);
    const ratio = within('with out', times.ours, times['with out'], gpu ? 1.1 : undefined);
    return { times, ratios: [ratio] };
  } finally {
    out.dispose();
  }
}

async function download({ gpu }, data) {
  const { cents } = (await data.onDevice(['cents'])).compiled;
  const out = new BigInt64Array(data.staging(), 0, data.rows).fill(-1n);
  const times = await race({ ours: () => cents.download({ out }) }, 11);
  const [wanted, bytes] = [data.block('cents'), out].map(bytesOf);
  for (let at = 0; at < bytes.length; at += wanted.length) {
    assert(wanted.equals(bytes.subarray(at, at + wanted.length)), 'a wrong byte');
  }
  const rate = out.byteLength / times.ours / 1e6;
  return { times, ratios: [figure('at', rate, 'GB/s', { least: gpu ? 25 : undefined })] };
}

module.exports = async function arrays(bench, data) {
  await bench.row('a new device result', () => newResult(bench, data));
  await bench.row('download into an existing array', () => download(bench, data));
};
