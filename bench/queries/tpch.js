'use strict';

// TPC-H's queries 1 and 6, each as a formula, in SQL, for Polars, and as a plain BigInt loop that
// gives the answer. `api` is safe-sycl or safe-sycl/arrow, and `date` makes its literal for a date.

const { halfToEven } = require('../data');
const { day, mapColumns } = require('./tables');

const polarsDate = (pl, date) => pl.lit(day(date)).cast(pl.Date);
const polarsMoney = (pl, text) => pl.lit(text).cast(pl.Decimal(15, 2));

const Q1 = {
  formula({ count, from, lit }, items, date, options) {
    const mean = { scale: 6, rounding: 'half_to_even' };
    return from(items)
      .filter((r) => r.shipped.le(date('1998-09-02')))
      .groupBy('flag', 'status')
      .aggregate((r) => {
        const discounted = r.price.mul(lit(1).sub(r.discount));
        return {
          quantity: r.quantity.sum(),
          price: r.price.sum(),
          discounted: discounted.sum(),
          charge: discounted.mul(r.tax.add(1)).sum(),
          meanQuantity: r.quantity.mean(mean),
          meanPrice: r.price.mean(mean),
          meanDiscount: r.discount.mean(mean),
          lines: count(),
        };
      }, options);
  },

  sql: (table) => `
    SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)),
      sum(price * (1 - discount) * (1 + tax)), avg(quantity), avg(price), avg(discount), count(*)
    FROM ${table} WHERE shipped <= DATE '1998-09-02' GROUP BY flag, status`,

  polars(pl, frame) {
    const [quantity, price, discount] = ['quantity', 'price', 'discount'].map((x) => pl.col(x));
    const one = polarsMoney(pl, '1');
    const discounted = price.mul(one.sub(discount));
    const charge = discounted.mul(one.add(pl.col('tax')));
    const totals = [
      ...[quantity, price, discounted, charge].map((x) => x.sum()),
      ...[quantity, price, discount].map((x) => x.mean()),
      pl.len(),
    ];
    return frame
      .lazy()
      .filter(pl.col('shipped').ltEq(polarsDate(pl, '1998-09-02')))
      .groupBy(['flag', 'status'])
      .agg(...totals.map((total, i) => total.alias(`total${i}`)));
  },

  /** With `copies`, the answer for the table repeated so many times. */
  answer({ quantity, price, discount, tax, flag, status, shipped }, copies = 1n) {
    const groups = Array.from({ length: 6 }, () => [0n, 0n, 0n, 0n, 0n, 0n]);
    const last = day('1998-09-02');
    for (let i = 0; i < shipped.length; i++) {
      if (shipped[i] > last) continue;
      const sums = groups[2 * flag[i] + status[i]];
      const discounted = price[i] * (100n - discount[i]);
      sums[0] += quantity[i];
      sums[1] += price[i];
      sums[2] += discounted;
      sums[3] += discounted * (100n + tax[i]);
      sums[4] += discount[i];
      sums[5] += 1n;
    }
    const rows = groups.flatMap((sums, group) => {
      const lines = sums[5];
      if (lines === 0n) return [];
      const totals = sums.slice(0, 4).map((sum) => sum * copies);
      const means = [0, 1, 4].map((i) => halfToEven(sums[i] * 10_000n, lines));
      return [[BigInt(group >> 1), BigInt(group & 1), ...totals, ...means, lines * copies]];
    });
    const scales = [0, 0, 2, 2, 4, 6, 6, 6, 6, 0];
    return { keys: 2, scales, columns: scales.map((_, c) => rows.map((row) => row[c])) };
  },
};

const Q6 = {
  formula: ({ from }, items, date, options) =>
    from(items)
      .filter((r) =>
        r.shipped
          .ge(date('1994-01-01'))
          .and(r.shipped.lt(date('1995-01-01')))
          .and(r.discount.between('0.05', '0.07'))
          .and(r.quantity.lt(24)),
      )
      .aggregate((r) => ({ revenue: r.price.mul(r.discount).sum() }), options),

  sql: (table) => `
    SELECT sum(price * discount) FROM ${table}
    WHERE shipped >= DATE '1994-01-01' AND shipped < DATE '1995-01-01'
      AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24`,

  polars(pl, frame) {
    const [shipped, discount] = [pl.col('shipped'), pl.col('discount')];
    const wanted = shipped
      .gtEq(polarsDate(pl, '1994-01-01'))
      .and(shipped.lt(polarsDate(pl, '1995-01-01')))
      .and(discount.gtEq(polarsMoney(pl, '0.05')))
      .and(discount.ltEq(polarsMoney(pl, '0.07')))
      .and(pl.col('quantity').lt(polarsMoney(pl, '24')));
    return frame.lazy().filter(wanted).select(pl.col('price').mul(discount).sum());
  },

  answer({ quantity, price, discount, shipped }) {
    const [from, to] = ['1994-01-01', '1995-01-01'].map(day);
    let revenue = 0n;
    for (let i = 0; i < shipped.length; i++) {
      if (shipped[i] < from || shipped[i] >= to || quantity[i] >= 2400n) continue;
      if (discount[i] >= 5n && discount[i] <= 7n) revenue += price[i] * discount[i];
    }
    return { keys: 0, scales: [4], columns: [[revenue]] };
  },
};

/** Loads the line items twice, and gives the tables' names: flags are UTINYINT in one, ENUM in the other. */
async function loadItems(duckdb, items) {
  const flags = {
    coded: ['UTINYINT', 'UTINYINT'],
    lettered: ["ENUM('A', 'N', 'R')", "ENUM('F', 'O')"],
  };
  for (const [table, [flag, status]] of Object.entries(flags)) {
    const types = { flag, status, shipped: 'DATE' };
    const columns = mapColumns(items, (array, name) => [types[name] ?? 'DECIMAL(15, 2)', array]);
    await duckdb.load(table, columns);
  }
  return Object.keys(flags);
}

/** DuckDB's forms of a query, one for each of the tables. */
async function onTables(duckdb, tables, query, answer) {
  const forms = [];
  for (const table of tables) forms.push(await duckdb.contender(query.sql(table), answer));
  return forms;
}

module.exports = { loadItems, onTables, Q1, Q6 };
