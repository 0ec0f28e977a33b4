'use strict';

const { bytesOf } = require('../data');
const { assertAnswer } = require('../queries/answer');
const { optional } = require('./optional');

const CHUNK_ROWS = 2048;
const WIDTHS = { UTINYINT: 1, UINTEGER: 4, BIGINT: 8, TIMESTAMP: 8, DOUBLE: 8 };

/** The bytes of a value. A decimal, which has a `width` in digits, is taken to have more than nine. */
const widthOf = (type) => WIDTHS[type] ?? (type.width <= 18 ? 8 : 16);

/** A database in memory, or undefined if DuckDB is absent. Loading a table is never timed. */
async function openDuckdb(threads) {
  const api = optional('@duckdb/node-api');
  if (!api) return undefined;
  const bindings = require('@duckdb/node-bindings');
  const instance = await api.DuckDBInstance.create(':memory:', { threads: String(threads) });
  const connection = await instance.connect();

  /** `columns` maps each name to its SQL type and an array laid out as DuckDB keeps that type. */
  async function load(table, columns) {
    const definitions = Object.entries(columns).map(([name, [type]]) => `${name} ${type} NOT NULL`);
    await connection.run(`CREATE OR REPLACE TABLE ${table} (${definitions.join(', ')})`);
    const arrays = Object.values(columns).map(([, array]) => array);
    const appender = await connection.createAppender(table);
    const chunk = api.DuckDBDataChunk.create(arrays.map((_, i) => appender.columnType(i)));
    const [{ length }] = arrays;
    for (let start = 0; start < length; start += CHUNK_ROWS) {
      const rows = Math.min(CHUNK_ROWS, length - start);
      chunk.reset();
      chunk.rowCount = rows;
      arrays.forEach((array, i) => {
        const { buffer, byteOffset, byteLength } = bytesOf(array.subarray(start, start + rows));
        const vector = bindings.data_chunk_get_vector(chunk.chunk, i);
        bindings.copy_data_to_vector(vector, 0, buffer, byteOffset, byteLength);
      });
      appender.appendDataChunk(chunk);
    }
    appender.closeSync();
  }

  /**
   * `rows` gives a query's answer, to be checked. `run` is the contender: it leaves the answer in
   * DuckDB's own columns, as making JavaScript values of them can take longer than the query.
   */
  async function prepare(sql) {
    const statement = await connection.prepare(sql);
    return {
      rows: async () => (await statement.runAndReadAll()).getRows(),
      run: async () => (await statement.run()).closeSync(),
    };
  }

  /** A query as a contender, once it has given the answer. It need not sort its groups, as we do. */
  async function contender(sql, answer) {
    const sorted = await connection.runAndReadAll(`SELECT * FROM (${sql}) ORDER BY ALL`);
    const exact = (cell, i) =>
      i < answer.keys && typeof cell === 'number' ? BigInt(cell) : (cell.value ?? cell);
    const columns = sorted.getColumns().map((cells, i) => cells.map((cell) => exact(cell, i)));
    assertAnswer('DuckDB', columns, answer);
    return (await prepare(sql)).run;
  }

  /** A query's rows, a few at a time, for an answer too long to hold as JavaScript values. */
  async function* batchesOf(sql) {
    yield* (await connection.run(sql)).yieldRows();
  }

  /** A large answer, as each column's type and its bytes. It must have no nulls. */
  async function bytes(sql) {
    const result = await connection.run(sql);
    const chunks = await result.fetchAllChunks();
    return result.columnTypes().map((type, i) => {
      const width = widthOf(type);
      const parts = chunks.map(({ chunk, rowCount }) =>
        bindings.vector_get_data(bindings.data_chunk_get_vector(chunk, i), rowCount * width),
      );
      return { float: String(type) === 'DOUBLE', width, bytes: Buffer.concat(parts) };
    });
  }

  function close() {
    connection.closeSync();
    instance.closeSync();
  }
  const execute = (sql) => connection.run(sql);
  return { load, prepare, contender, batchesOf, bytes, close, execute };
}

module.exports = { openDuckdb };
