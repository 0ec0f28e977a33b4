'use strict';

// Rows from a real PostgreSQL and back, through `pg` with its usual settings.

const { Client, TypeOverrides, types } = require('pg');
const { to: copyTo } = require('pg-copy-streams');
const Cursor = require('pg-cursor');
const safe = require('safe-sycl');
const { NULLABLE_SCHEMA, ROWS_WITH_NULLS } = require('../rows/every-type');
const { startPostgres } = require('./server');

const { count, decimal, fromCsv, fromRows, LogicError, nullable, timestamp, toRows } = safe;

const SQL_TYPES = {
  ...{ i8: 'int2', u8: 'int2', i16: 'int2', u16: 'int4', i32: 'int4', u32: 'int8', i64: 'int8' },
  ...{ u64: 'numeric(20)', i128: 'numeric(39)', u128: 'numeric(39)', f32: 'float4', f64: 'float8' },
  ...{ money: 'numeric(15, 2)', wide: 'numeric(38, 10)', flag: 'bool', text: 'text' },
  ...{ day: 'date', at: 'timestamptz', clock: 'timestamp', took: 'interval' },
};
const NAMES = Object.keys(NULLABLE_SCHEMA);
const COLUMNS = NAMES.map((name) => `${name} ${SQL_TYPES[name]}`).join();
const EVERY_TYPE = 'SELECT * FROM every_type ORDER BY place';

const SALES = 'SELECT * FROM sales ORDER BY id';
const SALE = {
  id: 'i64',
  customer: 'string',
  price: nullable(decimal(12, 4)),
  units: 'i32',
  day: 'date',
  at: timestamp('ms', 'UTC'),
};

/** The text of timestamps, since a Date has neither microseconds nor a time with no zone. */
const timesAsText = new TypeOverrides();
for (const type of [types.builtins.TIMESTAMP, types.builtins.TIMESTAMPTZ])
  timesAsText.setTypeParser(type, String);

let server;
let client;
const copied = (sql) => client.query(copyTo(`COPY (${sql}) TO STDOUT (FORMAT csv, HEADER)`));
const valueOf = async (sql) => Object.values((await client.query(sql)).rows[0])[0];

async function insert(table, rows) {
  const places = NAMES.map((_, i) => `$${i + 1}`);
  for (const row of rows)
    await client.query(`INSERT INTO ${table} (${NAMES}) VALUES (${places})`, Object.values(row));
}

beforeAll(async () => {
  server = await startPostgres();
  client = new Client(server.settings);
  await client.connect();
  // In 1900 this zone's offset had seconds.
  await client.query(`
    SET TIME ZONE 'Asia/Kolkata';
    CREATE TABLE every_type (place serial, ${COLUMNS});
    CREATE TABLE sales AS SELECT
      n::int8 AS id,
      md5((n % 300)::text)::uuid AS customer,
      nullif((n::int8 * 7919 % 1000003) / 10000.0 - 20, -20 + 0.7919)::numeric(12, 4) AS price,
      n % 50 AS units,
      date '2026-01-01' + n % 365 AS day,
      timestamptz '2026-01-01 00:00Z' + n * interval '601.001 s' AS at
    FROM generate_series(1, 50000) AS n`);
  await insert('every_type', ROWS_WITH_NULLS);
}, 600_000);

afterAll(async () => {
  await client?.end();
  await server?.stop();
});

describe('every type', () => {
  test.each([
    [
      'a result',
      async () =>
        fromRows(await client.query({ text: EVERY_TYPE, types: timesAsText }), NULLABLE_SCHEMA),
    ],
    ['COPY', () => fromCsv(copied(EVERY_TYPE), NULLABLE_SCHEMA)],
  ])('is read from %s', async (_, open) => {
    expect(toRows(await (await open()).select())).toEqual(ROWS_WITH_NULLS);
  });

  test('is read from COPY in a row of only nulls, if those are spelt', async () => {
    const sql = `COPY (SELECT ${NAMES} FROM every_type ORDER BY place) TO STDOUT (FORMAT csv, HEADER, NULL '\\N', FORCE_QUOTE *)`;
    const table = fromCsv(client.query(copyTo(sql)), NULLABLE_SCHEMA, { nulls: ['\\N'] });
    expect(toRows(await table.select())).toEqual(ROWS_WITH_NULLS);
  });

  test('is read from the Dates that pg makes, to the millisecond', async () => {
    const { rows } = await client.query(EVERY_TYPE);
    const schema = { day: nullable('date'), at: nullable(timestamp('ms', 'UTC')) };
    expect(rows[0].at.getTime()).toBe(Date.UTC(1900, 0));
    expect(toRows(await fromRows(rows, schema).select())).toEqual(
      ROWS_WITH_NULLS.map(({ day, at }) => ({ day, at: at && `${at.slice(0, -4)}Z` })),
    );
  });

  test('goes back into a table, as parameters and as JSON', async () => {
    const rows = toRows(await fromCsv(copied(EVERY_TYPE), NULLABLE_SCHEMA).select());
    await client.query(`CREATE TABLE by_row (${COLUMNS}); CREATE TABLE by_json (${COLUMNS})`);
    await insert('by_row', rows);
    await client.query(
      'INSERT INTO by_json SELECT * FROM json_populate_recordset(NULL::by_json, $1)',
      [JSON.stringify(rows)],
    );
    for (const table of ['by_row', 'by_json']) {
      const same = `SELECT ${NAMES} FROM every_type INTERSECT SELECT * FROM ${table}`;
      expect(await valueOf(`SELECT count(*) FROM (${same}) AS same`)).toBe('4');
    }
  });
});

const SOURCES = {
  'an array': async (sql, schema) => fromRows((await client.query(sql)).rows, schema),
  'a cursor': (sql, schema) => fromRows(client.query(new Cursor(sql)), schema),
  COPY: (sql, schema) => fromCsv(copied(sql), schema),
};

describe.each(Object.entries(SOURCES))('from %s', (_, open) => {
  test("totals are the server's own", async () => {
    const table = await open(SALES, SALE);
    const ours = await table
      .filter((r) => r.day.ge('2026-02-01'))
      .groupBy('customer')
      .aggregate((r) => ({
        due: r.price.mul(r.units).round(2, 'half_away_from_zero').sum(),
        n: count(),
        last: r.at.max(),
      }));
    const { rows } = await client.query(`
      SELECT customer, sum(round(price * units, 2)) AS due, count(*) AS n, max(at) AS last
      FROM sales WHERE day >= '2026-02-01' GROUP BY 1 ORDER BY 1`);
    expect(rows).toHaveLength(300);
    expect(toRows(ours)).toEqual(JSON.parse(JSON.stringify(rows)));
  });

  test('a query with no rows gives typed columns', async () => {
    const table = await open('SELECT * FROM sales WHERE false', SALE);
    expect((await table.select()).id).toEqual(new BigInt64Array(0));
  });

  test("numeric's NaN and an infinite date are bad rows", async () => {
    const sql = `SELECT * FROM (VALUES (1.5, date '2026-01-01'), ('NaN', '2026-01-01'), (2, 'infinity')) AS t (price, day)`;
    const bad = [];
    const table = await open(sql, { price: decimal(9, 2), day: 'date' });
    const columns = await table.select({
      onError: ({ index, column }) => bad.push([index, column]),
    });
    expect(toRows(columns)).toEqual([{ price: '1.50', day: '2026-01-01' }]);
    expect(bad).toEqual([
      [1, 'price'],
      [2, 'day'],
    ]);
  });

  test("the server's error part of the way through rejects the call", async () => {
    const sql = 'SELECT 1 / (40000 - n) AS share FROM generate_series(1, 50000) AS n';
    const call = async () =>
      (await open(sql, { share: 'i32' })).aggregate((r) => ({ n: r.share.sum() }));
    await expect(call()).rejects.toMatchObject({ code: '22012' });
    expect(await valueOf('SELECT 1')).toBe(1);
  });
});

describe('a cursor', () => {
  const ENDLESS = 'SELECT generate_series(1, 1e9::int) AS n';
  const sum = (r) => ({ sum: r.n.sum() });

  test('is closed at a bad row, which frees its client', async () => {
    const call = SOURCES['a cursor'](ENDLESS, { n: 'u8' }).aggregate(sum);
    await expect(call).rejects.toMatchObject({ index: 255, column: 'n' });
    expect(await valueOf('SELECT 1')).toBe(1);
  });

  test('is closed when the call is aborted', async () => {
    const call = SOURCES['a cursor'](ENDLESS, { n: 'i32' }).aggregate(sum, {
      signal: AbortSignal.timeout(30),
    });
    await expect(call).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(await valueOf('SELECT 1')).toBe(1);
  });

  test('serves one call', async () => {
    const table = SOURCES['a cursor']('SELECT 5 AS n', { n: 'i32' });
    expect(await table.aggregate(sum)).toEqual({ sum: 5n });
    await expect(table.aggregate(sum)).rejects.toThrow(LogicError);
  });

  test('that was read to its end is refused', async () => {
    const cursor = client.query(new Cursor('SELECT 5 AS n'));
    await cursor.read(10);
    await expect(fromRows(cursor, { n: 'i32' }).aggregate(sum)).rejects.toThrow(LogicError);
  });
});
