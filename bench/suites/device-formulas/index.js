'use strict';

const { figure, inProcess, median } = require('../../measure');
const arrays = require('./arrays');
const { measureFormula, MODES } = require('./formulas');
const { QUERIES } = require('./queries');
const { resident } = require('./resident');
const { STEPS } = require('./steps');

function firstFormula({ queue, gpu }, query) {
  const starts = Array.from({ length: gpu ? 3 : 1 }, () =>
    inProcess('first-formula.js', queue.device.id, query),
  );
  const ours = median(starts);
  const ratios = [
    figure('from the start of Node', ours / 1000, 's', { most: gpu ? 1.5 : undefined }),
  ];
  return { times: { ours }, ratios };
}

/** The least, the median and the greatest share of bandwidth among the rows that have one. */
function printRange(results, mode) {
  const rows = results
    .map(({ work, modes }) => ({ work, ...modes[mode] }))
    .filter(({ share }) => share)
    .toSorted((a, b) => a.share - b.share);
  if (rows.length === 0) return;
  const named = ({ share, work }) => `${share.toFixed(1)}% (${work})`;
  const middle = median(rows.map(({ share }) => share)).toFixed(1);
  const doubtful = rows.filter(({ surprises }) => surprises.length > 0).length;
  console.log(
    `  Share of bandwidth in ${rows.length} formulas, ${mode}: least ${named(rows[0])},`,
    `median ${middle}%, greatest ${named(rows.at(-1))}.`,
    ...(doubtful > 0 ? [`${doubtful} of them DID NOT RUN wholly ${mode} on the device.`] : []),
  );
}

/** Whole awaited calls on rows that are on the device already. Only a GPU has targets. */
module.exports = async function deviceFormulas(bench) {
  for (const query of ['Q6', 'Q1']) {
    await bench.row(`first formula, cold cache, ${query}`, () => firstFormula(bench, query));
  }
  const [data, results] = [resident(bench), []];
  try {
    for (const [work, query] of Object.entries({ ...QUERIES, ...STEPS })) {
      await bench.row(work, async () => {
        const result = await measureFormula(bench, data, query);
        results.push({ work, ...result });
        return result;
      });
    }
    await arrays(bench, data);
  } finally {
    data.dispose();
  }
  for (const mode of MODES) printRange(results, mode);
};
