'use strict';

// The suite's random columns. Each is one block of rows, which a table repeats, so that even the
// largest table is made in a moment.

const { decimal, DecimalArray, Int128Array } = require('safe-sycl');
const { bytesOf, seeded } = require('../../data');
const { once } = require('../../measure');
const { lineItems, mapColumns } = require('../../queries/tables');

const [STORES, BUYERS, PRICES] = [100, 1000, 10_000];

/** The typed array behind a column. */
const storageOf = (column) => column.unscaled ?? column;

/** A column of `length` elements in `buffer`, which are those of `column` over and over. */
function repeated(column, length, buffer) {
  const block = storageOf(column);
  const whole = buffer ? new block.constructor(buffer, 0, length) : new block.constructor(length);
  bytesOf(whole).fill(bytesOf(block));
  return column.unscaled ? new DecimalArray(whole, column.type) : whole;
}

/** Fills an array with 32-bit words, lowest first, which needs no BigInt for a wide element. */
function withWords(array, wordsOf) {
  const words = new Uint32Array(array.buffer);
  const width = words.length / array.length;
  for (let row = 0; row < array.length; row++) {
    const drawn = wordsOf(row);
    for (let word = 0; word < drawn.length; word++) words[width * row + word] = drawn[word];
  }
  return array;
}

/** Every key below `count` about equally often, in no order. */
function denseKeys(rows, random, count) {
  const keys = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    const other = random() % (row + 1);
    keys[row] = keys[other];
    keys[other] = row % count;
  }
  return keys;
}

/** So many keys, spread over 63 bits. They all differ, since `random` gives no word twice. */
function sparseKeys(rows, random, count) {
  const keys = Array.from({ length: Math.min(count, rows) }, () => [random(), random() >>> 1]);
  const order = denseKeys(rows, random, count);
  return withWords(new BigInt64Array(rows), (row) => keys[order[row]]);
}

const DRAWN = {
  store: (rows, random) => denseKeys(rows, random, STORES),
  units: (rows, random) => new Int32Array(rows).map(() => random() % 50),
  /** An exchange rate, from 0.5 to 2. */
  rate(rows, random) {
    const unscaled = withWords(new BigInt64Array(rows), () => [5000 + (random() % 15_001)]);
    return new DecimalArray(unscaled, decimal(9, 4));
  },
  /** An amount of 18 places, which needs 84 bits. */
  balance(rows, random) {
    const unscaled = withWords(new Int128Array(rows), () => [random(), random(), random() >>> 12]);
    return new DecimalArray(unscaled, decimal(38, 18));
  },
  weight: (rows, random) =>
    new Float64Array(rows).map(() => (random() + random() / 2 ** 32) / 2 ** 22),
  /** A bitmap, by which one row in eight is null. */
  validity: (rows, random) => new Uint8Array(rows / 8).map(() => random() | random() | random()),
  buyer: (rows, random) => denseKeys(rows, random, BUYERS),
  item: (rows, random) => denseKeys(rows, random, PRICES),
  pieces: (rows, random) => new Int16Array(rows).map(() => 1 + (random() % 50)),
  /** A day of the year. */
  sold: (rows, random) => new Int32Array(rows).map(() => random() % 365),
  customer: (rows, random) => denseKeys(rows, random, 1_000_000),
  product: (rows, random) => sparseKeys(rows, random, 50_000),
  account: (rows, random) => sparseKeys(rows, random, 1_000_000),
};

/** Gives a function from a column's name to its block of `rows` rows, which is made when first wanted. */
function blocks(rows) {
  const items = once(() => lineItems(Math.min(rows, 2 ** 17)));
  const plain = (name) => repeated(items()[name], rows);
  const money = (name) => new DecimalArray(plain(name), decimal(15, 2));
  const makers = {
    ...Object.fromEntries(['flag', 'status', 'shipped'].map((name) => [name, () => plain(name)])),
    ...Object.fromEntries(
      ['quantity', 'price', 'discount', 'tax'].map((name) => [name, () => money(name)]),
    ),
    cents: () => plain('price'),
    percent: () => plain('tax'),
    ...mapColumns(DRAWN, (draw, name) => {
      // A seed of its own keeps each column independent of the others.
      const seed = Buffer.from(name).reduce((hash, byte) => Math.imul(hash, 0x01000193) ^ byte, 1);
      return () => draw(rows, seeded(seed));
    }),
  };
  const made = mapColumns(makers, (make) => once(make));
  return (name) => made[name]();
}

module.exports = { blocks, PRICES, repeated, storageOf };
