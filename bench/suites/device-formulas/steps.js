'use strict';

// Joins, windows and order, in the form of queries.js. They have no peer. A query may also have:
//   other   the columns of a table to join, which is on the device too
//   calls   how many calls are timed, if they are long

const { decimal, DecimalArray, desc } = require('safe-sycl');
const { seeded } = require('../../data');
const { PRICES } = require('./columns');

const VERSIONS = 10;
const LONG = { calls: 5, targets: {} };

function priceList(length, keys) {
  const random = seeded(7);
  const cents = BigInt64Array.from({ length }, () => BigInt(1 + (random() % 200_000)));
  return { ...keys, cost: new DecimalArray(cents, decimal(12, 2)) };
}

/** Different numbers below `count`, in no order. */
const scattered = (count) => Int32Array.from({ length: count }, (_, i) => (i * 7919) % count);

const revenue = (table, options) =>
  table.groupBy('buyer').aggregate((r) => ({ due: r.cost.mul(r.pieces).sum() }), options);

const STEPS = {
  'a join to 10,000 prices, a total': {
    reads: ['buyer', 'item', 'pieces'],
    other: () => priceList(PRICES, { item: scattered(PRICES) }),
    formula: (table, options, prices) => revenue(table.join(prices, { on: 'item' }), options),
    targets: { shares: [50] },
  },
  'the same as of a date': {
    reads: ['buyer', 'item', 'pieces', 'sold'],
    other() {
      const rows = scattered(PRICES * VERSIONS);
      const since = rows.map((row) => 36 * Math.floor(row / PRICES));
      return priceList(rows.length, { item: rows.map((row) => row % PRICES), since });
    },
    formula: (table, options, prices) =>
      revenue(table.join(prices, { on: 'item', asOf: { sold: 'since' } }), options),
    targets: {},
  },
  "a share of each group's total": {
    reads: ['buyer', 'price'],
    formula: (table, options) =>
      table.select((r) => {
        const total = r.price.sum().over(r.buyer);
        return { share: r.price.div(total, { scale: 10, rounding: 'half_to_even' }) };
      }, options),
    ...LONG,
  },
  'distinct, a million sparse keys': {
    reads: ['account', 'price'],
    formula: (table, options) => table.distinct('account').select(options),
    ...LONG,
  },
  'order by two keys': {
    reads: ['buyer', 'price'],
    formula: (table, options) => table.orderBy('buyer', desc('price')).select(options),
    ...LONG,
  },
  'the top 20': {
    reads: ['buyer', 'price'],
    formula: (table, options) => table.orderBy(desc('price'), 'buyer').limit(20).select(options),
    ...LONG,
  },
};

module.exports = { STEPS };
