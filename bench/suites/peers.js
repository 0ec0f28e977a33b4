'use strict';

const assert = require('node:assert');
const safe = require('safe-sycl');
const { MODELS, operands, total, verify } = require('../data');
const { againstPeers, race, verifyEach } = require('../measure');
const { openDuckdb } = require('../peers/duckdb');
const { checkedLoop } = require('../peers/javascript');
const { loadPolars } = require('../peers/polars');

const CASES = {
  'i64 add': 'add',
  'i64 mul': 'mul',
  'i128 add': 'add',
  'i128 mul': 'mul',
  'i64 sum, money': 'money',
  'i64 sum, full-range': 'add',
  'i64 dot, money': 'money',
  'i64 dot, full-range': 'full-range',
};
const WIDE_BYTES = 2 ** 24;

// DuckDB and Polars allocate their results, which is much of their time. So DuckDB is also timed
// finding only the largest result.
async function elementwise(queue, name, data, duckdb, series) {
  const { a, b, out, pattern } = data;
  const model = MODELS[name];
  const contenders = {
    ours: () => safe[name](a, b, { out, queue }),
    JavaScript: checkedLoop(name, data),
  };
  await verifyEach(queue, data, out, contenders, model);
  if (duckdb) {
    const expression = `a ${name === 'add' ? '+' : '*'} b`;
    const store = await duckdb.prepare(
      `CREATE OR REPLACE TEMP TABLE result AS SELECT ${expression} AS x FROM t`,
    );
    await store.run();
    const digest = await duckdb.prepare('SELECT sum(x % 1000003) FROM result');
    assert.deepEqual(await digest.rows(), [[total(data, (x, y) => model(x, y) % 1_000_003n)]]);
    const largest = await duckdb.prepare(`SELECT max(${expression}) FROM t`);
    const results = pattern.map(([x, y]) => model(x, y));
    assert.deepEqual(await largest.rows(), [[results.reduce((x, y) => (x > y ? x : y))]]);
    Object.assign(contenders, { DuckDB: store.run, 'DuckDB, no column': largest.run });
  }
  if (series) {
    contenders.Polars = () => series[0][name](series[1]);
    verify(data, contenders.Polars().toTypedArray(), model);
  }
  return contenders;
}

// Polars wraps at 64 bits and answers with a number, so that is all its total is held to.
async function reduction(queue, name, data, duckdb, series) {
  const { a, b } = data;
  const dot = name === 'dot';
  const exact = total(data, dot ? MODELS.mul : (x) => x);
  const contenders = {
    ours: () => (dot ? safe.dot(a, b, { queue }) : safe.sum(a, { queue })),
    JavaScript: checkedLoop(name, data),
  };
  for (const call of Object.values(contenders).flat()) assert.strictEqual(await call(), exact);
  if (duckdb) {
    const query = await duckdb.prepare(`SELECT sum(${dot ? 'a * b' : 'a'}) FROM t`);
    assert.deepEqual(await query.rows(), [[exact]]);
    contenders.DuckDB = query.run;
  }
  if (series) {
    contenders.Polars = () => (dot ? series[0].mul(series[1]) : series[0]).sum();
    assert.equal(Number(contenders.Polars()), Number(BigInt.asIntN(64, exact)));
  }
  return contenders;
}

async function compare({ queue, threads, large }, type, name, shape) {
  const wide = type === 'i128';
  const data = wide ? operands(type, shape, WIDE_BYTES) : large(type, shape);
  const duckdb = await openDuckdb(threads);
  const column = wide ? 'HUGEINT' : 'BIGINT';
  await duckdb?.load('t', { a: [column, data.a], b: [column, data.b] });
  const polars = wide ? undefined : loadPolars(threads);
  const series = polars && [data.a, data.b].map((array) => polars.Series('x', array));
  const prepare = name in MODELS ? elementwise : reduction;
  const { JavaScript, ...quick } = await prepare(queue, name, data, duckdb, series);
  // A loop that makes garbage runs apart, so that collecting it slows nobody else.
  const times = { ...(await race(quick, 11)), ...(await race({ JavaScript }, 3)) };
  duckdb?.close();
  return { times, ratios: againstPeers(times), note: wide ? 'Operands of 16 MiB.' : undefined };
}

/** Single calls against a checked JavaScript loop, DuckDB, and Polars, which does not check. */
module.exports = async function peers(bench) {
  for (const [work, shape] of Object.entries(CASES)) {
    const [type, name] = work.split(/,? /);
    await bench.row(work, () => compare(bench, type, name, shape));
  }
};
