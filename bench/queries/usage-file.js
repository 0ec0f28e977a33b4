'use strict';

// A CSV file of metered usage with eight fields, and the answers to four reports on it.

const assert = require('node:assert');
const fs = require('node:fs');
const { decimal, fromCsv, timestamp } = require('safe-sycl');
const { seeded, uuid } = require('../data');

const [METERS, CUSTOMERS] = [40, 200_000];
const ZONE = 'Europe/Berlin';
const YEAR = { start: Date.UTC(2026, 0, 1), seconds: 365 * 86_400 };

const SCHEMA = {
  id: 'i64',
  customer: 'string',
  meter: 'string',
  region: 'string',
  quantity: decimal(12, 3),
  price: decimal(9, 4),
  amount: decimal(15, 2),
  at: timestamp('ms', 'UTC'),
};

const sqlTypes = (at = 'TIMESTAMP') => `{
  id: 'BIGINT', customer: 'VARCHAR', meter: 'VARCHAR', region: 'VARCHAR',
  quantity: 'DECIMAL(12, 3)', price: 'DECIMAL(9, 4)', amount: 'DECIMAL(15, 2)', "at": '${at}'
}`;

/** Gives the first day of an instant's month in the zone, as `Intl` has it. */
function monthFinder() {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone: ZONE });
  const byHour = new Map();
  return (ms) => {
    const hour = Math.floor(ms / 3_600_000);
    if (!byHour.has(hour)) byHour.set(hour, `${format.format(ms).slice(0, 7)}-01`);
    return byHour.get(hour);
  };
}

/** Writes the file. Each answer maps a group's keys, joined by commas, to its cents. */
function writeUsage(file, rows) {
  const random = seeded();
  const customers = Array.from({ length: CUSTOMERS }, () => uuid(random));
  const meters = Array.from({ length: METERS }, (_, i) => `${['cpu', 'storage'][i % 2]}.tier${i}`);
  const regions = ['eu-west', 'eu-central', 'us-east', 'ap-south'];
  const answers = { meter: new Map(), customer: new Map(), month: new Map(), invoice: new Map() };
  const monthOf = monthFinder();
  const pick = (list) => list[random() % list.length];
  const number = (unscaled, scale) => (unscaled / 10 ** scale).toFixed(scale);
  fs.writeFileSync(file, `${Object.keys(SCHEMA)}\n`);
  let text = '';
  for (let id = 1; id <= rows; id++) {
    const [customer, meter, cents] = [pick(customers), pick(meters), random() % 1_000_000];
    const at = YEAR.start + 1000 * (random() % YEAR.seconds);
    const numbers = [number(random() % 1e6, 3), number(random() % 1e5, 4), number(cents, 2)];
    const time = new Date(at).toISOString().replace('.000', '');
    text += `${id},${customer},${meter},${pick(regions)},${numbers},${time}\n`;
    const [month, invoice] = [meter, customer].map((key) => `${key},${monthOf(at)}`);
    for (const [report, key] of Object.entries({ meter, customer, month, invoice }))
      answers[report].set(key, (answers[report].get(key) ?? 0) + cents);
    if (id % 10_000 === 0 || id === rows) {
      fs.appendFileSync(file, text);
      text = '';
    }
  }
  return answers;
}

const byMonth = (key) => ({
  keys: (r) => ({ [key]: r[key], month: r.at.truncate('month', { timeZone: ZONE }) }),
  sql: [
    { at: 'TIMESTAMPTZ', instant: '"at"' },
    { at: 'TIMESTAMP', instant: 'make_timestamptz(epoch_us("at"))' },
  ].map(({ at, instant }) => ({
    at,
    list: `${key}, date_trunc('month', ${instant} AT TIME ZONE '${ZONE}')::DATE`,
  })),
});

/** Each has our keys, and DuckDB's forms of them with the type that it reads the times as. */
const REPORTS = {
  meter: { keys: (r) => ({ meter: r.meter }), sql: [{ list: 'meter' }] },
  customer: { keys: (r) => ({ customer: r.customer }), sql: [{ list: 'customer' }] },
  month: byMonth('meter'),
  invoice: byMonth('customer'),
};

const totalUsage = (file, report, options) =>
  fromCsv(file, SCHEMA)
    .groupBy(REPORTS[report].keys)
    .aggregate((r) => ({ total: r.amount.sum() }), options);

/** `rows` have their keys and then their total, each of which prints as its value. */
function assertUsage(who, rows, answer) {
  assert.equal(rows.length, answer.size, `${who} has the wrong number of groups`);
  for (const row of rows) {
    const key = row.slice(0, -1).join();
    const cents = Number(String(row.at(-1)).replace('.', ''));
    assert.equal(cents, answer.get(key), `${who} has the wrong total for ${key}`);
  }
}

function rowsOf(result) {
  const columns = Object.values(result).map((column) => [...column]);
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

module.exports = { assertUsage, REPORTS, rowsOf, sqlTypes, totalUsage, writeUsage };
