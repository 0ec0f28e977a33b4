'use strict';

const { figure, inProcess, median } = require('../../measure');
const arrays = require('./arrays');
const groups = require('./groups');
const queries = require('./queries');
const { resident } = require('./resident');

function firstFormula({ queue, gpu }, query) {
  const starts = Array.from({ length: gpu ? 3 : 1 }, () =>
    inProcess('first-formula.js', queue.device.id, query),
  );
  const ours = median(starts);
  const ratios = [
    figure('from the start of Node', ours / 1000, 's', { most: gpu ? 2 : undefined }),
  ];
  return { times: { ours }, ratios };
}

/** Whole awaited calls on rows that are on the device already. Only a GPU has targets. */
module.exports = async function deviceFormulas(bench) {
  for (const query of ['Q6', 'Q1']) {
    await bench.row(`first formula, cold cache, ${query}`, () => firstFormula(bench, query));
  }
  const data = resident(bench);
  try {
    for (const part of [queries, groups, arrays]) await part(bench, data);
  } finally {
    data.dispose();
  }
};
