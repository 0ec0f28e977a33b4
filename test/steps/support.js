'use strict';

const { count, desc, lit, toRows } = require('safe-sycl');
const { lists } = require('../formulas/support');

const i32 = (...values) => Int32Array.from(values);
const rowsIn = async (table, options = {}) => toRows(await table.select(options));
const columnsIn = async (table, options = {}) => lists(await table.select(options));
const counted = () => ({ rows: count() });

/** Gives a table's `columns`, and the `errors` that onError heard of. */
async function skipping(table) {
  const errors = [];
  const columns = await columnsIn(table, { onError: (error) => errors.push(error) });
  return { columns, errors, indices: errors.map(({ index }) => index) };
}

/**
 * One use of each step that keeps something from row to row, on a table of two i32 columns. `key` is from 0
 * to 2, and `v` is positive. Each leaves `v` in the table, with its own work in it.
 */
const STEPS = {
  join: (table) =>
    table
      .join({ key: i32(0, 1, 2), rate: i32(1, 2, 3) }, { on: 'key' })
      .derive((r) => ({ v: r.v.mul(r.rate) })),
  'join with asOf': (table) =>
    table
      .join({ least: i32(2, 0), rate: i32(2, 1) }, { asOf: { v: 'least' } })
      .derive((r) => ({ v: r.v.mul(r.rate) })),
  distinct: (table) => table.distinct('key', 'v'),
  orderBy: (table) => table.orderBy('key', desc('v')),
  'orderBy and limit': (table) => table.orderBy(desc('v')).limit(2),
  over: (table) => table.derive((r) => ({ v: r.v.sum().over(r.key) })),
  'over of countDistinct': (table) => table.derive((r) => ({ v: r.v.countDistinct().over(r.key) })),
  allocate: (table) =>
    table.derive((r) => ({ v: lit(100, 'i32').allocate(r.v, { by: r.key, unit: 1 }) })),
};

module.exports = { STEPS, columnsIn, counted, i32, rowsIn, skipping };
