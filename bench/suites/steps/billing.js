'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { bill } = require('../../../examples/billing');
const bigint = require('../../../test/examples/bigint/billing');
const { writeBillingFiles } = require('../../../test/examples/billing-files');
const { againstPeers, race } = require('../../measure');
const { openDuckdb } = require('../../peers/duckdb');
const { billingForms } = require('../../queries/billing');

const SIZE = { events: 1_000_000, customers: 2000 };

async function duckdbForms(duckdb, folder) {
  await duckdb.execute('SET preserve_insertion_order = false');
  const forms = [];
  for (const sql of billingForms(folder)) {
    const { rows } = await duckdb.prepare(sql);
    forms.push(async () => (await rows())[0][0]);
  }
  return forms;
}

async function compare(folder, duckdb) {
  writeBillingFiles(folder, SIZE);
  const contenders = {
    ours: async () => JSON.stringify(await bill(folder)),
    'BigInt loop': () => JSON.stringify(bigint.bill(folder)),
    DuckDB: duckdb && (await duckdbForms(duckdb, folder)),
  };
  const json = await contenders.ours();
  for (const [name, forms = []] of Object.entries(contenders)) {
    for (const form of [forms].flat()) assert((await form()) === json, `${name} gives other JSON`);
  }
  const times = await race(contenders);
  const note = 'The loop has one thread and knows no quotes. The SQL checks no row.';
  return { times, ratios: againstPeers(times, { 'BigInt loop': 3, DuckDB: 1 }), note };
}

/** examples/billing on a million events, from its seven files to the text of its JSON. */
module.exports = ({ row, threads }) =>
  row('month-end billing', async () => {
    const duckdb = await openDuckdb(threads);
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-bench-'));
    try {
      return await compare(folder, duckdb);
    } finally {
      duckdb?.close();
      fs.rmSync(folder, { recursive: true });
    }
  });
