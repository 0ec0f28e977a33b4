'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { againstPeers, figure, inProcess, longestStall, once, race, within } = require('../measure');
const { openDuckdb } = require('../peers/duckdb');
const usage = require('../queries/usage-file');

const ROWS = 1_000_000;

// DuckDB is told all about the file, so that it need not sniff. It tries smaller buffers too, since
// its threads share a file by buffers, and may take the times as plain ones, which it reads faster.
async function duckdbForms(duckdb, file, report, answer) {
  await duckdb.execute('SET preserve_insertion_order = false');
  const forms = [];
  for (const keys of usage.REPORTS[report].sql) {
    for (const buffer of ['', ', buffer_size = 4194304']) {
      const types = usage.sqlTypes(keys.at);
      const options = `header = true, auto_detect = false, delim = ',', columns = ${types}${buffer}`;
      const from = `read_csv('${file.replaceAll("'", "''")}', ${options})`;
      const query = await duckdb.prepare(
        `SELECT ${keys.list}, sum(amount) FROM ${from} GROUP BY ALL`,
      );
      usage.assertUsage('DuckDB', await query.rows(), answer);
      forms.push(query.run);
    }
  }
  return forms;
}

async function compare({ queue, threads }, { file, answers }, report, least) {
  const ours = () => usage.totalUsage(file, report, { queue });
  usage.assertUsage('safe-sycl', usage.rowsOf(await ours()), answers[report]);
  const duckdb = await openDuckdb(threads);
  try {
    const DuckDB = duckdb && (await duckdbForms(duckdb, file, report, answers[report]));
    const times = await race({ ours, DuckDB }, 11);
    const stall = figure('longest stall', await longestStall(ours), 'ms', { most: 20 });
    return { times, ratios: [...againstPeers(times, { DuckDB: least }), stall] };
  } finally {
    duckdb?.close();
  }
}

function tenTimes({ file }) {
  const bytes = fs.readFileSync(file);
  const large = `${file}.ten`;
  fs.writeFileSync(large, bytes);
  for (let i = 1; i < 10; i++) fs.appendFileSync(large, bytes.subarray(bytes.indexOf('\n') + 1));
  const { times, moreMemory } = inProcess('ten-times-csv.js', file, large);
  const ratios = [
    within('a tenth', times.ours, times['a tenth'], 11),
    // The target is none, and the margin is for the JavaScript heap.
    figure('more memory', moreMemory, 'MB', { most: 2 }),
  ];
  return { times, ratios };
}

/** From a CSV file of a million rows to its totals, against DuckDB's `read_csv`. */
module.exports = async function csv(bench) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-bench-'));
  const file = path.join(folder, 'usage.csv');
  const data = once(() => ({ file, answers: usage.writeUsage(file, ROWS) }));
  try {
    await bench.row('CSV by 40 strings', () => compare(bench, data(), 'meter', 3));
    await bench.row('CSV by 200,000 UUIDs', () => compare(bench, data(), 'customer', 1.5));
    await bench.row('CSV by 40 strings and month in a zone', () =>
      compare(bench, data(), 'month', 3),
    );
    await bench.row('CSV by 200,000 UUIDs and month in a zone', () =>
      compare(bench, data(), 'invoice'),
    );
    await bench.row('CSV ten times as long', () => tenTimes(data()));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
};
