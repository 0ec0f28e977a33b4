'use strict';

// Formulas that differ in their types, nulls, keys, selectivity and width of values. Each has the
// columns that it `uses`, our form, and one or more forms in SQL, of which the quickest counts.

const { count, lit, when } = require('safe-sycl');

const CENTS = { scale: 2, rounding: 'half_away_from_zero' };
const SOME_SHOPS = [3, 11, 19, 23, 42, 57, 64, 71, 88, 95];

/** Totals by the named keys. `where` is our filter and DuckDB's. */
function totals({ uses, by = [], where, ours, sql }) {
  const clauses = `${where ? `WHERE ${where[1]}` : ''} ${by.length > 0 ? 'GROUP BY ALL' : ''}`;
  return {
    uses: [...by, ...uses],
    ours(table, options) {
      const kept = where ? table.filter(where[0]) : table;
      return (by.length > 0 ? kept.groupBy(...by) : kept).aggregate(ours, options);
    },
    sql: [sql].flat().map((list) => `SELECT ${[...by, list].join(', ')} FROM sales ${clauses}`),
  };
}

const sumOf = (name, ...by) =>
  totals({ uses: [name], by, ours: (r) => ({ total: r[name].sum() }), sql: `sum(${name})` });

const FORMULAS = {
  'a product, in 5% of the rows': {
    uses: ['shop', 'price', 'units'],
    ours: (table, options) =>
      table.filter((r) => r.shop.lt(5)).select((r) => ({ due: r.price.mul(r.units) }), options),
    sql: ['SELECT price * units FROM sales WHERE shop < 5'],
    selects: true,
  },
  'three columns, in half of the rows': {
    uses: ['units', 'sold', 'price', 'cost'],
    ours: (table, options) =>
      table
        .filter((r) => r.units.gt(50))
        .select((r) => ({ units: r.units, sold: r.sold, gain: r.price.sub(r.cost) }), options),
    sql: ['SELECT units, sold, price - cost FROM sales WHERE units > 50'],
    selects: true,
  },
  'a rounded product, in every row': {
    uses: ['price', 'rate'],
    ours: (table, options) => table.select((r) => ({ tax: r.price.mul(r.rate, CENTS) }), options),
    sql: ['SELECT round(price * rate, 2) FROM sales'],
    selects: true,
  },
  '128-bit sums by 13 keys': sumOf('tokens', 'kind'),
  'float sums by 13 keys': sumOf('weight', 'kind'),
  'a sum by 50,000 sparse keys': sumOf('price', 'account'),
  'a sum by two keys, 650,000 groups': sumOf('price', 'shop', 'product'),
  'a sum by 750,000 sorted keys': sumOf('price', 'invoice'),
  'a sum with nulls by 100 keys': sumOf('refund', 'shop'),
  'a sum by 1,000 keys with nulls': sumOf('bytes', 'seller'),
  'three totals by 200,000 keys': totals({
    uses: ['price', 'units'],
    by: ['customer'],
    ours: (r) => ({ spent: r.price.sum(), units: r.units.sum(), lines: count() }),
    sql: 'sum(price), sum(units), count(*)',
  }),
  'four totals by 40 strings': totals({
    uses: ['price', 'cost', 'units'],
    by: ['region'],
    ours: (r) => ({
      sales: r.price.mul(r.units).sum(),
      costs: r.cost.mul(r.units).sum(),
      units: r.units.mean(),
      lines: count(),
    }),
    sql: 'sum(price * units), sum(cost * units), avg(units), count(*)',
  }),
  'min and max by 6,500 keys': totals({
    uses: ['price'],
    by: ['product'],
    ours: (r) => ({ least: r.price.min(), most: r.price.max() }),
    sql: 'min(price), max(price)',
  }),
  'an f32 mean with nulls by two keys': totals({
    uses: ['score'],
    by: ['region', 'kind'],
    ours: (r) => ({ mean: r.score.mean() }),
    sql: 'avg(score)',
  }),
  'a rounded product by 100 keys': totals({
    uses: ['price', 'rate'],
    by: ['shop'],
    ours: (r) => ({ tax: r.price.mul(r.rate, CENTS).sum() }),
    sql: 'sum(round(price * rate, 2))',
  }),
  'a quotient by 13 keys': totals({
    uses: ['bytes', 'units'],
    by: ['kind'],
    ours: (r) => ({ each: r.bytes.div(r.units.cast('i64')).sum() }),
    sql: 'sum(bytes // units)',
  }),
  'nested conditions by 13 keys': totals({
    uses: ['price', 'cost', 'units'],
    by: ['kind'],
    ours: (r) => ({
      due: when(r.units.lt(10), r.price, when(r.units.lt(60), r.cost, lit('0.00'))).sum(),
    }),
    sql: 'sum(CASE WHEN units < 10 THEN price WHEN units < 60 THEN cost ELSE 0 END)',
  }),
  'a sum by month': {
    uses: ['sold', 'price'],
    ours: (table, options) =>
      table
        .groupBy((r) => ({ month: r.sold.truncate('month') }))
        .aggregate((r) => ({ total: r.price.sum() }), options),
    sql: ["SELECT date_trunc('month', sold)::DATE, sum(price) FROM sales GROUP BY ALL"],
  },
  'a sum in 10 of 100 shops': totals({
    uses: ['shop', 'price'],
    where: [(r) => r.shop.isIn(SOME_SHOPS), `shop IN (${SOME_SHOPS.join(', ')})`],
    ours: (r) => ({ total: r.price.sum() }),
    sql: 'sum(price)',
  }),
  'a week by 50,000 sparse keys': totals({
    uses: ['sold', 'price', 'units'],
    by: ['account'],
    where: [
      (r) => r.sold.between('2024-03-04', '2024-03-10'),
      "sold BETWEEN DATE '2024-03-04' AND DATE '2024-03-10'",
    ],
    ours: (r) => ({ due: r.price.mul(r.units).sum() }),
    sql: 'sum(price * units)',
  }),
  'four totals of 60% of the rows': totals({
    uses: ['price', 'cost', 'weight'],
    where: [(r) => r.price.gt(r.cost), 'price > cost'],
    ours: (r) => ({
      gain: r.price.sub(r.cost).sum(),
      most: r.price.max(),
      weight: r.weight.sum(),
      lines: count(),
    }),
    sql: 'sum(price - cost), max(price), sum(weight), count(*)',
  }),
};

module.exports = { FORMULAS };
