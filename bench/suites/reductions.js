'use strict';

const assert = require('node:assert');
const { dot, sum } = require('safe-sycl');
const { INTEGERS, FACTS } = require('../../dist/core/element-types');
const { MODELS, operands, total } = require('../data');
const { figure, placed, race } = require('../measure');

/** Exact sums, as a share of the copy bandwidth. */
module.exports = async function reductions({
  queue,
  bytes,
  gpu,
  copyRate,
  rounds,
  wanted,
  report,
}) {
  for (const type of INTEGERS.filter((candidate) => wanted(candidate))) {
    const data = operands(type, 'add', bytes);
    const least = gpu && FACTS[type].bytes <= 8 ? 85 : undefined;
    await placed(queue, data, async ({ a, b }) => {
      const calls = [
        ['sum', 1, () => sum(a, { queue }), (x) => x],
        ['dot', 2, () => dot(a, b, { queue }), MODELS.mul],
      ];
      for (const [name, arrays, ours, term] of calls) {
        assert.equal(await ours(), total(data, term));
        const times = await race({ ours }, rounds);
        const share = (100 * arrays * bytes) / times.ours / copyRate;
        report(`${type} ${name}`, times, [figure('copy bandwidth', share, '%', { least })]);
      }
    });
  }
};
