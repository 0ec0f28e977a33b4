'use strict';

const assert = require('node:assert');
const safe = require('safe-sycl');
const { MODELS, operands, total } = require('../data');
const { faster, race, verifyEach } = require('../measure');
const { duckdbTable } = require('../peers/duckdb');
const javascript = require('../peers/javascript');

const polarsSeries = (array) => require('nodejs-polars').Series('x', array);

// The least speed-up wanted over each peer.
const TARGETS = {
  'i64 add': { JavaScript: 1.5 },
  'i64 mul': { JavaScript: 1.5 },
  'i128 add': { JavaScript: 10, DuckDB: 2 },
  'i128 mul': { JavaScript: 10, DuckDB: 2 },
  'i64 sum': { DuckDB: 3, Polars: 1 },
  // DuckDB's statistics prove that these cannot overflow, and it then adds them unchecked.
  'i64 sum of small values': { DuckDB: 3, Polars: 1 },
  'i64 dot': { DuckDB: 3 },
};

// DuckDB is timed twice: making the column of results, as we do, and only finding the largest.
async function elementwise(queue, name, data, table) {
  const { type, a, b, out, pattern } = data;
  const contenders = {
    ours: () => safe[name](a, b, { out, queue }),
    JavaScript: () => javascript[`${name}_${type}`](a, b, out),
  };
  await verifyEach(queue, data, out, contenders, MODELS[name]);
  const expression = `a ${name === 'add' ? '+' : '*'} b`;
  contenders.DuckDB = () => table.store(expression);
  contenders['DuckDB, no column'] = () => table.select(`max(${expression})`);
  const results = pattern.map(([x, y]) => MODELS[name](x, y));
  await contenders.DuckDB();
  assert.equal(
    await table.select('sum(x % 1000)', 'result'),
    total(data, (x, y) => MODELS[name](x, y) % 1000n),
  );
  assert.equal(
    await contenders['DuckDB, no column'](),
    results.reduce((x, y) => (x > y ? x : y)),
  );
  if (type === 'i64') {
    const [x, y] = [polarsSeries(a), polarsSeries(b)];
    contenders.Polars = () => x[name](y);
    assert.equal(contenders.Polars().slice(7, 1).toTypedArray()[0], results[7]);
  }
  return contenders;
}

// Polars wraps at 64 bits, so that is all its total is held to.
async function reduction(queue, name, data, table) {
  const { a, b } = data;
  const dot = name === 'dot';
  const exact = total(data, dot ? MODELS.mul : (x) => x);
  const contenders = {
    ours: () => (dot ? safe.dot(a, b, { queue }) : safe.sum(a, { queue })),
    JavaScript: () => javascript[`${name}_i64`](a, b),
    DuckDB: () => table.select(dot ? 'sum(a * b)' : 'sum(a)'),
  };
  for (const call of Object.values(contenders)) assert.equal(await call(), exact);
  const [x, y] = [polarsSeries(a), polarsSeries(b)];
  contenders.Polars = () => (dot ? x.mul(y) : x).sum();
  assert.equal(Number(contenders.Polars()), Number(BigInt.asIntN(64, exact)));
  return contenders;
}

/** On the CPU, against a checked JavaScript loop, DuckDB, and Polars, which does not check. */
module.exports = async function peers({ queue, bytes, gpu, wanted, report }) {
  for (const [work, targets] of Object.entries(gpu ? {} : TARGETS)) {
    if (!wanted(work)) continue;
    const [type, name] = work.split(' ');
    const data = operands(type, /(add|sum)$/.test(work) ? 'add' : 'mul', bytes);
    const table = await duckdbTable(data);
    const prepare = name in MODELS ? elementwise : reduction;
    const { JavaScript, ...quick } = await prepare(queue, name, data, table);
    // A loop that makes garbage runs apart, so that collecting it slows nobody else.
    const times = { ...(await race(quick, 21)), ...(await race({ JavaScript }, 3)) };
    table.close();
    const others = Object.keys(times).filter((peer) => peer !== 'ours');
    report(
      work,
      times,
      others.map((peer) => faster(peer, times.ours, times[peer], targets[peer])),
    );
  }
};
