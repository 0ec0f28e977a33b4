'use strict';

const assert = require('node:assert');
const { InvalidArgumentError } = require('safe-sycl');
const { seeded } = require('../../data');
const { againstPeers, figure, race, within } = require('../../measure');
const { bothForms } = require('../../peers/javascript');
const { optional } = require('../../peers/optional');
const { loopOnWorkers } = require('../../peers/workers');
const { assertAnswer, assertOurs } = require('../../queries/answer');
const invoice = require('../../queries/invoice');

/** Checks a peer's totals, which are indexed by customer. */
function assertTotals(who, totals, answer) {
  const [customers] = answer.columns;
  assertAnswer(who, [customers, Array.from(customers, (key) => totals[Number(key)])], answer);
}

async function checkedFormula(lines, options) {
  const [ours, answer] = [invoice.formula(lines, options), invoice.answer(lines)];
  assertOurs(await ours(), answer);
  return { ours, answer };
}

async function againstLoop({ queue, threads }, rows) {
  const lines = invoice.invoiceLines(rows);
  const { ours, answer } = await checkedFormula(lines, { queue });
  const workers = loopOnWorkers(lines, threads);
  try {
    const loops = {
      'BigInt loop': bothForms(invoice.loop, ...invoice.loopOperands(lines)),
      'BigInt loop on workers': workers.forms,
    };
    for (const form of Object.values(loops).flat()) assertTotals('the loop', await form(), answer);
    const times = await race({ ours, ...loops }, 11);
    const ratios = againstPeers(times, { 'BigInt loop': 10, 'BigInt loop on workers': 10 });
    return { times, ratios, note: 'The loop has one thread, and on workers as many as we have.' };
  } finally {
    await workers.stop();
  }
}

async function againstDecimalJs({ queue }) {
  const library = optional('decimal.js');
  if (!library) return undefined;
  const lines = invoice.invoiceLines(100_000);
  const { ours, answer } = await checkedFormula(lines, { queue });
  const theirs = invoice.withDecimalJs(library, lines);
  const cents = theirs().map((total) => BigInt(total.mul(100).toFixed()));
  assertTotals('decimal.js', cents, answer);
  const times = { ...(await race({ ours })), ...(await race({ 'decimal.js': theirs }, 5)) };
  return { times, ratios: againstPeers(times), note: 'decimal.js has one thread.' };
}

async function small({ queue }) {
  const { ours } = await checkedFormula(invoice.invoiceLines(100), { queue });
  const times = await race({ ours }, 101, 100);
  return { times, ratios: [figure('built and run in', times.ours * 1000, 'µs', { most: 50 })] };
}

async function badRows({ queue }) {
  const [good, lines] = [invoice.invoiceLines(1_000_000), invoice.invoiceLines(1_000_000)];
  const random = seeded();
  const bad = Array.from({ length: 200 }, (_, i) => 5000 * i + (random() % 5000));
  for (const row of bad) lines.taxClass[row] = invoice.TAXES.length;

  let errors = [];
  const onError = (error) => errors.push(error);
  const { ours } = await checkedFormula(lines, { queue, onError });
  assert(errors.every((error) => error instanceof InvalidArgumentError));
  assert.deepEqual(
    errors.map(({ index }) => index),
    bad,
  );
  const { ours: clean } = await checkedFormula(good, { queue });
  const afresh = () => {
    errors = [];
    return ours();
  };
  const times = await race({ ours: afresh, clean });
  return { times, ratios: [within('clean', times.ours, times.clean, 1.5)] };
}

module.exports = async function invoices(bench, rows) {
  await bench.row('invoice lines', () => againstLoop(bench, rows));
  await bench.row('invoice lines, 100,000 rows', () => againstDecimalJs(bench));
  await bench.row('invoice lines, 100 rows', () => small(bench));
  await bench.row('200 bad rows in a million', () => badRows(bench));
};
