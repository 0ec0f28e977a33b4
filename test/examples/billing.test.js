'use strict';

const { DomainError } = require('safe-sycl');
const { bill } = require('../../examples/billing');
const { runNodeSync } = require('../node');
const bigint = require('./bigint/billing');
const { writeBillingFiles } = require('./billing-files');
const { sizeOf, withFiles } = require('./jobs');

test('it prints the invoices of the files beside it', () => {
  const { status, stdout, stderr } = runNodeSync(['examples/billing']);
  expect([status, stderr]).toEqual([0, '']);
  const printed = JSON.parse(stdout);
  expect(printed).toEqual(bigint.bill('examples/billing'));
  expect(printed.invoices.map((invoice) => Object.values(invoice).join(' '))).toEqual([
    'berlin-books 2026-03-01 EUR 118.130',
    'kuwait-kitchens 2026-03-01 KWD 104.148',
    'osaka-optics 2026-03-01 JPY 2257.000',
    'osaka-optics 2026-04-01 JPY 0.000',
  ]);
});

test('it gives the JSON of the BigInt version for 20,000 events', () =>
  withFiles('billing', {}, async (folder) => {
    writeBillingFiles(folder, { events: 20_000, customers: 100 });
    const wanted = bigint.bill(folder);
    expect(new Set(wanted.invoices.map(({ month }) => month)).size).toBe(3);
    expect(JSON.stringify(await bill(folder))).toBe(JSON.stringify(wanted));
  }));

const event = (customer, meter, quantity = 1, day = '03-10') =>
  `e9,${customer},${meter},${quantity},2026-${day}T12:00:00Z`;
const newcomer = (plan, zone, currency, discount = 0) => ({
  customers: `new,${plan},${zone},${currency},${discount}`,
  usage: event('new', 'support'),
});

test.each([
  ['an unknown customer', { usage: event('nobody', 'storage') }, /line 11\b.*nobody/],
  ['an unknown meter', { usage: event('berlin-books', 'power') }, /starter.*power/],
  ['a negative quantity', { usage: event('berlin-books', 'storage', -1) }, /line 11\b/],
  ['a quantity with four places', { usage: event('berlin-books', 'storage', 0.0625) }, /0\.0625/],
  [
    'a month before any rate',
    { usage: event('osaka-optics', 'storage', 1, '01-10') },
    /JPY.*2026-01-01/,
  ],
  ['an unknown currency', newcomer('starter', 'UTC', 'CHF'), /CHF/],
  ['an unknown plan', newcomer('gold', 'UTC', 'EUR'), /gold/],
  ['an unknown zone', newcomer('starter', 'Europe/Atlantis', 'EUR'), /Atlantis/],
  ['a discount of half a yen', newcomer('starter', 'UTC', 'JPY', 0.5), /multiple/],
  ['a negative discount', newcomer('starter', 'UTC', 'JPY', -1), /out of range/],
  [
    'a customer who is listed twice',
    { customers: 'osaka-optics,business,UTC,JPY,0' },
    /osaka-optics/,
  ],
  ['two prices for one tier', { prices: 'starter,requests,1000,0.01' }, /starter.*requests.*1000/],
  ['two rates for one day', { rates: 'EUR,2026-04-01,0.9' }, /EUR.*2026-04-01/],
])('%s stops both versions', (_, lines, words) =>
  withFiles('billing', lines, async (folder) => {
    const error = await bill(folder).catch((error) => error);
    expect(error).toBeInstanceOf(DomainError);
    expect(error.message).toMatch(words);
    expect(() => bigint.bill(folder)).toThrow();
  }),
);

test('it has no loop, and is less code than the BigInt version even without its reading of files', () => {
  const [ours, theirs] = ['examples/billing/index.js', 'test/examples/bigint/billing.js'].map(
    (file) => sizeOf(file),
  );
  expect(ours.loops).toBe(0);
  expect(theirs.loops).toBeGreaterThan(0);
  expect(ours.tokens).toBeLessThan(theirs.tokens);
  expect(ours.lines).toBeLessThan(theirs.lines);
});
