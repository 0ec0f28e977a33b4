'use strict';

const { readFileSync } = require('node:fs');
const { from } = require('safe-sycl');
const { range } = require('../conformance/inputs');

/** A column of any kind as an array, with null for a null. */
function list(column) {
  if (!column.validity) return [...column];
  return [...column.values].map((x, i) => ((column.validity[i >> 3] >> (i & 7)) & 1 ? x : null));
}

const lists = (table) =>
  Object.fromEntries(Object.entries(table).map(([name, column]) => [name, list(column)]));

/** What one expression gives for each row. */
const each = async (columns, make) => list((await from(columns).select((r) => ({ x: make(r) }))).x);

/** The text of the line that an error blames. */
const blamedLine = ({ file, line }) => readFileSync(file, 'utf8').split('\n')[line - 1].trim();

module.exports = { range, list, lists, each, blamedLine };
