'use strict';

const { from } = require('safe-sycl');
const { seeded } = require('../../data');
const { againstPeers, race } = require('../../measure');
const { openDuckdb } = require('../../peers/duckdb');
const { fromCents, loadPolars, onBothEngines } = require('../../peers/polars');
const { assertOurs, totalsByKey } = require('../../queries/answer');
const { withDecimals } = require('../../queries/tables');

/** Keys in no order: the numbers below `count`, or if sparse so many random 64-bit values. */
function sales(rows, count, sparse) {
  const random = seeded();
  const keys = sparse
    ? new BigInt64Array(Uint32Array.from({ length: 2 * count }, random).buffer)
    : Uint32Array.from({ length: count }, (_, i) => i);
  const [key, price] = [new keys.constructor(rows), new BigInt64Array(rows)];
  // These totals are far below 2^53, so numbers keep them exactly.
  const totals = new Float64Array(count);
  for (let i = 0; i < rows; i++) {
    const [group, cents] = [random() % count, 1 + (random() % 10_000_000)];
    key[i] = keys[group];
    price[i] = BigInt(cents);
    totals[group] += cents;
  }
  const byKey = new Map();
  totals.forEach((total, group) => total > 0 && byKey.set(BigInt(keys[group]), BigInt(total)));
  return { key, price, answer: totalsByKey(byKey) };
}

// DuckDB indexes its groups directly, as we may, only up to 2^12 keys unless it is told otherwise.
async function duckdbForms(threads, { key, price, answer }, count, sparse) {
  const [databases, forms] = [[], []];
  for (const bits of !sparse && count > 2 ** 12 ? [12, 20] : [12]) {
    const duckdb = await openDuckdb(threads);
    if (!duckdb) break;
    databases.push(duckdb);
    await duckdb.execute(`SET perfect_ht_threshold = ${bits}`);
    const keyType = sparse ? 'BIGINT' : 'UINTEGER';
    await duckdb.load('sales', { key: [keyType, key], price: ['DECIMAL(15, 2)', price] });
    forms.push(await duckdb.contender('SELECT key, sum(price) FROM sales GROUP BY key', answer));
  }
  return { forms, close: () => databases.forEach((duckdb) => duckdb.close()) };
}

function polarsForms(pl, { key, price, answer }) {
  const frame = pl
    .DataFrame([pl.Series('key', key), pl.Series('price', price)])
    .withColumns(fromCents(pl, 'price'));
  return onBothEngines(pl, frame.lazy().groupBy('key').agg(pl.col('price').sum()), answer);
}

async function groupedSum({ queue, threads }, rows, { count, sparse, least }) {
  const data = sales(rows, count, sparse);
  const columns = { key: data.key, ...withDecimals({ price: data.price }) };
  const ours = () =>
    from(columns)
      .groupBy('key')
      .aggregate((r) => ({ total: r.price.sum() }), { queue });
  assertOurs(await ours(), data.answer);

  const duckdb = await duckdbForms(threads, data, count, sparse);
  const times = await race({ ours, DuckDB: duckdb.forms });
  duckdb.close();
  const pl = loadPolars(threads);
  Object.assign(times, await race({ Polars: pl && polarsForms(pl, data) }, 3));
  const tuned = duckdb.forms.length > 1 ? ' DuckDB may raise its perfect_ht_threshold.' : '';
  const note = `Our groups are sorted, and the peers leave theirs in any order.${tuned}`;
  return { times, ratios: againstPeers(times, { DuckDB: least }), note };
}

const CASES = {
  'sum by 1,000 keys': { count: 1000, least: 3 },
  'sum by a million dense keys': { count: 1_000_000, least: 3 },
  'sum by a million sparse keys': { count: 1_000_000, sparse: true, least: 1.5 },
};

module.exports = async function groups(bench, rows) {
  for (const [work, keys] of Object.entries(CASES)) {
    await bench.row(work, () => groupedSum(bench, rows, keys));
  }
};
