'use strict';

// Seeded files for examples/billing, of any size. The benchmark reads them too.

const fs = require('node:fs');
const path = require('node:path');
const { seeded } = require('../../bench/data');

const MARKETS = [
  ['America/Los_Angeles', 'USD'],
  ['America/New_York', 'USD'],
  ['Europe/London', 'GBP'],
  ['Europe/Berlin', 'EUR'],
  ['Asia/Kuwait', 'KWD'],
  ['Asia/Kolkata', 'INR'],
  ['Asia/Tokyo', 'JPY'],
  ['Australia/Sydney', 'AUD'],
];
/** Each currency's places, and about how much of it a dollar buys. */
const CURRENCIES = {
  USD: [2, 1],
  GBP: [2, 0.8],
  EUR: [2, 0.9],
  KWD: [3, 0.3],
  INR: [2, 85],
  JPY: [0, 150],
  AUD: [2, 1.5],
};
const PLANS = ['starter', 'team', 'business'];
const METERS = Array.from({ length: 10 }, (_, i) => `meter-${i}`);
const TAXES = { digital: '0.19', labour: '0.0725', exempt: '0' };
const DAY = 86_400_000;

/** March in UTC, which has the edges of February and April in other zones. One event in fifty is sent again. */
function* usage(random, events, customers) {
  const recent = [];
  for (let i = 0; i < events; i++) {
    if (i > 0 && random() % 50 === 0) {
      yield recent[random() % recent.length];
      continue;
    }
    const at = new Date(Date.UTC(2026, 2, 1) + 1000 * (random() % ((31 * DAY) / 1000)));
    const row = [
      `evt_${random().toString(16).padStart(8, '0')}${i.toString(16).padStart(6, '0')}`,
      customers[random() % customers.length],
      METERS[random() % METERS.length],
      ((random() % 200_000) / 1000).toFixed(3),
      at.toISOString().replace('.000', ''),
    ];
    recent[recent.length < 1000 ? recent.length : i % 1000] = row;
    yield row;
  }
}

function writeBillingFiles(folder, { events, customers }) {
  const random = seeded();
  const write = (name, header, rows) =>
    fs.writeFileSync(path.join(folder, `${name}.csv`), `${[header, ...rows].join('\n')}\n`);
  const names = Array.from({ length: customers }, (_, i) => `cus_${random().toString(36)}_${i}`);
  const currencies = Object.entries(CURRENCIES);

  write('usage', 'id,customer,meter,quantity,at', usage(random, events, names));
  const accounts = names.map((name) => {
    const [zone, currency] = MARKETS[random() % MARKETS.length];
    const [places, rate] = CURRENCIES[currency];
    const discount = (rate * (random() % 5) * 2.5).toFixed(places);
    return [name, PLANS[random() % PLANS.length], zone, currency, discount];
  });
  write('customers', 'customer,plan,zone,currency,discount', accounts);
  const tiers = [2500, 0, 100, 1000].flatMap((above) =>
    PLANS.flatMap((plan) =>
      METERS.map((meter) => [plan, meter, above, ((random() % 50_000) / 1e6).toFixed(6)]),
    ),
  );
  write('prices', 'plan,meter,above,price', tiers);
  const rates = Array.from({ length: 40 }, (_, i) => Date.UTC(2026, 3, 20) - 3 * i * DAY).flatMap(
    (ms) =>
      currencies.map(([currency, [, rate]]) => [
        currency,
        new Date(ms).toISOString().slice(0, 10),
        (currency === 'USD' ? 1 : rate * (0.95 + (random() % 1000) / 10_000)).toFixed(6),
      ]),
  );
  write('rates', 'currency,since,perDollar', rates);
  const coins = currencies.map(([currency, [places]]) => [
    currency,
    (10 ** -places).toFixed(places),
  ]);
  write('currencies', 'currency,coin', coins);
  const categories = METERS.map((meter, i) => [meter, Object.keys(TAXES)[i % 3]]);
  write('meters', 'meter,category', categories);
  write('taxes', 'category,taxRate', Object.entries(TAXES));
}

module.exports = { writeBillingFiles };
