'use strict';

/** An in-memory table `t` with the operands as columns `a` and `b`. Loading it is never timed. */
async function duckdbTable({ type, length, pattern }) {
  const { DuckDBInstance } = require('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  const [column, append] =
    type === 'i128' ? ['HUGEINT', 'appendHugeInt'] : ['BIGINT', 'appendBigInt'];
  await connection.run(`CREATE TABLE pattern (i BIGINT, a ${column}, b ${column})`);
  const appender = await connection.createAppender('pattern');
  pattern.forEach(([a, b], i) => {
    appender.appendBigInt(BigInt(i));
    appender[append](a);
    appender[append](b);
    appender.endRow();
  });
  appender.closeSync();
  await connection.run(
    `CREATE TABLE t AS SELECT a, b FROM range(${length}) r JOIN pattern ON r.range % ${pattern.length} = i`,
  );
  return {
    select: async (expression, from = 't') =>
      (await connection.runAndReadAll(`SELECT ${expression} FROM ${from}`)).getRows()[0][0],
    store: (expression) =>
      connection.run(`CREATE OR REPLACE TEMP TABLE result AS SELECT ${expression} AS x FROM t`),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

module.exports = { duckdbTable };
