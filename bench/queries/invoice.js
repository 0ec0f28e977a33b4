'use strict';

// An invoice line: a discount, a tax by its class and an exchange rate, each rounded half to even to
// cents, and totalled by customer.

const { column, decimal, from, lit, lookup } = require('safe-sycl');
const { halfToEven, seeded } = require('../data');
const { totalsByKey } = require('./answer');
const { newTable, withDecimals } = require('./tables');

const CUSTOMERS = 10_000;
const TAXES = ['0.0000', '0.0550', '0.0700', '0.0825', '0.1900', '0.2000'];
const UNSCALED_TAXES = BigInt64Array.from(TAXES, (tax) => BigInt(tax.replace('.', '')));

/** One line in fifty is a refund. The memory is shared, so that workers can take a part each. */
function invoiceLines(rows) {
  const random = seeded();
  const types = {
    ...{ customer: Uint32Array, quantity: Int32Array, taxClass: Uint8Array },
    ...{ price: BigInt64Array, discount: BigInt64Array, rate: BigInt64Array },
  };
  const lines = newTable(rows, types, SharedArrayBuffer);
  const { customer, quantity, taxClass, price, discount, rate } = lines;
  for (let i = 0; i < rows; i++) {
    customer[i] = random() % CUSTOMERS;
    quantity[i] = (1 + (random() % 50)) * (random() % 50 === 0 ? -1 : 1);
    taxClass[i] = random() % TAXES.length;
    price[i] = BigInt(1 + (random() % 200_000));
    discount[i] = BigInt(random() % 31);
    rate[i] = BigInt(500_000 + (random() % 1_000_000));
  }
  return lines;
}

/** A function that builds the formula and runs it. */
function formula(lines, options) {
  const [columns, taxes] = [withDecimals(lines, { rate: 6 }), column(TAXES, decimal(5, 4))];
  const cents = (x) => x.round(2, 'half_to_even');
  return () =>
    from(columns)
      .groupBy('customer')
      .aggregate((r) => {
        const net = cents(r.price.mul(r.quantity).mul(lit(1).sub(r.discount)));
        const tax = cents(net.mul(lookup(taxes, r.taxClass)));
        return { due: cents(net.add(tax).mul(r.rate)).sum() };
      }, options);
}

/** A line with no such class of tax is left out. */
function answer({ customer, quantity, taxClass, price, discount, rate }) {
  const totals = [];
  for (let i = 0; i < customer.length; i++) {
    if (taxClass[i] >= TAXES.length) continue;
    const net = halfToEven(price[i] * BigInt(quantity[i]) * (100n - discount[i]), 100n);
    const tax = halfToEven(net * UNSCALED_TAXES[taxClass[i]], 10_000n);
    const due = halfToEven((net + tax) * rate[i], 1_000_000n);
    totals[customer[i]] = (totals[customer[i]] ?? 0n) + due;
  }
  return totalsByKey(new Map(Object.entries(totals).map(([key, due]) => [BigInt(key), due])));
}

// The quickest of the ways tried. Rounding is written out and has no branch: twice the remainder, and
// one more if the quotient is odd, passes the divisor just when the value rounds away from zero.
function loop(customer, quantity, taxClass, price, discount, rate, taxes, customers) {
  const totals = new BigInt64Array(customers);
  for (let i = 0; i < customer.length; i++) {
    if (taxClass[i] >= taxes.length) throw new RangeError(`no such class of tax at ${i}`);
    const x = price[i] * quantity[i] * (100n - discount[i]);
    const xCut = x / 100n;
    const net = xCut + (2n * (x - xCut * 100n) + (xCut % 2n)) / 101n;
    const y = net * taxes[taxClass[i]];
    const yCut = y / 10_000n;
    const tax = yCut + (2n * (y - yCut * 10_000n) + (yCut % 2n)) / 10_001n;
    const z = (net + tax) * rate[i];
    const zCut = z / 1_000_000n;
    const due = zCut + (2n * (z - zCut * 1_000_000n) + (zCut % 2n)) / 1_000_001n;
    const total = totals[customer[i]] + due;
    if (BigInt.asIntN(64, total) !== total) throw new RangeError(`overflow at ${i}`);
    totals[customer[i]] = total;
  }
  return totals;
}

/** The arguments of `loop`. Its quantities are made bigints beforehand, which is not timed. */
function loopOperands({ customer, quantity, taxClass, price, discount, rate }) {
  const units = BigInt64Array.from(quantity, BigInt);
  return [customer, units, taxClass, price, discount, rate, UNSCALED_TAXES, CUSTOMERS];
}

/** The lines are made Decimals beforehand, which is not timed. */
function withDecimalJs(library, lines) {
  const Decimal = library.clone({ precision: 38, rounding: library.ROUND_HALF_EVEN });
  const decimals = (array, scale) => Array.from(array, (x) => new Decimal(`${x}e-${scale}`));
  const [price, discount] = [decimals(lines.price, 2), decimals(lines.discount, 2)];
  const [rate, taxes] = [decimals(lines.rate, 6), decimals(UNSCALED_TAXES, 4)];
  const { customer, quantity, taxClass } = lines;
  const [zero, one] = [new Decimal(0), new Decimal(1)];
  return () => {
    const totals = new Array(CUSTOMERS).fill(zero);
    for (let i = 0; i < customer.length; i++) {
      const net = price[i].mul(quantity[i]).mul(one.sub(discount[i])).toDP(2);
      const tax = net.mul(taxes[taxClass[i]]).toDP(2);
      totals[customer[i]] = totals[customer[i]].add(net.add(tax).mul(rate[i]).toDP(2));
    }
    return totals;
  };
}

module.exports = { answer, formula, invoiceLines, loop, loopOperands, TAXES, withDecimalJs };
