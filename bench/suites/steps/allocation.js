'use strict';

const assert = require('node:assert');
const { againstPeers, race } = require('../../measure');
const { bothForms } = require('../../peers/javascript');
const { formula, invoiceLines, loopInAnyOrder, loopOverRuns } = require('../../queries/allocation');

async function compare({ queue }, rows, { shuffled, least }) {
  const lines = invoiceLines(rows, shuffled);
  const operands = [lines.invoice, lines.net, lines.discount];
  const ours = () => formula(lines, { queue });
  const loops = shuffled
    ? [() => loopInAnyOrder(...operands)]
    : bothForms(loopOverRuns, ...operands);
  const { unscaled, type } = (await ours()).share;
  assert.equal(type.scale, 2);
  for (const loop of loops) {
    const same = loop().every((cents, row) => cents === unscaled.at(row));
    assert(same && unscaled.length === rows, 'the shares differ');
  }
  const times = await race({ ours, 'BigInt loop': loops }, 11);
  const note = `The loop has one thread${shuffled ? '' : ', and relies on lines being together'}.`;
  return { times, ratios: againstPeers(times, { 'BigInt loop': least }), note };
}

module.exports = async function allocation(bench, rows) {
  await bench.row('allocate over ten lines', () => compare(bench, rows, { least: 10 }));
  await bench.row('allocate over shuffled lines', () => compare(bench, rows, { shuffled: true }));
};
