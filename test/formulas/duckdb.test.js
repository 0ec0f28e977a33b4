'use strict';

// Decimal queries on data like that of TPC-H. DuckDB makes the data, and both sides give their
// answers as text, so the scales must agree as well as the values.

const { DuckDBInstance } = require('@duckdb/node-api');
const { column, count, decimal, from, lit, lookup, when } = require('safe-sycl');
const { list, range } = require('./support');

const ROWS = 40_000;
const money = decimal(15, 2);
const draw = (salt, limit) => `(hash(i, ${salt}) % ${limit})::INTEGER`;
const cents = (amount) => `(${amount} * 0.01)::DECIMAL(15, 2)`;

const COLUMNS = {
  id: ['i', 'i32'],
  orderKey: ['i // 4 * 32', 'i64'],
  supplier: [draw(1, 1000), 'u32'],
  region: [draw(2, 4), 'u8'],
  shipped: [draw(3, 2526), 'i32'],
  quantity: [cents(`(${draw(4, 50)} + 1) * 100`), money],
  price: [cents(`(${draw(5, 10_500_000)} - 500000)`), money],
  discount: [cents(draw(6, 11)), money],
  tax: [cents(draw(7, 9)), money],
  rebate: [`CASE WHEN ${draw(8, 3)} = 0 THEN ${cents(draw(9, 5000))} END`, money, true],
  flag: [`['A', 'N', 'R'][${draw(10, 3)} + 1]`],
  status: [`['F', 'O'][${draw(11, 2)} + 1]`],
};

let instance, connection, lines;

const asText = (values) => values.map((x) => (x === null ? null : String(x)));

async function ask(sql) {
  const reader = await connection.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${sql})`);
  return reader.getColumns();
}

beforeAll(async () => {
  instance = await DuckDBInstance.create(':memory:');
  connection = await instance.connect();
  const entries = Object.entries(COLUMNS);
  const fields = entries.map(([name, [sql]]) => `${sql} AS ${name}`);
  await connection.run(`CREATE TABLE lines AS SELECT ${fields} FROM range(${ROWS}) t(i)`);
  const texts = await ask('FROM lines ORDER BY id');
  lines = Object.fromEntries(
    entries.map(([name, [, type, nullable = false]], i) => [
      name,
      type ? column(texts[i], type, { nullable }) : texts[i],
    ]),
  );
});

afterAll(() => {
  connection.closeSync();
  instance.closeSync();
});

const net = (r) => r.price.mul(lit(1).sub(r.discount));
const RATES = ['0.000', '0.055', '0.190', '0.255'];

/** DuckDB divides decimals as floats, so this rounds the quotient of two integers, halves away from zero. */
const quotient = (n, d) => `(sign(${n}) * ((2 * abs(${n}) + ${d}) // (2 * ${d})) * 0.0001)`;
const FOUR_PLACES = { scale: 4, rounding: 'half_away_from_zero' };

const QUERIES = {
  'the pricing summary, Q1': [
    `SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)),
       sum(price * (1 - discount) * (1 + tax)),
       ${quotient('(sum(price) * 10000)::HUGEINT', 'count(*)')}, count(*)
     FROM lines WHERE shipped <= 2436 GROUP BY ALL ORDER BY ALL`,
    (table) =>
      table
        .filter((r) => r.shipped.le(2436))
        .groupBy('flag', 'status')
        .aggregate((r) => ({
          quantity: r.quantity.sum(),
          price: r.price.sum(),
          net: net(r).sum(),
          charge: net(r).mul(lit(1).add(r.tax)).sum(),
          meanPrice: r.price.mean(FOUR_PLACES),
          lines: count(),
        })),
  ],
  'the revenue forecast, Q6': [
    `SELECT sum(price * discount) FROM lines
     WHERE shipped >= 730 AND shipped < 1095 AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24`,
    (table) =>
      table
        .filter((r) => r.shipped.ge(730).and(r.shipped.lt(1095)))
        .filter((r) => r.discount.between('0.05', '0.07').and(r.quantity.lt(24)))
        .aggregate((r) => ({ revenue: r.price.mul(r.discount).sum() })),
  ],
  'revenue and extremes by supplier': [
    `SELECT supplier, sum(price * (1 - discount)), min(price), max(price - rebate), count(rebate),
       sum(CASE WHEN flag IN ('A', 'R') THEN price END), sum(price) - sum(coalesce(rebate, 0))
     FROM lines GROUP BY ALL ORDER BY ALL`,
    (table) =>
      table.groupBy('supplier').aggregate((r) => ({
        revenue: net(r).sum(),
        least: r.price.min(),
        most: r.price.sub(r.rebate).max(),
        rebates: r.rebate.count(),
        returned: when(r.flag.isIn(['A', 'R']), r.price, null).sum(),
        paid: r.price.sum().sub(r.rebate.coalesce(0).sum()),
      })),
  ],
  'rounded tax by order': [
    `SELECT orderKey, sum(round(round(price * (1 - discount), 2) * [${RATES}][region + 1], 2))
     FROM lines GROUP BY ALL ORDER BY ALL`,
    (table) =>
      table.groupBy('orderKey').aggregate((r) => {
        const rate = lookup(column(RATES, decimal(4, 3)), r.region);
        const rounding = 'half_away_from_zero';
        return { tax: net(r).round(2, rounding).mul(rate, { scale: 2, rounding }).sum() };
      }),
  ],
  'decimal keys with nulls': [
    `SELECT discount + tax, rebate, sum(quantity) FROM lines GROUP BY ALL ORDER BY ALL NULLS LAST`,
    (table) =>
      table
        .groupBy((r) => ({ both: r.discount.add(r.tax), rebate: r.rebate }))
        .aggregate((r) => ({ quantity: r.quantity.sum() })),
  ],
  'a value for each line': [
    `SELECT id, price * quantity - rebate, price % quantity, floor(price), ceil(price), trunc(price),
       ${quotient('(price * 1000000)::HUGEINT', '(quantity * 100)::HUGEINT')}
     FROM lines WHERE status = 'F' AND (rebate > 10 OR price < 0) ORDER BY id`,
    (table) =>
      table
        .filter((r) => r.status.eq('F').and(r.rebate.gt(10).or(r.price.lt(0))))
        .select((r) => ({
          id: r.id,
          due: r.price.mul(r.quantity).sub(r.rebate),
          rest: r.price.mod(r.quantity),
          down: r.price.round(0, 'floor'),
          up: r.price.round(0, 'ceiling'),
          whole: r.price.round(0, 'toward_zero'),
          each: r.price.div(r.quantity, FOUR_PLACES),
        })),
  ],
  'running balances': [
    `SELECT sum(price) OVER (ORDER BY id), sum(price * tax) OVER own, price - lag(price) OVER own
     FROM lines WHERE flag <> 'N' WINDOW own AS (PARTITION BY supplier ORDER BY id) ORDER BY id`,
    (table) =>
      table
        .filter((r) => r.flag.ne('N'))
        .select((r) => ({
          all: r.price.cumsum(),
          own: r.price.mul(r.tax).cumsum({ by: r.supplier }),
          change: r.price.sub(r.price.previous({ by: r.supplier })),
        })),
  ],
};

/** A bitmap can only be cut at a whole byte. */
function batchesOf(size) {
  const cut = (values, start) =>
    values.validity
      ? { values: cut(values.values, start), validity: values.validity.subarray(start / 8) }
      : values.slice(start, start + size);
  return range(Math.ceil(ROWS / size), (i) =>
    Object.fromEntries(Object.entries(lines).map(([name, all]) => [name, cut(all, i * size)])),
  );
}

test.each(Object.entries(QUERIES))('%s, whole and in batches', async (_, [sql, query]) => {
  const wanted = await ask(sql);
  expect(wanted[0][0]).not.toBeNull();
  for (const source of [lines, batchesOf(7000)]) {
    const results = Object.values(await query(from(source)));
    const got = results.map((result) =>
      asText(typeof result === 'object' ? list(result) : [result]),
    );
    expect(got.map((values) => values.join('\n'))).toEqual(
      wanted.map((values) => values.join('\n')),
    );
  }
});
