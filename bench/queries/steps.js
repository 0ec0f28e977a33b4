'use strict';

// Joins, order and windows over one table of sales, as our steps and in each way of writing them in SQL.

const { decimal, DecimalArray, desc, from, TimeArray, timestamp } = require('safe-sycl');
const { seeded } = require('../data');
const { day, mapColumns, newTable } = require('./tables');

const [ACCOUNTS, PRICES, USERS, REGIONS] = [1000, 10_000, 1_000_000, 40];
const DATED_ITEMS = 1000;
const [NEW_YEAR, YEAR_SECONDS] = [day('2026-01-01'), 365 * 86_400];

const asIs = (array) => array;
const asDecimal = (array) => new DecimalArray(array, decimal(12, 2));
const asDate = (array) => new TimeArray(array, 'date');

/** Each column's array, its type in SQL, and how it becomes a column of ours. */
const COLUMNS = {
  id: [Uint32Array, 'UINTEGER', asIs],
  account: [Uint32Array, 'UINTEGER', asIs],
  visitor: [Uint32Array, 'UINTEGER', asIs],
  region: [Uint8Array, 'UTINYINT', asIs],
  product: [Uint32Array, 'UINTEGER', asIs],
  barcode: [BigInt64Array, 'BIGINT', asIs],
  item: [Uint32Array, 'UINTEGER', asIs],
  units: [Int16Array, 'SMALLINT', asIs],
  amount: [BigInt64Array, 'DECIMAL(12, 2)', asDecimal],
  price: [BigInt64Array, 'DECIMAL(12, 2)', asDecimal],
  sold: [Int32Array, 'DATE', asDate],
  since: [Int32Array, 'DATE', asDate],
  paid: [BigInt64Array, 'TIMESTAMP', (array) => new TimeArray(array, timestamp('us'))],
};

/** `cells` gives each column's value in a row. Only the columns that are named get made. */
function tableOf(rows, cells, names = Object.keys(cells)) {
  const table = newTable(rows, Object.fromEntries(names.map((name) => [name, COLUMNS[name][0]])));
  for (const [name, array] of Object.entries(table)) {
    const [cell, wide] = [cells[name], array instanceof BigInt64Array];
    for (let i = 0; i < rows; i++) array[i] = wide ? BigInt(cell(i)) : cell(i);
  }
  return table;
}

/** Different numbers below `count` in no order, for different values of `i` below it. */
const scattered = (i, count) => (i * 19_490_321) % count;
const barcodeOf = (product) => 4e12 + scattered(product, 999_999_937);

/** No two sales are paid at the same time, so that DuckDB's order is known though it is not stable. */
function sales(rows, names) {
  const random = seeded();
  const seconds = Uint32Array.from({ length: rows }, (_, i) => scattered(i, YEAR_SECONDS));
  for (let i = rows - 1; i > 0; i--) {
    const other = random() % (i + 1);
    [seconds[i], seconds[other]] = [seconds[other], seconds[i]];
  }
  const cells = {
    id: (i) => i,
    account: () => random() % ACCOUNTS,
    visitor: () => random() % USERS,
    region: () => random() % REGIONS,
    product: () => random() % PRICES,
    barcode: () => barcodeOf(random() % PRICES),
    item: () => random() % DATED_ITEMS,
    units: () => 1 + (random() % 50),
    amount: () => 1 + (random() % 10_000_000),
    sold: () => NEW_YEAR + (random() % 365),
    paid: (i) => (NEW_YEAR * 86_400 + seconds[i]) * 1e6,
  };
  return tableOf(rows, cells, names);
}

/** A price for each product, or for each item and ten dates. The rows are in no order. */
function prices(names) {
  const random = seeded(7);
  const version = (i) => Math.floor(scattered(i, PRICES) / DATED_ITEMS);
  const cells = {
    product: (i) => scattered(i, PRICES),
    barcode: (i) => barcodeOf(scattered(i, PRICES)),
    item: (i) => scattered(i, PRICES) % DATED_ITEMS,
    since: (i) => NEW_YEAR + 36 * version(i) - (random() % 36),
    price: () => 1 + (random() % 200_000),
  };
  return tableOf(PRICES, cells, names);
}

const revenue = (table, options) =>
  table.groupBy('account').aggregate((r) => ({ due: r.price.mul(r.units).sum() }), options);
const revenueSql = (join) =>
  `SELECT account, sum(price * units) FROM sales ${join} GROUP BY account`;

const joinOn = (key) => ({
  sales: ['account', key, 'units'],
  prices: [key, 'price'],
  ours: (sales, options, prices) => revenue(sales.join(prices, { on: key }), options),
  sql: { DuckDB: [revenueSql(`JOIN prices USING (${key})`)] },
});

/**
 * Each names the columns that it reads, and has SQL for each of DuckDB's contenders, whose quickest
 * counts. Unless a query is `ordered`, DuckDB may give the rows in any order, and the first column
 * tells them apart. A `large` result has as many rows as the sales.
 */
const QUERIES = {
  'join, then a total': { ...joinOn('product'), targets: { DuckDB: 3 } },
  'join by sparse keys, then a total': joinOn('barcode'),
  'join as of a date, then a total': {
    sales: ['account', 'item', 'sold', 'units'],
    prices: ['item', 'since', 'price'],
    ours: (sales, options, prices) =>
      revenue(sales.join(prices, { on: 'item', asOf: { sold: 'since' } }), options),
    sql: {
      'ASOF JOIN': [revenueSql('ASOF JOIN prices p ON sales.item = p.item AND sold >= since')],
      'DuckDB by ranges': [
        revenueSql(`JOIN (
          SELECT *, lead(since, 1, 'infinity') OVER (PARTITION BY item ORDER BY since) AS ends FROM prices
        ) p ON sales.item = p.item AND sold >= since AND sold < ends`),
      ],
    },
    targets: { 'ASOF JOIN': 5 },
  },
  'order by two keys': {
    sales: ['account', 'paid', 'amount'],
    ours: (sales, options) => sales.orderBy('account', desc('paid')).select(options),
    sql: { DuckDB: ['SELECT * FROM sales ORDER BY account, paid DESC'] },
    ordered: true,
    large: true,
    targets: { DuckDB: 1.5 },
  },
  'the top 20': {
    sales: ['account', 'paid', 'amount'],
    ours: (sales, options) => sales.orderBy(desc('amount'), 'paid').limit(20).select(options),
    sql: { DuckDB: ['SELECT * FROM sales ORDER BY amount DESC, paid LIMIT 20'] },
    ordered: true,
    targets: { DuckDB: 2 },
  },
  "share of each group's total": {
    sales: ['id', 'account', 'amount'],
    ours: (sales, options) =>
      sales.select((r) => {
        const total = r.amount.sum().over(r.account);
        return { id: r.id, share: r.amount.div(total, { scale: 10, rounding: 'half_to_even' }) };
      }, options),
    sql: {
      DuckDB: [
        'SELECT id, amount / sum(amount) OVER (PARTITION BY account) FROM sales',
        `SELECT id, amount / total FROM sales
          JOIN (SELECT account, sum(amount)::DOUBLE AS total FROM sales GROUP BY account) USING (account)`,
      ],
    },
    large: true,
    targets: { DuckDB: 3 },
    note: "Our shares are rounded exactly, and DuckDB's are doubles.",
  },
  'running balance in time order': {
    sales: ['id', 'account', 'paid', 'amount'],
    ours: (sales, options) =>
      sales
        .orderBy('paid')
        .select((r) => ({ id: r.id, balance: r.amount.cumsum({ by: r.account }) }), options),
    sql: {
      DuckDB: [
        `SELECT id, sum(amount) OVER (PARTITION BY account ORDER BY paid ROWS UNBOUNDED PRECEDING)
          FROM sales`,
      ],
    },
    large: true,
    targets: { DuckDB: 3 },
  },
  'count distinct by 40 keys': {
    sales: ['region', 'visitor'],
    ours: (sales, options) =>
      sales.groupBy('region').aggregate((r) => ({ visitors: r.visitor.countDistinct() }), options),
    sql: {
      DuckDB: [
        'SELECT region, count(DISTINCT visitor) FROM sales GROUP BY region',
        'SELECT region, count(*) FROM (SELECT DISTINCT region, visitor FROM sales) GROUP BY region',
      ],
    },
    targets: { DuckDB: 1.5 },
  },
};

/** Makes a query's tables. It gives them as DuckDB loads them, and a function that runs our steps. */
function setUp(query, rows) {
  const tables = { sales: sales(rows, query.sales) };
  if (query.prices) tables.prices = prices(query.prices);
  const typed = (make) => mapColumns(tables, (table) => mapColumns(table, make));
  const own = typed((array, name) => COLUMNS[name][2](array));
  return {
    tables: typed((array, name) => [COLUMNS[name][1], array]),
    ours: (options) => query.ours(from(own.sales), options, own.prices),
  };
}

module.exports = { QUERIES, setUp };
