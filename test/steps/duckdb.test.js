'use strict';

// Joins, order, windows and distinct counts on a ledger that DuckDB makes. Both sides give their answers as
// text, so the scales must agree as well as the values.

const { DuckDBInstance } = require('@duckdb/node-api');
const { column, count, decimal, desc, from, fromCsv, nullable, Queue } = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');
const { list } = require('../formulas/support');
const { FULL } = require('../tier');

const ROWS = FULL ? 300_000 : 20_000;
const money = decimal(15, 2);
const draw = (salt, limit) => `(hash(i, ${salt}) % ${limit})::INTEGER`;
const cents = (amount) => `(${amount} * 0.01)::DECIMAL(15, 2)`;
const sometimes = (salt, value) => `CASE WHEN ${draw(salt, 9)} > 0 THEN ${value} END`;

/** Each table's count of rows, and each column's SQL and type. A third of the postings share one account. */
const TABLES = {
  postings: [
    ROWS,
    {
      id: ['i', 'i32'],
      account: [`CASE WHEN ${draw(1, 3)} = 0 THEN 7 ELSE ${draw(2, 1100)} END * 1000003`, 'i64'],
      currency: [sometimes(3, `['EUR', 'JPY', 'USD', 'XTS'][${draw(4, 4)} + 1]`), 'string', true],
      day: [`DATE '2026-01-01' + ${draw(5, 365)}`, 'date'],
      amount: [cents(`(${draw(6, 2_000_000)} - 1000000)`), money],
      fee: [sometimes(7, cents(draw(8, 300))), money, true],
      reference: [`'ref ' || md5(${draw(9, ROWS / 2)}::VARCHAR)[:9]`, 'string'],
    },
  ],
  accounts: [
    1000,
    {
      number: ['i * 7 % 1000 * 1000003', decimal(20, 0)],
      owner: [`'owner ' || ${draw(10, 300)}`, 'string'],
      credit: [sometimes(11, cents(draw(12, 900_000))), money, true],
    },
  ],
  rates: [
    150,
    {
      code: [`['EUR', 'JPY', 'USD'][i % 3 + 1]`, 'string'],
      since: [`DATE '2026-01-10' + (i * 37 % 359)::INTEGER`, 'date'],
      rate: [`(${draw(13, 20_000)} * 0.0001)::DECIMAL(9, 4)`, decimal(9, 4)],
    },
  ],
  tiers: [40, { start: ['(i * 17 % 40 - 15) * 500', 'i32'], tier: ['i', 'u8'] }],
};

let instance, connection;
const [plain, files] = [{}, {}];

async function ask(sql) {
  const reader = await connection.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${sql})`);
  return reader.getColumns();
}

beforeAll(async () => {
  instance = await DuckDBInstance.create(':memory:');
  connection = await instance.connect();
  for (const [table, [rows, columns]] of Object.entries(TABLES)) {
    const entries = Object.entries(columns);
    const fields = entries.map(([name, [sql]]) => `${sql} AS ${name}`);
    await connection.run(`CREATE TABLE ${table} AS SELECT ${fields} FROM range(${rows}) t(i)`);
    const texts = await ask(`FROM ${table} ORDER BY rowid`);
    const byName = (make) =>
      Object.fromEntries(entries.map(([name, [, ...type]], i) => [name, make(i, ...type)]));
    plain[table] = from(
      byName((i, type, has = false) => column(texts[i], type, { nullable: has })),
    );
    const lines = texts[0].map((_, row) => texts.map((values) => values[row]).join());
    const schema = byName((_, type, hasNulls) => (hasNulls ? nullable(type) : type));
    files[table] = fromCsv(Buffer.from([Object.keys(columns), ...lines].join('\n')), schema);
  }
});

afterAll(() => {
  connection.closeSync();
  instance.closeSync();
});

const byAccount = { on: { account: 'number' } };
const byDay = { on: { currency: 'code' }, asOf: { day: 'since' } };
const only =
  (...names) =>
  (r) =>
    Object.fromEntries(names.map((name) => [name, r[name]]));

/** Each has its SQL, the steps, and the callback of its `select` or, after a `groupBy`, its `aggregate`. */
const QUERIES = {
  'an inner join, and totals by a joined string': [
    `SELECT owner, sum(amount), max(credit), count(*) FROM postings JOIN accounts ON account = number
     GROUP BY ALL ORDER BY ALL`,
    (t) => t.postings.join(t.accounts, { ...byAccount, missing: 'skip' }).groupBy('owner'),
    (r) => ({ sum: r.amount.sum(), credit: r.credit.max(), rows: count() }),
  ],
  'a left join': [
    `SELECT id, number, owner, amount + credit FROM postings LEFT JOIN accounts ON account = number
     ORDER BY id`,
    (t) => t.postings.join(t.accounts, { ...byAccount, missing: 'null' }),
    (r) => ({ id: r.id, number: r.number, owner: r.owner, room: r.amount.add(r.credit) }),
  ],
  'a join on a string and a date': [
    `SELECT id, rate FROM postings JOIN rates ON currency = code AND day = since ORDER BY id`,
    (t) => t.postings.join(t.rates, { on: { currency: 'code', day: 'since' }, missing: 'skip' }),
    only('id', 'rate'),
  ],
  'a rate as of a day': [
    `SELECT id, since, amount * rate FROM postings ASOF LEFT JOIN rates ON currency = code AND day >= since
     ORDER BY id`,
    (t) => t.postings.join(t.rates, { ...byDay, missing: 'null' }),
    (r) => ({ id: r.id, since: r.since, value: r.amount.mul(r.rate) }),
  ],
  'a tier as of an amount': [
    `SELECT tier, min(amount), max(amount) FROM postings ASOF JOIN tiers ON amount >= start
     GROUP BY ALL ORDER BY ALL`,
    (t) => t.postings.join(t.tiers, { asOf: { amount: 'start' }, missing: 'skip' }).groupBy('tier'),
    (r) => ({ least: r.amount.min(), most: r.amount.max() }),
  ],
  'the first row of each reference': [
    `SELECT id, reference FROM postings
     QUALIFY row_number() OVER (PARTITION BY reference, currency ORDER BY id) = 1 ORDER BY id`,
    (t) => t.postings.distinct('reference', 'currency'),
    only('id', 'reference'),
  ],
  'an order of three keys with nulls': [
    `SELECT id, fee FROM postings ORDER BY currency DESC NULLS LAST, fee NULLS LAST, day DESC, id`,
    (t) => t.postings.orderBy(desc('currency'), 'fee', desc('day')),
    only('id', 'fee'),
  ],
  'an order of many strings': [
    `SELECT reference, id FROM postings ORDER BY reference, id`,
    (t) => t.postings.orderBy('reference'),
    only('reference', 'id'),
  ],
  'the top twenty, among many ties': [
    `SELECT id, reference FROM postings ORDER BY fee DESC NULLS LAST, id LIMIT 20`,
    (t) => t.postings.orderBy(desc('fee')).limit(20),
    only('id', 'reference'),
  ],
  'totals over groups': [
    `SELECT sum(amount) OVER own - amount, count(fee) OVER own, max(day) OVER (PARTITION BY currency, fee),
       count(DISTINCT reference) OVER own, min(amount) OVER ()
     FROM postings WINDOW own AS (PARTITION BY account) ORDER BY id`,
    (t) => t.postings,
    (r) => ({
      rest: r.amount.sum().over(r.account).sub(r.amount),
      fees: r.fee.count().over(r.account),
      latest: r.day.max().over(r.currency, r.fee),
      references: r.reference.countDistinct().over(r.account),
      least: r.amount.min().over(),
    }),
  ],
  'running balances in time order': [
    `SELECT id, sum(amount) OVER own, lag(reference) OVER own FROM postings
     WINDOW own AS (PARTITION BY account, currency ORDER BY day, id) ORDER BY day, id`,
    (t) => t.postings.orderBy('day'),
    (r) => ({
      id: r.id,
      balance: r.amount.cumsum({ by: [r.account, r.currency] }),
      before: r.reference.previous({ by: [r.account, r.currency] }),
    }),
  ],
  'distinct counts, and the first and last values': [
    `SELECT currency, count(DISTINCT reference), count(DISTINCT fee), count(DISTINCT account),
       first(reference ORDER BY day, id), last(fee ORDER BY day, id) FILTER (fee IS NOT NULL)
     FROM postings GROUP BY ALL ORDER BY ALL NULLS LAST`,
    (t) => t.postings.orderBy('day').groupBy('currency'),
    (r) => ({
      references: r.reference.countDistinct(),
      fees: r.fee.countDistinct(),
      accounts: r.account.countDistinct(),
      first: r.reference.first(),
      last: r.fee.last(),
    }),
  ],
  "each owner's largest posting, in one currency": [
    `SELECT id, owner, amount * rate AS worth
     FROM postings JOIN accounts ON account = number ASOF JOIN rates ON currency = code AND day >= since
     QUALIFY worth = max(worth) OVER (PARTITION BY owner) ORDER BY worth DESC, id LIMIT 100`,
    (t) =>
      t.postings
        .join(t.accounts, { ...byAccount, missing: 'skip' })
        .join(t.rates, { ...byDay, missing: 'skip' })
        .derive((r) => ({ worth: r.amount.mul(r.rate) }))
        .filter((r) => r.worth.eq(r.worth.max().over(r.owner)))
        .orderBy(desc('worth'))
        .limit(100),
    only('id', 'owner', 'worth'),
  ],
};

describe.each(FULL ? ['host:0', syclCpu()] : ['host:0'])('on %s', (id) => {
  let queue;
  beforeAll(() => void (queue = new Queue(id)));
  afterAll(() => queue.dispose());

  test.each(Object.entries(QUERIES))('%s', async (_, [sql, steps, callback]) => {
    const wanted = await ask(sql);
    expect(wanted[0].length).toBeGreaterThan(4);
    const asText = (values) => values.map(String).join('\n');
    for (const tables of [plain, files]) {
      const table = steps(tables);
      const result = await table[table.select ? 'select' : 'aggregate'](callback, { queue });
      expect(Object.values(result).map(list).map(asText)).toEqual(wanted.map(asText));
    }
  });
});
