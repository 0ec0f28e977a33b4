'use strict';

const allocation = require('./allocation');
const billing = require('./billing');
const queries = require('./queries');

const ROWS = 6_000_000;

/** Joins, order, windows and allocation, and a whole job that has them all. */
module.exports = async function steps(bench) {
  for (const part of [queries, allocation]) await part(bench, ROWS);
  await billing(bench);
};
