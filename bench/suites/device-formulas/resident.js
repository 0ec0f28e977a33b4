'use strict';

// The rows on the device, the speed of its memory, and PyTorch's times for the same rows. A table is
// one generated block, repeated, so that making it and working out its answers are quick.

const assert = require('node:assert');
const { add, decimal, DecimalArray, dot, max } = require('safe-sycl');
const { bytesOf } = require('../../data');
const { once, race } = require('../../measure');
const { lineItems } = require('../../queries/tables');
const { rounded } = require('../../report');

const ROUNDS = 51;

const pick = (table, names) => Object.fromEntries(names.map((name) => [name, table[name]]));
const sumOf = (values) => values.reduce((sum, x) => sum + x, 0n);

function resident({ queue, gpu, pytorch }) {
  const rows = gpu ? 2 ** 27 : 2 ** 22;
  const block = once(() => lineItems(2 ** 17));
  const copies = BigInt(rows / 2 ** 17);
  const staging = once(() => new ArrayBuffer(8 * rows));
  const uploaded = new Map();

  async function repeated(array, asDecimals) {
    const whole = new array.constructor(staging(), 0, rows);
    bytesOf(whole).fill(bytesOf(array));
    return queue.upload(asDecimals ? new DecimalArray(whole, decimal(15, 2)) : whole);
  }

  /** Columns of the line items. With `asDecimals`, those of 64 bits are decimals. */
  async function columns(names, asDecimals = false) {
    const table = {};
    for (const name of names) {
      const isDecimal = asDecimals && block()[name] instanceof BigInt64Array;
      const key = `${name} ${isDecimal}`;
      if (!uploaded.has(key)) uploaded.set(key, await repeated(block()[name], isDecimal));
      table[name] = uploaded.get(key);
    }
    return table;
  }

  /** The time of PyTorch's quickest form, eager and compiled. Each must give `wanted`, or wrap. */
  async function peers(query, table, wanted) {
    const { eager = [], compiled = [] } = (await pytorch.query(query, table, rows)) ?? {};
    const times = {};
    for (const [name, forms] of Object.entries({ PyTorch: eager, 'torch.compile': compiled })) {
      for (const { ms, answer } of forms) {
        const right = wanted.every((x, i) => BigInt(answer[i]) === BigInt.asIntN(64, x));
        assert(right && answer.length === wanted.length, `${name} has a wrong answer`);
        times[name] = Math.min(times[name] ?? Infinity, ms);
      }
    }
    return times;
  }

  /** Bytes in a millisecond, by the quickest of our own single operations and PyTorch's. */
  const bandwidth = once(async () => {
    const { price, tax } = await columns(['price', 'tax']);
    const out = queue.alloc('i64', rows);
    const contenders = {
      one: () => max(price),
      two: () => dot(price, tax),
      copy: () => add(price, 0n, { out }),
    };
    const times = await race(contenders, ROUNDS);
    const prices = pick(block(), ['price']);
    const total = sumOf(prices.price) * copies;
    assert.equal(await dot(out, tax), await contenders.two());
    out.dispose();
    const { PyTorch: read = Infinity } = await peers('read', prices, [total]);
    const { PyTorch: copy = Infinity } = await peers('copy', prices, [prices.price.at(-1)]);
    const rates = {
      read: (8 * rows) / Math.min(times.one, times.two / 2, read),
      copy: (16 * rows) / Math.min(times.copy, copy),
    };
    const [reading, copying] = [rates.read, rates.copy].map((rate) => rounded(rate / 1e6));
    console.log(`  On ${rows} rows, reading runs at ${reading} GB/s and copying at ${copying}.`);
    return rates;
  });

  const dispose = () => uploaded.forEach((array) => array.dispose());
  return { rows, block, copies, staging, repeated, columns, peers, bandwidth, dispose };
}

module.exports = { pick, resident, ROUNDS, sumOf };
