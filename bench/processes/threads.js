'use strict';

// Usage: node threads.js DEVICE WORK ROWS
// Times one piece of work on as many threads as SAFE_SYCL_THREADS says, which a process reads only once.
// The table is a part of about four million rows, repeated, so that its answer is quick to find.

const assert = require('node:assert');
const safe = require('safe-sycl');
const { bytesOf, seeded } = require('../data');
const { race } = require('../measure');
const { assertOurs } = require('../queries/answer');
const { day, lineItems, mapColumns, newTable, withDecimals } = require('../queries/tables');
const { Q1 } = require('../queries/tpch');

const MOST_PART_ROWS = 2 ** 22;

const repeated = (part, copies) =>
  mapColumns(part, (array) => {
    const whole = new array.constructor(copies * array.length);
    bytesOf(whole).fill(bytesOf(array));
    return whole;
  });

/** With each key's total in the part, which is far below 2^53. */
function sales(rows, keys) {
  const random = seeded();
  const part = newTable(rows, { key: Uint32Array, price: BigInt64Array });
  const totals = new Float64Array(keys);
  for (let i = 0; i < rows; i++) {
    const [key, cents] = [random() % keys, 1 + (random() % 10_000_000)];
    [part.key[i], part.price[i]] = [key, BigInt(cents)];
    totals[key] += cents;
  }
  return { part, totals };
}

/** Each gives a call, and a check of its result. */
const WORK = {
  q1(rows, copies, options) {
    const items = lineItems(rows);
    const table = withDecimals(repeated(items, copies));
    return {
      call: () => Q1.formula(safe, table, day, options),
      check: (result) => assertOurs(result, Q1.answer(items, BigInt(copies))),
    };
  },

  groups(rows, copies, options) {
    const { part, totals } = sales(rows, 1_000_000);
    const table = safe.from(withDecimals(repeated(part, copies)));
    const keys = [...totals.keys()].filter((key) => totals[key] > 0);
    const columns = [keys.map(BigInt), keys.map((key) => BigInt(totals[key] * copies))];
    return {
      call: () => table.groupBy('key').aggregate((r) => ({ total: r.price.sum() }), options),
      check: (result) => assertOurs(result, { keys: 1, scales: [0, 2], columns }),
    };
  },

  running(rows, copies, options) {
    const { part, totals } = sales(rows, 10_000);
    const table = safe.from(repeated(part, copies));
    const cents = Array.from(part.price, Number);
    function check({ balance }) {
      const [words, sums] = [new Uint32Array(balance.buffer), totals.fill(0)];
      assert.equal(balance.length, rows * copies);
      for (let i = 0; i < balance.length; i++) {
        const sum = (sums[part.key[i % rows]] += cents[i % rows]);
        if (words[2 * i] + 2 ** 32 * words[2 * i + 1] !== sum) assert.fail(`row ${i} is wrong`);
      }
    }
    const call = () => table.select((r) => ({ balance: r.price.cumsum({ by: r.key }) }), options);
    return { call, check };
  },
};

async function main(device, work, rows) {
  const partRows = Math.min(rows, MOST_PART_ROWS);
  const { call, check } = WORK[work](partRows, rows / partRows, { queue: new safe.Queue(device) });
  check(await call());
  console.log(JSON.stringify((await race({ call }, 11)).call));
}

main(process.argv[2], process.argv[3], Number(process.argv[4]));
