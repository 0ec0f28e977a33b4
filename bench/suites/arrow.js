'use strict';

const { againstPeers, figure, inProcess, longestStall, once, race, within } = require('../measure');
const { openDuckdb } = require('../peers/duckdb');
const { optional } = require('../peers/optional');
const { lineItems } = require('../queries/tables');
const { loadItems, onTables, Q1, Q6 } = require('../queries/tpch');

const ROWS = 6_000_000;

/** The items in one batch and in small ones, and a function that makes a checked contender. */
function loadArrow(queue) {
  const { Table } = require('apache-arrow');
  const api = require('safe-sycl/arrow');
  const { arrowColumns, assertArrow, batchesOf } = require('../queries/arrow');
  const items = lineItems(ROWS);
  const columns = arrowColumns(items);
  const table = (rows) => once(() => new Table([...batchesOf(columns, rows)]));
  async function contender(query, source, answer) {
    const call = () => query.formula(api, source(), String, { queue });
    assertArrow(await call(), answer);
    return call;
  }
  return { items, whole: table(ROWS), batched: table(2048), contender };
}

async function againstDuckdb({ threads }, { items, whole, contender }, query, least) {
  const answer = query.answer(items);
  const ours = await contender(query, whole, answer);
  const duckdb = await openDuckdb(threads);
  const DuckDB = duckdb && (await onTables(duckdb, await loadItems(duckdb, items), query, answer));
  const times = await race({ ours, DuckDB });
  duckdb?.close();
  const note = 'We read 128-bit decimals with no copy, and DuckDB its own table of 64-bit ones.';
  return { times, ratios: againstPeers(times, { DuckDB: least }), note };
}

async function smallBatches({ items, whole, batched, contender }, query) {
  const answer = query.answer(items);
  const streamed = await contender(query, () => batched().batches.values(), answer);
  const times = await race({
    ours: await contender(query, batched, answer),
    streamed,
    'one batch': await contender(query, whole, answer),
  });
  const ratios = [
    within('one batch, as a Table', times.ours, times['one batch'], 1.3),
    within('one batch, as a stream', times.streamed, times['one batch'], 2),
    figure('the longest stall of the stream', await longestStall(streamed), 'ms', { most: 20 }),
  ];
  return { times, ratios };
}

function longStream({ queue }) {
  const [ours, bare] = [inProcess('stream.js', queue.device.id), inProcess('stream.js')];
  const ratios = [
    figure('beyond the batch in hand', ours.memory, 'MB', { most: 100 }),
    figure('only making the batches takes', bare.memory, 'MB'),
  ];
  return { times: { ours: ours.time, 'only making the batches': bare.time }, ratios };
}

/** TPC-H on Arrow's Decimal128 columns: in one batch, in many, and as a stream. */
module.exports = async function arrow(bench) {
  const load = once(() => loadArrow(bench.queue));
  const row = (work, measure) => bench.row(work, () => optional('apache-arrow') && measure());
  await row('Decimal128 Q1', () => againstDuckdb(bench, load(), Q1, 2.5));
  await row('Decimal128 Q6', () => againstDuckdb(bench, load(), Q6, 1.5));
  await row('Q1 in batches of 2,048 rows', () => smallBatches(load(), Q1));
  await row('Q6 in batches of 2,048 rows', () => smallBatches(load(), Q6));
  await row('a stream of 100 million rows', () => longStream(bench));
};
