'use strict';

const assert = require('node:assert');
const safe = require('safe-sycl');
const { bytesOf } = require('../../data');
const { againstPeers, figure, race } = require('../../measure');
const { assertOurs } = require('../../queries/answer');
const { day } = require('../../queries/tables');
const { Q1, Q6 } = require('../../queries/tpch');
const { rounded } = require('../../report');
const { pick, ROUNDS, sumOf } = require('./resident');

const { from, lit } = safe;

/** V8 takes this long to optimise the code that builds a formula, which shows beside a GPU's time. */
const WARMING_CALLS = 1000;

const charge = (r, one) => r.price.mul(lit(one).sub(r.discount)).mul(r.tax.add(one));
const charges = ({ price, discount, tax }) =>
  price.map((cents, i) => cents * (100n - discount[i]) * (100n + tax[i]));

/** For each of the six groups, as PyTorch gives them: five sums and the count. */
function sumsOfQ1(items, copies) {
  const { quantity, price, discount, flag, status, shipped } = items;
  const [sums, charged, last] = [Array(36).fill(0n), charges(items), day('1998-09-02')];
  for (let i = 0; i < price.length; i++) {
    if (shipped[i] > last) continue;
    const row = [
      quantity[i],
      price[i],
      price[i] * (100n - discount[i]),
      charged[i],
      discount[i],
      1n,
    ];
    row.forEach((x, total) => (sums[6 * (2 * flag[i] + status[i]) + total] += x * copies));
  }
  return sums;
}

// Each `prepare` checks our answer, and gives the call to time and the answer that PyTorch owes.
const WORK = {
  'TPC-H Q6': {
    query: 'Q6',
    names: ['quantity', 'price', 'discount', 'shipped'],
    decimals: true,
    async prepare(columns, { block, copies }) {
      const ours = () => Q6.formula(safe, columns, day);
      const answer = Q6.answer(block());
      const wanted = [answer.columns[0][0] * copies];
      assertOurs(await ours(), { ...answer, columns: [wanted] });
      return { ours, wanted };
    },
  },
  'TPC-H Q1': {
    query: 'Q1',
    names: ['quantity', 'price', 'discount', 'tax', 'flag', 'status', 'shipped'],
    decimals: true,
    least: 60,
    async prepare(columns, { block, copies }) {
      const ours = () => Q1.formula(safe, columns, day);
      assertOurs(await ours(), Q1.answer(block(), copies));
      return { ours, wanted: sumsOfQ1(block(), copies) };
    },
  },
  'a total of i64 products': {
    query: 'total',
    names: ['price', 'discount', 'tax'],
    async prepare(columns, { block, copies }) {
      const ours = () => from(columns).aggregate((r) => ({ due: charge(r, 100).sum() }));
      const due = sumOf(charges(block())) * copies;
      assert.deepStrictEqual(await ours(), { due });
      return { ours, wanted: [due] };
    },
  },
  'a total of decimal products': {
    query: 'total',
    names: ['price', 'discount', 'tax'],
    decimals: true,
    async prepare(columns, { block, copies }) {
      const ours = () => from(columns).aggregate((r) => ({ due: charge(r, 1).sum() }));
      const wanted = [sumOf(charges(block())) * copies];
      assertOurs(await ours(), { scales: [6], columns: [wanted] });
      return { ours, wanted };
    },
  },
  'a select of five operations': {
    query: 'select',
    names: ['quantity', 'price', 'discount', 'tax'],
    writes: 8,
    async prepare(columns, { block, staging }, queue) {
      const table = await from(columns).upload(queue);
      const select = () => table.select((r) => ({ due: charge(r, 100).add(r.quantity) }));
      const wanted = charges(block()).map((x, i) => x + block().quantity[i]);
      const { due } = await select();
      const bytes = bytesOf(await due.download({ out: new BigInt64Array(staging()) }));
      due.dispose();
      for (let at = 0; at < bytes.length; at += wanted.byteLength) {
        assert(bytesOf(wanted).equals(bytes.subarray(at, at + wanted.byteLength)), 'a wrong row');
      }
      const ours = async () => (await select()).due.dispose();
      return { ours, wanted: [wanted.at(-1)], table };
    },
  },
};

async function measure({ queue, gpu }, data, work) {
  const { query, names, decimals, prepare, writes = 0, least = 85 } = work;
  const floor = writes ? 'copy' : 'read';
  const rate = (await data.bandwidth())[floor];
  const block = pick(data.block(), names);
  const { ours, wanted, table } = await prepare(await data.columns(names, decimals), data, queue);
  const first = await race({ ours }, ROUNDS);
  for (let call = 0; gpu && call < WARMING_CALLS; call++) await ours();
  const times = { ...(await race({ ours }, ROUNDS)), ...(await data.peers(query, block, wanted)) };
  table?.dispose();
  const width = names.reduce((sum, name) => sum + block[name].BYTES_PER_ELEMENT, writes);
  const share = (100 * width * data.rows) / times.ours / rate;
  const ratios = [
    figure(`${floor} bandwidth`, share, '%', { least: gpu ? least : undefined }),
    ...againstPeers(times, { PyTorch: 2 }),
  ];
  return { times, ratios, note: `The first ${ROUNDS} calls took ${rounded(first.ours)} ms each.` };
}

/** Values beyond 64 bits rule out the single pass. */
async function stepwise(data) {
  const columns = await data.columns(['price', 'discount', 'tax']);
  const scale = 2n ** 32n;
  const due = (r) => charge(r, 100).cast('i128').mul(scale).sum();
  const ours = () => from(columns).aggregate((r) => ({ due: due(r) }));
  assert.deepStrictEqual(await ours(), { due: sumOf(charges(data.block())) * data.copies * scale });
  const times = await race({ ours }, ROUNDS);
  const share = (100 * 24 * data.rows) / times.ours / (await data.bandwidth()).read;
  return { times, ratios: [figure('read bandwidth', share, '%')] };
}

module.exports = async function queries(bench, data) {
  await bench.row('a total of i128 products', () => stepwise(data));
  for (const [name, work] of Object.entries(WORK)) {
    await bench.row(name, () => measure(bench, data, work));
  }
};
