'use strict';

// Usage: node examples/ledger [FOLDER]
//
// Checks a ledger, from the CSV files in a folder to JSON. With no folder, it reads the made-up files
// beside this one. The postings may be in any order. An unknown account, a posting to the bank with no
// reference, or a reference that the bank's statement has twice stops it.

const path = require('node:path');
const { decimal, from, fromCsv, nullable, timestamp, toRows } = require('safe-sycl');

const MONEY = decimal(15, 2);
const FILES = {
  postings: {
    transaction: 'string',
    account: 'string',
    at: timestamp('ms', 'UTC'),
    amount: MONEY,
    reference: nullable('string'),
  },
  // An account with no floor may have any balance.
  accounts: { account: 'string', floor: nullable(MONEY) },
  statement: { reference: 'string', cleared: MONEY },
};

async function check(folder) {
  const read = (name) => fromCsv(path.join(folder, `${name}.csv`), FILES[name]);
  const [postings, statement] = [read('postings'), read('statement')];

  const transactions = await postings
    .groupBy('transaction')
    .aggregate((r) => ({ excess: r.amount.sum() }));
  const unbalanced = await from(transactions)
    .filter((r) => r.excess.ne(0))
    .select();

  // Each account's first overdraft, with the earliest first.
  const overdrafts = await postings
    .join(read('accounts'), { on: 'account' })
    .orderBy('at')
    .derive((r) => ({ balance: r.amount.cumsum({ by: r.account }) }))
    .filter((r) => r.balance.lt(r.floor))
    .distinct('account')
    .select(({ account, transaction, at, balance }) => ({ account, transaction, at, balance }));

  const books = await postings
    .filter((r) => r.account.eq('bank'))
    .groupBy((r) => ({ reference: r.reference.required('a bank posting needs a reference') }))
    .aggregate((r) => ({ booked: r.amount.sum() }));
  const disputed = await statement
    .join(books, { on: 'reference', missing: 'null' })
    .filter((r) => r.booked.isNull().or(r.booked.ne(r.cleared)))
    .select();
  const outstanding = await from(books)
    .join(statement, { on: 'reference', missing: 'null' })
    .filter((r) => r.cleared.isNull())
    .select(({ reference, booked }) => ({ reference, booked }));

  return {
    unbalanced: toRows(unbalanced),
    overdrafts: toRows(overdrafts),
    disputed: toRows(disputed),
    outstanding: toRows(outstanding),
  };
}

module.exports = { check };

if (require.main === module) {
  check(process.argv[2] ?? __dirname).then((result) =>
    console.log(JSON.stringify(result, null, 2)),
  );
}
