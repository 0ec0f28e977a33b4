'use strict';

// examples/billing as a loop over bigints, with the same checks. Quantities and money are in
// thousandths, and prices and rates in millionths.

const {
  ascending,
  decimal,
  eachRow,
  fail,
  find,
  format,
  readMap,
  sorted,
  text,
  time,
} = require('./files');

const [thousandths, millionths] = [decimal(15, 3), decimal(12, 6)];
const FILES = {
  usage: { id: text, customer: text, meter: text, quantity: thousandths, at: time },
  customers: { customer: text, plan: text, zone: text, currency: text, discount: thousandths },
  prices: { plan: text, meter: text, above: thousandths, price: millionths },
  rates: { currency: text, since: time, perDollar: millionths },
  currencies: { currency: text, coin: thousandths },
  meters: { meter: text, category: text },
  taxes: { category: text, taxRate: millionths },
};

function entry(map, key, make) {
  return map.get(key) ?? map.set(key, make(key)).get(key);
}

/** Gives an instant's month, counted from year 0. Intl is slow, so it is asked once for each quarter of an hour. */
function calendarOf(timeZone) {
  const [dates, months] = [new Intl.DateTimeFormat('sv-SE', { timeZone }), new Map()];
  const ask = (quarter) => {
    const [year, month] = dates.format(quarter * 900_000).split('-');
    return 12 * year + (month - 1);
  };
  return (at) => entry(months, Math.floor(at / 900_000), ask);
}

/** Each key's rows, in the order of a value that no two of them may share. */
function ladders(rows, keyOf, value) {
  const lists = new Map();
  for (const row of [...rows.values()].sort((a, b) => ascending(a[value], b[value])))
    entry(lists, keyOf(row), () => []).push(row);
  return lists;
}

function graduated(tiers, quantity) {
  if (quantity < tiers[0].above) fail('no tier starts so low');
  let cost = 0n;
  for (let i = tiers.length - 1; i >= 0; i--) {
    if (quantity <= tiers[i].above) continue;
    cost += (quantity - tiers[i].above) * tiers[i].price;
    quantity = tiers[i].above;
  }
  return cost;
}

function inCoins(amount, divisor, coin) {
  const rounded = ((2n * amount + divisor * coin) / (2n * divisor * coin)) * coin;
  return amount >= 0n && rounded < 10n ** 15n ? rounded : fail('an amount is out of range');
}

function allocate(discount, lines, coin) {
  const total = lines.reduce((sum, { net }) => sum + net, 0n);
  let left = discount < total ? discount : total;
  if (left < 0n || left % coin !== 0n) fail('the discount is no number of coins');
  const coins = left / coin;
  for (const line of lines) {
    line.discount = total && ((coins * line.net) / total) * coin;
    line.remainder = total && (coins * line.net) % total;
    left -= line.discount;
  }
  const ranked = lines.toSorted((a, b) => ascending(b.remainder, a.remainder));
  for (let i = 0; left > 0n; left -= coin) ranked[i++].discount += coin;
}

function bill(folder) {
  const read = (name, keyOf) => readMap(`${folder}/${name}.csv`, FILES[name], keyOf);
  const customers = read('customers', (r) => r.customer);
  const currencies = read('currencies', (r) => r.currency);
  const meters = read('meters', (r) => r.meter);
  const taxes = read('taxes', (r) => r.category);
  const tiers = read('prices', (r) => `${r.plan},${r.meter},${r.above}`);
  const prices = ladders(tiers, (r) => `${r.plan},${r.meter}`, 'above');
  const quotes = read('rates', (r) => `${r.currency},${r.since}`);
  const rates = ladders(quotes, (r) => r.currency, 'since');

  const [seen, calendars] = [new Set(), new Map()];
  eachRow(`${folder}/usage.csv`, FILES.usage, (id, customer, meter, quantity, at) => {
    if (seen.size === seen.add(id).size) return;
    const account = find(customers, customer);
    account.monthOf ??= entry(calendars, account.zone, calendarOf);
    const used = entry((account.months ??= new Map()), account.monthOf(at), () => new Map());
    if (quantity < 0n) fail('a quantity is negative');
    entry(used, find(meters, meter).meter, () => ({ quantity: 0n })).quantity += quantity;
  });

  const [invoices, lines] = [[], []];
  for (const [customer, { plan, currency, discount, months = [] }] of sorted(customers)) {
    for (const [count, used] of sorted(months)) {
      const start = Date.UTC(Math.floor(count / 12), count % 12);
      const month = new Date(start).toISOString().slice(0, 10);
      const { coin } = find(currencies, currency);
      const rate = find(rates, currency).findLast((r) => r.since <= start) ?? fail('no rate yet');
      const own = sorted(used).map(([meter, { quantity }]) => {
        const dollars = graduated(find(prices, `${plan},${meter}`), quantity);
        return { meter, quantity, net: inCoins(dollars * rate.perDollar, 10n ** 12n, coin) };
      });
      allocate(discount, own, coin);
      let due = 0n;
      for (const line of own) {
        const { taxRate } = find(taxes, find(meters, line.meter).category);
        const tax = inCoins((line.net - line.discount) * taxRate, 10n ** 6n, coin);
        due += line.net - line.discount + tax;
        lines.push({
          customer,
          month,
          meter: line.meter,
          quantity: format(line.quantity, 3),
          currency,
          net: format(line.net, 3),
          discount: format(line.discount, 3),
          tax: format(tax, 3),
        });
      }
      invoices.push({ customer, month, currency, due: format(due, 3) });
    }
  }
  return { invoices, lines };
}

module.exports = { bill };
