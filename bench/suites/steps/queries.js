'use strict';

const { againstPeers, race } = require('../../measure');
const { openDuckdb } = require('../../peers/duckdb');
const { QUERIES, setUp } = require('../../queries/steps');
const { assertSame } = require('./answers');

/** Leaves out the forms that cannot win, since some take seconds for each call. */
async function likeliest(forms) {
  if (forms.length === 1) return forms;
  const times = forms.map(() => Infinity);
  for (const [i, form] of [...forms.entries(), ...forms.entries()]) {
    const start = performance.now();
    await form();
    times[i] = Math.min(times[i], performance.now() - start);
  }
  return forms.filter((_, i) => times[i] < 1.5 * Math.min(...times));
}

/** A large result may be left in a result set or in a table. Neither is made into JavaScript values. */
async function duckdbForms(duckdb, texts, { ordered, large }, answer) {
  const forms = [];
  for (const sql of texts) {
    assertSame(answer, await duckdb.bytes(sql), ordered);
    const ways = large ? [sql, `CREATE OR REPLACE TEMP TABLE result AS ${sql}`] : [sql];
    for (const way of ways) forms.push((await duckdb.prepare(way)).run);
  }
  return likeliest(forms);
}

async function compare({ queue, threads }, rows, query) {
  const duckdb = await openDuckdb(threads);
  if (!duckdb) return undefined;
  try {
    const { tables, ours } = setUp(query, rows);
    const contenders = { ours: () => ours({ queue }) };
    const answer = await contenders.ours();
    for (const [name, columns] of Object.entries(tables)) await duckdb.load(name, columns);
    await duckdb.execute(`SET preserve_insertion_order = ${Boolean(query.ordered)}`);
    for (const [name, texts] of Object.entries(query.sql))
      contenders[name] = await duckdbForms(duckdb, texts, query, answer);
    const times = await race(contenders);
    return { times, ratios: againstPeers(times, query.targets), note: query.note };
  } finally {
    duckdb.close();
  }
}

module.exports = async function queries(bench, rows) {
  for (const [work, query] of Object.entries(QUERIES))
    await bench.row(work, () => compare(bench, rows, query));
};
