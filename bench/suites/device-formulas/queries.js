'use strict';

// The formulas of the suite. Each has:
//   reads     the names of its columns, from columns.js
//   formula   a call of it, given a table of those columns and the call's options
//   peer      its name in peers/pytorch_queries.py
//   standIn   where PyTorch cannot do the same work: the columns it reads instead, and why
//   targets   on a GPU: the least `shares` of bandwidth, compiled and interpreted; the `most`
//             milliseconds; and the most that it may take in multiples of `pytorch`'s time
// Neighbours share columns, which then stay on the device from one to the next.

const safe = require('safe-sycl');
const { day } = require('../../queries/tables');
const { Q1, Q6 } = require('../../queries/tpch');

const { when } = safe;
const CENTS = { scale: 2, rounding: 'half_to_even' };
const PACK_SIZES = [1, 2, 3, 4, 6, 8, 10, 12, 16, 18, 20, 24, 30, 36, 40, 48];
const [LIGHT, HEAVY] = [{ shares: [65, 25] }, { shares: [40, 15] }];
const NO_WIDE_TYPE = 'PyTorch has no 128-bit type, so int64 prices stand in, of half the width.';

const givenTable = { ...safe, from: (table) => table };
const tpch = (query) => (table, options) => query.formula(givenTable, table, day, options);

const totalBy = (key, term) => (table, options) =>
  table.groupBy(key).aggregate((r) => ({ total: term(r).sum() }), options);
const byStore = (term) => totalBy('store', term);

const QUERIES = {
  'TPC-H Q6': {
    reads: ['quantity', 'price', 'discount', 'shipped'],
    formula: tpch(Q6),
    peer: 'Q6',
    targets: { shares: [85, 70] },
  },
  'TPC-H Q1': {
    reads: ['quantity', 'price', 'discount', 'tax', 'flag', 'status', 'shipped'],
    formula: tpch(Q1),
    peer: 'Q1',
    targets: { shares: [75, 35] },
  },
  // The filter needs both columns in every row, so no byte is counted that could go unread.
  'a select that keeps 5%': {
    reads: ['price', 'discount'],
    formula: (table, options) =>
      table
        .filter((r) => r.price.mul(r.discount).gt(5688))
        .select((r) => ({ price: r.price, saved: r.price.mul(r.discount) }), options),
    peer: 'select',
    targets: { shares: [60, 30] },
  },
  '100 groups, nulls': {
    reads: ['store', 'price', 'validity'],
    table: ({ store, price, validity }) => ({ store, price: { values: price, validity } }),
    formula: byStore((r) => r.price),
    peer: 'nulls',
    targets: LIGHT,
  },
  '100 groups, min and max': {
    reads: ['store', 'price'],
    formula: (table, options) =>
      table
        .groupBy('store')
        .aggregate((r) => ({ least: r.price.min(), most: r.price.max() }), options),
    peer: 'min and max',
    targets: LIGHT,
  },
  '100 groups, isIn': {
    reads: ['store', 'price', 'units'],
    formula: (table, options) =>
      table
        .filter((r) => r.units.isIn(PACK_SIZES))
        .groupBy('store')
        .aggregate((r) => ({ total: r.price.sum() }), options),
    peer: 'isIn',
    targets: LIGHT,
  },
  '100 groups, nested when': {
    reads: ['store', 'price', 'units'],
    formula: byStore(({ price, units }) =>
      when(units.lt(10), price, when(units.lt(30), price.mul('0.95'), price.mul('0.90'))),
    ),
    peer: 'nested when',
    targets: LIGHT,
  },
  // One divisor in fifty is zero.
  '100 groups, a guarded division': {
    reads: ['store', 'price', 'units'],
    formula: byStore((r) => when(r.units.ne(0), r.price.div(r.units, CENTS), null)),
    peer: 'guarded division',
    targets: HEAVY,
  },
  '100 groups, a product': {
    reads: ['store', 'price', 'rate'],
    formula: byStore((r) => r.price.mul(r.rate)),
    peer: 'product',
    targets: LIGHT,
  },
  '100 groups, a rounded product': {
    reads: ['store', 'price', 'rate'],
    formula: byStore((r) => r.price.mul(r.rate, CENTS)),
    peer: 'rounded product',
    targets: LIGHT,
  },
  '100 groups, a quotient': {
    reads: ['store', 'price', 'rate'],
    formula: byStore((r) => r.price.div(r.rate, CENTS)),
    peer: 'quotient',
    targets: HEAVY,
  },
  '100 groups, rounded i128 product': {
    reads: ['store', 'balance', 'rate'],
    formula: byStore((r) => r.balance.mul(r.rate, { ...CENTS, scale: 18 })),
    peer: 'rounded product',
    standIn: { reads: ['store', 'price', 'rate'], why: NO_WIDE_TYPE },
    targets: HEAVY,
  },
  '100 groups, i128 sums': {
    reads: ['store', 'balance'],
    formula: byStore((r) => r.balance),
    peer: 'sum',
    standIn: { reads: ['store', 'price'], why: NO_WIDE_TYPE },
    targets: LIGHT,
  },
  '100 groups, f64 sums': {
    reads: ['store', 'weight'],
    formula: byStore((r) => r.weight),
    peer: 'floats',
    standIn: { reads: ['store', 'weight'], why: "PyTorch's sums are not correctly rounded." },
    targets: HEAVY,
  },
  'a million dense keys': {
    reads: ['customer', 'price'],
    formula: totalBy('customer', (r) => r.price),
    peer: 'dense keys',
    note: 'PyTorch is told how many keys there are, and downloads only the totals.',
    targets: { pytorch: 3 },
  },
  '50,000 sparse keys': {
    reads: ['product', 'price'],
    formula: totalBy('product', (r) => r.price),
    peer: 'sparse products',
    targets: { most: 8.2 },
  },
  'a million sparse keys': {
    reads: ['account', 'price'],
    formula: totalBy('account', (r) => r.price),
    peer: 'sparse accounts',
    targets: { pytorch: 1 },
  },
  'a formula on 10,000 rows': {
    rows: 10_000,
    reads: ['price', 'rate'],
    formula: (table, options) =>
      table.aggregate((r) => ({ total: r.price.mul(r.rate).sum() }), options),
    peer: 'total',
    targets: { most: 0.1 },
  },
  'a running total of a product': {
    reads: ['cents', 'percent'],
    formula: (table, options) =>
      table.select((r) => ({ total: r.cents.mul(r.percent).cumsum() }), options),
    peer: 'running product',
    targets: {},
  },
  // This is a single operation, so both queues run the same kernel of its own.
  'a running total of a column': {
    reads: ['cents'],
    formula: (table, options) => table.select((r) => ({ total: r.cents.cumsum() }), options),
    isSingle: true,
    peer: 'running total',
    targets: {},
  },
};

module.exports = { QUERIES };
