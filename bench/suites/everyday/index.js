'use strict';

const { from } = require('safe-sycl');
const { againstPeers, faster, race } = require('../../measure');
const { mapColumns } = require('../../queries/tables');
const { columnsOf } = require('./columns');
const { duckdbForms } = require('./duckdb');
const { FORMULAS } = require('./formulas');

const ROWS = 6_000_000;
const [LEAST_MEAN, LEAST_EACH] = [4, 1.5];

async function compare({ queue, threads }, formula, columns) {
  const table = mapColumns(columns, (each) => each.ours);
  const ours = () => formula.ours(from(table), { queue });
  const duckdb = await duckdbForms(threads, formula, columns, await ours());
  if (!duckdb) return undefined;
  const times = await race({ ours, DuckDB: duckdb.forms }, 21).finally(duckdb.close);
  return { times, ratios: againstPeers(times, { DuckDB: LEAST_EACH }) };
}

function summary(times, least, note) {
  return { times, ratios: [faster('DuckDB', times.ours, times.DuckDB, least)], note };
}

/** Many kinds of formula on six million rows. Their answers are checked against DuckDB's, so it needs that. */
module.exports = async function everyday(bench) {
  const take = columnsOf(ROWS);
  const measured = [];
  for (const [work, formula] of Object.entries(FORMULAS)) {
    await bench.row(work, async () => {
      const result = await compare(bench, formula, take(formula.uses));
      if (result) measured.push({ work, ...result.times });
      return result;
    });
  }
  if (measured.length < Object.keys(FORMULAS).length) return;
  const mean = (who) =>
    Math.exp(measured.reduce((sum, times) => sum + Math.log(times[who]), 0) / measured.length);
  await bench.row('the geometric mean', () =>
    summary({ ours: mean('ours'), DuckDB: mean('DuckDB') }, LEAST_MEAN),
  );
  const [{ work, ...worst }] = measured.toSorted((a, b) => a.DuckDB / a.ours - b.DuckDB / b.ours);
  await bench.row('the worst case', () => summary(worst, LEAST_EACH, `That is ${work}.`));
};
