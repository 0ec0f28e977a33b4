'use strict';

// Each invoice's discount, shared among its ten lines by their prices, to the cent.

const { from } = require('safe-sycl');
const { seeded } = require('../data');
const { newTable, withDecimals } = require('./tables');

const LINES = 10;

/** Every line holds its invoice's discount. An invoice's lines are together unless `shuffled`. */
function invoiceLines(rows, shuffled) {
  const random = seeded();
  const types = { invoice: Uint32Array, net: BigInt64Array, discount: BigInt64Array };
  const { invoice, net, discount } = newTable(rows, types);
  const discounts = Uint32Array.from({ length: rows / LINES }, () => random() % 100_000);
  for (let i = 0; i < rows; i++) {
    const other = shuffled ? random() % (i + 1) : i;
    invoice[i] = invoice[other];
    invoice[other] = Math.floor(i / LINES);
  }
  for (let i = 0; i < rows; i++) {
    net[i] = BigInt(1 + (random() % 1_000_000));
    discount[i] = BigInt(discounts[invoice[i]]);
  }
  return { invoice, net, discount };
}

const formula = (lines, options) =>
  from(withDecimals(lines)).select(
    (r) => ({ share: r.discount.allocate(r.net, { by: r.invoice, unit: '0.01' }) }),
    options,
  );

/**
 * The quickest of the ways tried. It relies on an invoice's lines being together, which `allocate` is
 * not told. Every bigint stays in a BigInt64Array, where V8 need not allocate it, and the remainders
 * are sorted by insertion as they come.
 */
function loopOverRuns(invoice, net, discount) {
  const shares = new BigInt64Array(net.length);
  const sums = new BigInt64Array(2);
  const [remainders, ranked] = [new BigInt64Array(64), new Uint32Array(64)];
  for (let start = 0, end = 0; start < net.length; start = end) {
    sums[0] = 0n;
    for (; end < net.length && invoice[end] === invoice[start]; end++) {
      const total = sums[0] + net[end];
      if (net[end] < 0n || discount[end] !== discount[start] || BigInt.asIntN(64, total) !== total)
        throw new RangeError(`bad line at ${end}`);
      sums[0] = total;
    }
    if (end - start > ranked.length) throw new RangeError(`too many lines at ${start}`);
    sums[1] = discount[start];
    for (let i = start; i < end; i++) {
      const product = discount[i] * net[i];
      const share = product / sums[0];
      const remainder = product - share * sums[0];
      let rank = i - start;
      for (; rank > 0 && remainders[rank - 1] < remainder; rank--) {
        remainders[rank] = remainders[rank - 1];
        ranked[rank] = ranked[rank - 1];
      }
      remainders[rank] = remainder;
      ranked[rank] = i;
      shares[i] = share;
      sums[1] -= share;
    }
    for (let rank = 0; sums[1] > 0n; rank++, sums[1] -= 1n) shares[ranked[rank]] += 1n;
  }
  return shares;
}

/** Brings each invoice's lines together by a counting sort, which relies on small invoice numbers. */
function together(invoice, net, discount) {
  let last = 0;
  for (let i = 0; i < invoice.length; i++) last = Math.max(last, invoice[i]);
  const starts = new Uint32Array(last + 2);
  for (let i = 0; i < invoice.length; i++) starts[invoice[i] + 1]++;
  for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
  const places = new Uint32Array(invoice.length);
  const sorted = [invoice, net, discount].map((array) => new array.constructor(array.length));
  const [invoices, nets, discounts] = sorted;
  for (let i = 0; i < invoice.length; i++) {
    const place = (places[i] = starts[invoice[i]]++);
    invoices[place] = invoice[i];
    nets[place] = net[i];
    discounts[place] = discount[i];
  }
  return { sorted, places };
}

function loopInAnyOrder(invoice, net, discount) {
  const { sorted, places } = together(invoice, net, discount);
  const [inOrder, shares] = [loopOverRuns(...sorted), new BigInt64Array(net.length)];
  for (let i = 0; i < shares.length; i++) shares[i] = inOrder[places[i]];
  return shares;
}

module.exports = { formula, invoiceLines, loopInAnyOrder, loopOverRuns };
