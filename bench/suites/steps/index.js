'use strict';

const allocation = require('./allocation');
const queries = require('./queries');

const ROWS = 6_000_000;

/** Joins, order, windows and allocation. */
module.exports = async function steps(bench) {
  for (const part of [queries, allocation]) await part(bench, ROWS);
};
