'use strict';

// examples/ledger as a loop over bigints of cents, with the same checks.

const {
  decimal,
  eachRow,
  fail,
  find,
  format,
  optional,
  readMap,
  sorted,
  text,
  time,
} = require('./files');

const cents = decimal(15, 2);
const FILES = {
  postings: {
    transaction: text,
    account: text,
    at: time,
    amount: cents,
    reference: optional(text),
  },
  accounts: { account: text, floor: optional(cents) },
  statement: { reference: text, cleared: cents },
};

const addTo = (totals, key, amount) => totals.set(key, (totals.get(key) ?? 0n) + amount).get(key);

function check(folder) {
  const accounts = readMap(`${folder}/accounts.csv`, FILES.accounts, (r) => r.account);
  const statement = readMap(`${folder}/statement.csv`, FILES.statement, (r) => r.reference);
  const [postings, transactions, books] = [[], new Map(), new Map()];
  eachRow(
    `${folder}/postings.csv`,
    FILES.postings,
    (transaction, account, at, amount, reference) => {
      postings.push({ transaction, account, at, amount, floor: find(accounts, account).floor });
      addTo(transactions, transaction, amount);
      if (account === 'bank') addTo(books, reference ?? fail('no reference'), amount);
    },
  );

  const [balances, overdrafts] = [new Map(), new Map()];
  postings.sort((a, b) => a.at - b.at);
  for (const { account, transaction, at, amount, floor } of postings) {
    const balance = addTo(balances, account, amount);
    if (floor === null || balance >= floor || overdrafts.has(account)) continue;
    const when = new Date(at).toISOString();
    overdrafts.set(account, { account, transaction, at: when, balance: format(balance, 2) });
  }

  return {
    unbalanced: sorted(transactions)
      .filter(([, excess]) => excess !== 0n)
      .map(([transaction, excess]) => ({ transaction, excess: format(excess, 2) })),
    overdrafts: [...overdrafts.values()],
    disputed: [...statement.values()]
      .filter(({ reference, cleared }) => books.get(reference) !== cleared)
      .map(({ reference, cleared }) => ({
        reference,
        cleared: format(cleared, 2),
        booked: books.has(reference) ? format(books.get(reference), 2) : null,
      })),
    outstanding: sorted(books)
      .filter(([reference]) => !statement.has(reference))
      .map(([reference, booked]) => ({ reference, booked: format(booked, 2) })),
  };
}

module.exports = { check };
