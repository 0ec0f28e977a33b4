'use strict';

const { from } = require('safe-sycl');
const { seeded } = require('../../data');
const { againstPeers, race } = require('../../measure');
const { assertOurs } = require('../../queries/answer');
const { ROUNDS } = require('./resident');

const BLOCK = 2 ** 22;

/** Every key below `count`, in no order. A block's totals are far below 2^53, so numbers keep them. */
function sales(count) {
  const random = seeded();
  const [key, price] = [new Int32Array(BLOCK), new BigInt64Array(BLOCK)];
  for (let i = 0; i < BLOCK; i++) {
    const other = random() % (i + 1);
    key[i] = key[other];
    key[other] = i % count;
  }
  const [cents, totals] = [new Uint32Array(price.buffer), new Float64Array(count)];
  for (let i = 0; i < BLOCK; i++) totals[key[i]] += cents[2 * i] = 1 + (random() % 10_000_000);
  return { block: { key, price }, totals };
}

async function groupedSum(data, count) {
  const { block, totals } = sales(count);
  const wanted = Array.from(totals, (total) => BigInt(total) * BigInt(data.rows / BLOCK));
  const columns = {
    key: await data.repeated(block.key),
    price: await data.repeated(block.price, true),
  };
  try {
    const ours = () =>
      from(columns)
        .groupBy('key')
        .aggregate((r) => ({ total: r.price.sum() }));
    const keys = wanted.map((_, i) => BigInt(i));
    assertOurs(await ours(), { scales: [0, 2], columns: [keys, wanted] });
    const times = await race({ ours }, ROUNDS);
    Object.assign(times, await data.peers('grouped', block, wanted));
    const note = 'PyTorch is index_add_, told how many keys there are. Both end on the host.';
    return { times, ratios: againstPeers(times, { PyTorch: 1 }), note: times.PyTorch && note };
  } finally {
    for (const array of Object.values(columns)) array.dispose();
  }
}

module.exports = async function groups(bench, data) {
  await bench.row('sum by 1,000 keys', () => groupedSum(data, 1000));
  await bench.row('sum by a million keys', () => groupedSum(data, 1_000_000));
};
