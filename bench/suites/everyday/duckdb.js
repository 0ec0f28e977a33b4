'use strict';

// DuckDB's forms of an everyday formula, each of which must first give the answer that we gave.

const assert = require('node:assert');
const { openDuckdb } = require('../../peers/duckdb');
const { mapColumns } = require('../../queries/tables');

// DuckDB indexes its groups directly only up to 2^12 keys, unless it is told otherwise.
const DIRECT_BITS = [12, 20];

async function loadSales(duckdb, columns) {
  const loaded = mapColumns(columns, ({ sql, array }) => [sql, array]);
  const nullable = Object.keys(columns).filter((name) => columns[name].present);
  if (nullable.length === 0) return duckdb.load('sales', loaded);
  for (const name of nullable) loaded[`has_${name}`] = ['BOOLEAN', columns[name].present];
  await duckdb.load('masked', loaded);
  const list = Object.keys(columns).map((name) =>
    nullable.includes(name) ? `CASE WHEN has_${name} THEN ${name} END AS ${name}` : name,
  );
  return duckdb.execute(`CREATE TABLE sales AS SELECT ${list.join(', ')} FROM masked`);
}

/** Gives a function for each column of our result, which gives a row's value as DuckDB would. */
function cellsOf(result) {
  return Object.values(result).map((output) => {
    if (typeof output === 'string') return () => BigInt(output.replace('.', ''));
    if (typeof output !== 'object') return () => output;
    const { values = output, validity } = 'validity' in output ? output : {};
    const array = values.unscaled ?? values;
    return (row) => (validity && !((validity[row >> 3] >> (row & 7)) & 1) ? null : array.at(row));
  });
}

/** Only floats may differ, and by little, since DuckDB does not round their totals correctly. */
function isSame(ours, theirs) {
  if (typeof ours !== 'number' || Number.isInteger(ours)) return ours === theirs;
  return Math.abs(ours - theirs) <= 1e-9 * Math.abs(ours);
}

async function assertSame(duckdb, sql, result) {
  const cells = cellsOf(result);
  let row = 0;
  for await (const rows of duckdb.batchesOf(sql)) {
    for (const theirs of rows) {
      assert.equal(theirs.length, cells.length);
      for (let c = 0; c < cells.length; c++) {
        const [ours, cell] = [cells[c](row), theirs[c]?.value ?? theirs[c]?.days ?? theirs[c]];
        if (!isSame(ours, cell)) assert.fail(`row ${row}, column ${c}: ${ours}, DuckDB ${cell}`);
      }
      row++;
    }
  }
  const [first] = Object.values(result);
  const rows = typeof first === 'object' ? ('validity' in first ? first.values : first).length : 1;
  assert.equal(row, rows);
}

/** Undefined if DuckDB is absent. It need not sort its groups, nor make JavaScript values. */
async function duckdbForms(threads, { sql, selects }, columns, result) {
  const [databases, forms] = [[], []];
  for (const bits of selects ? DIRECT_BITS.slice(0, 1) : DIRECT_BITS) {
    const duckdb = await openDuckdb(threads);
    if (!duckdb) return undefined;
    databases.push(duckdb);
    await duckdb.execute(`SET perfect_ht_threshold = ${bits}`);
    await loadSales(duckdb, columns);
    for (const query of sql)
      await assertSame(duckdb, selects ? query : `${query} ORDER BY ALL`, result);
    for (const query of sql) forms.push((await duckdb.prepare(query)).run);
  }
  return { forms, close: () => databases.forEach((duckdb) => duckdb.close()) };
}

module.exports = { duckdbForms };
