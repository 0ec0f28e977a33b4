'use strict';

const groups = require('./groups');
const invoices = require('./invoices');
const tpch = require('./tpch');

const ROWS = 6_000_000;

/** Whole queries on 64-bit decimals in memory, with the same threads for every contender. */
module.exports = async function formulas(bench) {
  for (const part of [tpch, groups, invoices]) await part(bench, ROWS);
};
