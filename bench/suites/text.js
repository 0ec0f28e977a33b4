'use strict';

const assert = require('node:assert');
const { column, decimal, DecimalArray } = require('safe-sycl');
const { seeded } = require('../data');
const { againstPeers, once, race } = require('../measure');
const { bothForms } = require('../peers/javascript');

/** A million prices of every size up to 100,000, of which one in fifty is a refund. */
function prices() {
  const random = seeded();
  const cents = Array.from({ length: 1_000_000 }, () => {
    const size = 1 + (random() % 10 ** (3 + (random() % 5)));
    return random() % 50 === 0 ? -size : size;
  });
  // Splitting gives flat strings, as reading a file does.
  const file = cents.map((x) => (x / 100).toFixed(2)).join('\n');
  return { strings: file.split('\n'), unscaled: BigInt64Array.from(cents, BigInt) };
}

// Careful code refuses what is not a decimal of 15 digits and 2 places, and never goes by a float.
function parse(strings) {
  const shape = /^[+-]?\d{1,13}(?:\.\d{1,2})?$/;
  const cents = new BigInt64Array(strings.length);
  for (let i = 0; i < strings.length; i++) {
    const text = strings[i].trim();
    if (!shape.test(text)) throw new RangeError(`not a price at ${i}`);
    const point = text.indexOf('.');
    cents[i] = BigInt(
      point < 0 ? `${text}00` : text.slice(0, point) + text.slice(point + 1).padEnd(2, '0'),
    );
  }
  return cents;
}

function format(cents) {
  const strings = new Array(cents.length);
  for (let i = 0; i < cents.length; i++) {
    const negative = cents[i] < 0n;
    const digits = (negative ? -cents[i] : cents[i]).toString().padStart(3, '0');
    strings[i] = `${negative ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
  }
  return strings;
}

// Each makes garbage, so they run apart, and a turn is long enough to pay for collecting its own.
async function compare(ours, theirs, wanted, least) {
  for (const call of [ours, ...theirs]) assert.deepStrictEqual(call(), wanted);
  const times = {
    ...(await race({ ours }, 7, 2)),
    ...(await race({ 'BigInt code': theirs }, 7, 2)),
  };
  return { times, ratios: againstPeers(times, { 'BigInt code': least }) };
}

/** Prices from strings and back, against careful BigInt code. */
module.exports = async function text({ row }) {
  const [data, money] = [once(prices), decimal(15, 2)];
  await row('a million prices from strings', () => {
    const { strings, unscaled } = data();
    return compare(() => column(strings, money).unscaled, bothForms(parse, strings), unscaled, 3);
  });
  await row('a million prices to strings', () => {
    const { strings, unscaled } = data();
    const decimals = new DecimalArray(unscaled, money);
    return compare(() => decimals.toJSON(), bothForms(format, unscaled), strings, 2);
  });
};
