'use strict';

// From row objects to row objects, against the loop that a careful user would write.

const assert = require('node:assert');
const { count, decimal, fromRows, timestamp, toRows } = require('safe-sycl');
const { seeded, uuid } = require('../data');
const { againstPeers, figure, longestStall, race } = require('../measure');
const { bothForms } = require('../peers/javascript');

const SCHEMA = {
  id: 'i64',
  customer: 'string',
  meter: 'string',
  region: 'string',
  units: 'i32',
  price: decimal(15, 2),
  billable: 'bool',
  at: timestamp('ms', 'UTC'),
};

/** Usage as `pg` gives it: each row has strings of its own, decoded from the server's bytes. */
function usage(length) {
  const random = seeded();
  const customers = Array.from({ length: Math.ceil(length / 5) }, () => uuid(random));
  const scratch = Buffer.alloc(64);
  const decoded = (text) => scratch.toString('utf8', 0, scratch.write(text));
  return Array.from({ length }, (_, i) => ({
    id: decoded(String(5_000_000_000 + i)),
    customer: decoded(customers[i < customers.length ? i : random() % customers.length]),
    meter: decoded(`compute.hours.${random() % 40}`),
    region: decoded(`region-${random() % 12}`),
    units: 1 + (random() % 50),
    price: decoded(((random() % 10_000_000) / 100).toFixed(2)),
    billable: random() % 10 > 0,
    at: new Date(Date.UTC(2026, 0) + random() * 7),
  }));
}

/** It refuses what we refuse, never goes by a float, and gives the same rows in the same order. */
function loop(rows, name) {
  const shape = /^-?\d{1,13}(?:\.\d{1,2})?$/;
  const groups = new Map();
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const { price, units } = row;
    const key = row[name];
    if (typeof key !== 'string' || (units | 0) !== units || !shape.test(price))
      throw new RangeError(`row ${i} is bad`);
    const point = price.indexOf('.');
    const cents = BigInt(
      point < 0 ? `${price}00` : price.slice(0, point) + price.slice(point + 1).padEnd(2, '0'),
    );
    let group = groups.get(key);
    if (group === undefined) groups.set(key, (group = { due: 0n, lines: 0 }));
    group.due += cents * BigInt(units);
    group.lines++;
  }
  return [...groups.keys()].sort().map((key) => {
    const { due, lines } = groups.get(key);
    const digits = String(due < 0n ? -due : due).padStart(3, '0');
    const text = `${due < 0n ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
    return { key, due: text, lines: String(lines) };
  });
}

const totalsBy = (rows, name) =>
  fromRows(rows, SCHEMA)
    .groupBy((r) => ({ key: r[name] }))
    .aggregate((r) => ({ due: r.price.mul(r.units).sum(), lines: count() }));

// Each makes garbage, so they run apart, and each pays for collecting its own.
async function compare(rows, name, least, rounds, repeats) {
  const ours = async () => toRows(await totalsBy(rows, name));
  const loops = bothForms(loop, rows, name);
  const wanted = JSON.stringify(await ours());
  for (const each of loops) assert(JSON.stringify(each()) === wanted, 'the answers differ');
  const times = {
    ...(await race({ ours }, rounds, repeats)),
    ...(await race({ 'a BigInt loop': loops }, rounds, repeats)),
  };
  return { times, ratios: againstPeers(times, { 'a BigInt loop': least }) };
}

module.exports = async function rows({ row }) {
  await row('500 row objects by 40 keys', () => compare(usage(500), 'meter', 1, 41, 200));
  let million;
  async function large(name, least) {
    million ??= usage(1_000_000);
    const { times, ratios } = await compare(million, name, least, 9, 1);
    const stall = await longestStall(() => totalsBy(million, name));
    return { times, ratios: [...ratios, figure('the longest stall', stall, 'ms', { most: 20 })] };
  }
  await row('row objects by 40 keys', () => large('meter', 3));
  await row('row objects by 200,000 UUIDs', () => large('customer', 2));
};
