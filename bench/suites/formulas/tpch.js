'use strict';

const safe = require('safe-sycl');
const {
  againstPeers,
  figure,
  inProcess,
  inProcessWith,
  longestStall,
  once,
  race,
  within,
} = require('../../measure');
const { openDuckdb } = require('../../peers/duckdb');
const { fromCents, loadPolars, onBothEngines } = require('../../peers/polars');
const { assertOurs } = require('../../queries/answer');
const { day, lineItems, mapColumns, withDecimals } = require('../../queries/tables');
const { loadItems, onTables, Q1, Q6 } = require('../../queries/tpch');

const POLARS_ROUNDS =
  'Polars rounds each product of decimals to cents, so its totals are not exact.';
const LETTERS = { flag: 'ANR', status: 'FO' };

async function loadAll(threads, rows) {
  const items = lineItems(rows);
  const [duckdb, pl] = [await openDuckdb(threads), loadPolars(threads)];
  const tables = duckdb && (await loadItems(duckdb, items));
  const decimals = ['quantity', 'price', 'discount', 'tax'];
  const frame = pl
    ?.DataFrame(mapColumns(items, (array, name) => pl.Series(name, array)))
    .withColumns(...decimals.map((name) => fromCents(pl, name)), pl.col('shipped').cast(pl.Date));
  return { items, duckdb, tables, pl, frame };
}

async function checkedFormula(queue, query, columns, answer) {
  const ours = () => query.formula(safe, columns, day, { queue });
  assertOurs(await ours(), answer);
  return ours;
}

async function compare({ queue }, { items, duckdb, tables, pl, frame }, query, least) {
  const answer = query.answer(items);
  const times = await race({
    ours: await checkedFormula(queue, query, withDecimals(items), answer),
    DuckDB: duckdb && (await onTables(duckdb, tables, query, answer)),
  });
  // Polars goes on freeing memory after it has answered, so it runs apart.
  const Polars = pl && onBothEngines(pl, query.polars(pl, frame), answer);
  Object.assign(times, await race({ Polars }, 5));
  return { times, ratios: againstPeers(times, { DuckDB: least }), note: pl && POLARS_ROUNDS };
}

async function againstReading({ queue, floor }, { items }) {
  const { shipped, discount, quantity, price } = items;
  const peer = await floor();
  const inTurn = (...parts) => {
    const reads = parts.map((arrays) => peer.reading(arrays));
    return () => reads.forEach((read) => read());
  };
  const times = await race({
    ours: await checkedFormula(queue, Q6, withDecimals(items), Q6.answer(items)),
    reading: [
      inTurn([shipped], [discount], [quantity], [price]),
      inTurn([shipped], [discount], [quantity, price]),
    ],
  });
  return { times, ratios: [within('reading its columns', times.ours, times.reading, 1.2)] };
}

const lettersOf = (items) =>
  mapColumns(LETTERS, (letters, name) => Array.from(items[name], (x) => letters[x]));

const stallOf = async (call) =>
  figure('the longest stall', await longestStall(call), 'ms', { most: 20 });

async function stringKeys({ queue }, { items, duckdb }) {
  const answer = Q1.answer(items);
  const columns = { ...withDecimals(items), ...lettersOf(items) };
  const ours = await checkedFormula(queue, Q1, columns, answer);
  await duckdb?.execute(`CREATE TABLE strings AS
    SELECT * REPLACE (flag::VARCHAR AS flag, status::VARCHAR AS status) FROM lettered`);
  const times = await race({ ours, DuckDB: await duckdb?.contender(Q1.sql('strings'), answer) });
  const note = 'We read arrays of JavaScript strings, and DuckDB its own VARCHAR.';
  return { times, ratios: [...againstPeers(times, { DuckDB: 1.5 }), await stallOf(ours)], note };
}

async function stringArrayKeys({ queue }, { items }) {
  const [answer, numbers] = [Q1.answer(items), withDecimals(items)];
  const keys = mapColumns(lettersOf(items), (list) => safe.column(list, 'string'));
  const ours = await checkedFormula(queue, Q1, { ...numbers, ...keys }, answer);
  const times = await race({
    ours,
    'integer keys': await checkedFormula(queue, Q1, numbers, answer),
  });
  // The target is the same time, and the margin is for noise.
  const ratio = within('integer keys', times.ours, times['integer keys'], 1.05);
  return { times, ratios: [ratio, await stallOf(ours)] };
}

// The larger is ten times the usual table, since a tenth of that would fit in the last cache.
function tenTimes({ queue }, rows) {
  const { times, moreMemory } = inProcess('ten-times.js', queue.device.id, rows);
  const ratios = [
    within('a tenth', times.ours, times['a tenth'], 11),
    // The target is none, and the margin is for the JavaScript heap.
    figure('more memory', moreMemory, 'MB', { most: 2 }),
  ];
  return { times, ratios };
}

// A process reads the variable only once.
function onCopies({ queue }) {
  const [ours, held] = ['1', ''].map((SAFE_SYCL_COPY_BUFFERS) =>
    inProcessWith({ SAFE_SYCL_COPY_BUFFERS }, 'threads.js', queue.device.id, 'q1', 2 ** 23),
  );
  return { times: { ours, 'in place': held }, ratios: [within('in place', ours, held, 1.3)] };
}

module.exports = async function tpch(bench, rows) {
  let loaded;
  const load = once(async () => (loaded = await loadAll(bench.threads, rows)));
  await bench.row('TPC-H Q1', async () => compare(bench, await load(), Q1, 4.5));
  await bench.row('TPC-H Q6', async () => compare(bench, await load(), Q6));
  await bench.row('TPC-H Q6, against reading', async () => againstReading(bench, await load()));
  await bench.row('TPC-H Q1, string keys', async () => stringKeys(bench, await load()));
  await bench.row('TPC-H Q1, StringArray keys', async () => stringArrayKeys(bench, await load()));
  loaded?.duckdb?.close();
  await bench.row('ten times the rows of Q1', () => tenTimes(bench, rows));
  await bench.row('TPC-H Q1, on copies', () => onCopies(bench));
};
