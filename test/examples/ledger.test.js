'use strict';

const fs = require('node:fs');
const { DomainError } = require('safe-sycl');
const { check } = require('../../examples/ledger');
const { Random } = require('../conformance/inputs');
const { runNodeSync } = require('../node');
const { format } = require('./bigint/files');
const bigint = require('./bigint/ledger');
const { sizeOf, withFiles } = require('./jobs');

test('it prints what is wrong with the ledger beside it', () => {
  const { status, stdout, stderr } = runNodeSync(['examples/ledger']);
  expect([status, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout)).toEqual({
    unbalanced: [{ transaction: 't2', excess: '-9.00' }],
    overdrafts: [
      { account: 'bank', transaction: 't3', at: '2026-03-05T08:00:00.000Z', balance: '-898.90' },
    ],
    disputed: [
      { reference: 'CARD-77', cleared: '-89.90', booked: '-98.90' },
      { reference: 'FEE-03', cleared: '-12.50', booked: null },
    ],
    outstanding: [{ reference: 'INV-1002', booked: '310.00' }],
  });
});

/** Transactions between the bank and 50 accounts, in no order, with many at one time and a few mistakes. */
function writeLedger(folder, transactions) {
  const random = new Random('ledger');
  const slip = () => (random.below(100) === 0 ? BigInt(random.below(19) - 9) : 0n);
  const [postings, statement] = [[], []];
  const shuffleIn = (rows, ...row) => rows.splice(random.below(rows.length + 1), 0, row);
  for (let i = 0; i < transactions; i++) {
    const at = new Date(Date.UTC(2026, 2, 1) + 3_600_000 * random.below(744)).toISOString();
    const cents = BigInt(random.below(200_001) - 100_000);
    shuffleIn(postings, `t${i}`, 'bank', at, format(cents, 2), `R${i}`);
    shuffleIn(postings, `t${i}`, `a${random.below(50)}`, at, format(slip() - cents, 2), '');
    shuffleIn(statement, `${random.below(100) ? 'R' : 'X'}${i}`, format(cents + slip(), 2));
  }
  const accounts = Array.from({ length: 50 }, (_, i) => [`a${i}`, i % 5 ? -200 * i : '']);
  for (const [name, rows] of Object.entries({ postings, statement, accounts }))
    fs.appendFileSync(`${folder}/${name}.csv`, `${rows.join('\n')}\n`);
}

test('it gives the JSON of the BigInt version for 5,000 transactions', () =>
  withFiles('ledger', {}, async (folder) => {
    writeLedger(folder, 5000);
    const wanted = bigint.check(folder);
    for (const findings of Object.values(wanted)) expect(findings.length).toBeGreaterThan(10);
    expect(JSON.stringify(await check(folder))).toBe(JSON.stringify(wanted));
  }));

const posting = (account, amount) => ({
  postings: `t6,${account},2026-03-01T00:00:00Z,${amount},`,
});

test.each([
  ['an unknown account', posting('travel', '5.00'), 12, /travel/],
  ['a fraction of a cent', posting('rent', '5.005'), 12, /5\.005/],
  ['a bank posting with no reference', posting('bank', '5.00'), 12, /needs a reference/],
  ['an account that is listed twice', { accounts: 'rent,' }, 7, /rent/],
  ['a reference that cleared twice', { statement: 'RENT-03,-1800.00' }, 7, /RENT-03/],
])('%s stops both versions at its line', (_, lines, lineNumber, words) =>
  withFiles('ledger', lines, async (folder) => {
    const error = await check(folder).catch((error) => error);
    expect(error).toBeInstanceOf(DomainError);
    expect(error).toMatchObject({ lineNumber, message: expect.stringMatching(words) });
    expect(() => bigint.check(folder)).toThrow(expect.objectContaining({ lineNumber }));
  }),
);

test('it has no loop, and is less code than the BigInt version', () => {
  const ours = sizeOf('examples/ledger/index.js');
  const theirs = sizeOf('test/examples/bigint/ledger.js', 'test/examples/bigint/files.js');
  expect(ours.loops).toBe(0);
  expect(theirs.loops).toBeGreaterThan(0);
  expect(ours.tokens).toBeLessThan(theirs.tokens);
  expect(ours.lines).toBeLessThan(theirs.lines);
});
