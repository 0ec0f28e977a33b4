'use strict';

// Usage: node examples/billing [FOLDER]
//
// Month-end billing, from the CSV files in a folder to JSON. With no folder, it reads the made-up files
// beside this one. An unknown customer, a missing price or rate, or two prices for one thing stops it.

const path = require('node:path');
const { decimal, from, fromCsv, timestamp, toRows } = require('safe-sycl');

const QUANTITY = decimal(15, 3);
const MONEY = decimal(15, 3);
const RATE = decimal(12, 6);
const FILES = {
  usage: {
    id: 'string',
    customer: 'string',
    meter: 'string',
    quantity: QUANTITY,
    at: timestamp('ms', 'UTC'),
  },
  // The discount is for each month, in the customer's currency.
  customers: {
    customer: 'string',
    plan: 'string',
    zone: 'string',
    currency: 'string',
    discount: MONEY,
  },
  // A price is in dollars, for each unit of a month's quantity from `above` to the next tier.
  prices: { plan: 'string', meter: 'string', above: QUANTITY, price: RATE },
  rates: { currency: 'string', since: 'date', perDollar: RATE },
  currencies: { currency: 'string', coin: MONEY },
  meters: { meter: 'string', category: 'string' },
  taxes: { category: 'string', taxRate: RATE },
};

const inCoins = (r, amount) => amount.roundTo(r.coin, 'half_away_from_zero').cast(MONEY);

/** Gives each tier the cost of all the tiers below it. */
const withLowerTiers = (prices) =>
  prices.orderBy('above').derive((r) => {
    const ladder = { by: [r.plan, r.meter] };
    const tierBelow = r.above.sub(r.above.previous(ladder)).mul(r.price.previous(ladder));
    return { lowerTiers: tierBelow.coalesce(0).cumsum(ladder) };
  });

async function bill(folder) {
  const read = (name) => fromCsv(path.join(folder, `${name}.csv`), FILES[name]);

  // An event that was sent twice counts once, in the month of the customer's own calendar.
  const used = await read('usage')
    .distinct('id')
    .join(read('customers'), { on: 'customer' })
    .derive((r) => ({ month: r.at.truncate('month', { timeZone: r.zone }) }))
    .groupBy('customer', 'month', 'meter')
    .aggregate((r) => ({ quantity: r.quantity.checkBounds(0, null).sum() }));

  // A month is billed at the exchange rate of its first day.
  const lines = await from(used)
    .join(read('customers'), { on: 'customer' })
    .join(withLowerTiers(read('prices')), { on: ['plan', 'meter'], asOf: { quantity: 'above' } })
    .join(read('rates'), { on: 'currency', asOf: { month: 'since' } })
    .join(read('currencies'), { on: 'currency' })
    .join(read('meters'), { on: 'meter' })
    .join(read('taxes'), { on: 'category' })
    .select((r) => {
      const { customer, month, meter, quantity, currency } = r;
      const dollars = r.lowerTiers.add(quantity.sub(r.above).mul(r.price));
      const net = inCoins(r, dollars.mul(r.perDollar));
      const granted = r.discount.checkBounds(0, null).least(net.sum().over(customer, month));
      const discount = granted.allocate(net, { by: [customer, month], unit: r.coin });
      const tax = inCoins(r, net.sub(discount).mul(r.taxRate));
      return { customer, month, meter, quantity, currency, net, discount, tax };
    });

  const invoices = await from(lines)
    .groupBy('customer', 'month', 'currency')
    .aggregate((r) => ({ due: r.net.sub(r.discount).add(r.tax).sum() }));

  return { invoices: toRows(invoices), lines: toRows(lines) };
}

module.exports = { bill };

if (require.main === module) {
  bill(process.argv[2] ?? __dirname).then((result) => console.log(JSON.stringify(result, null, 2)));
}
