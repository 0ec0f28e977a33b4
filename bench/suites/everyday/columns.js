'use strict';

// The columns of the everyday formulas. Each is made when it is first used, from a seed of its own.

const { column, decimal, DecimalArray, Int128Array, TimeArray } = require('safe-sycl');
const { seeded } = require('../../data');
const { once } = require('../../measure');
const { day, mapColumns } = require('../../queries/tables');

const REGIONS = Array.from({ length: 40 }, (_, i) => `region ${10 + i}`);

/** `draw(random, row)` gives each element. */
const filled = (Type, draw) => (rows, random) => {
  const array = new Type(rows);
  for (let i = 0; i < rows; i++) array[i] = draw(random, i);
  return array;
};
const below = (Type, count, least = 0) => filled(Type, (random) => least + (random() % count));
const bigBelow = (count, least = 0) =>
  filled(BigInt64Array, (random) => BigInt(least + (random() % count)));

/** Values of either sign, with so many bits, from 65 to 96. */
const wide = (bits) => (rows, random) => {
  const words = new Int32Array(4 * rows);
  for (let i = 0; i < words.length; i += 4) {
    [words[i], words[i + 1], words[i + 2]] = [random(), random(), random() >> (96 - bits)];
    words[i + 3] = words[i + 2] >> 31;
  }
  return new Int128Array(words.buffer);
};

const sparse = (count) => (rows, random) => {
  const keys = new BigInt64Array(Uint32Array.from({ length: 2 * count }, random).buffer);
  return filled(BigInt64Array, () => keys[random() % count])(rows, random);
};

const asDecimal = (digits, scale) => (array) => new DecimalArray(array, decimal(digits, scale));
const asDate = (array) => new TimeArray(array, 'date');
const asRegions = (codes) =>
  column(
    Array.from(codes, (code) => REGIONS[code]),
    'string',
  );
const money = (make, nulls) => ({ sql: 'DECIMAL(15, 2)', make, wrap: asDecimal(15, 2), nulls });

/** `make` gives the array that both sides read, and one row in `nulls` is null. */
const COLUMNS = {
  kind: { sql: 'UTINYINT', make: below(Uint8Array, 13) },
  shop: { sql: 'INTEGER', make: below(Int32Array, 100) },
  product: { sql: 'INTEGER', make: below(Int32Array, 6500, 100_000) },
  seller: { sql: 'SMALLINT', make: below(Int16Array, 1000), nulls: 20 },
  account: { sql: 'BIGINT', make: sparse(50_000) },
  customer: { sql: 'BIGINT', make: bigBelow(200_000, 5_000_000_000) },
  invoice: { sql: 'BIGINT', make: filled(BigInt64Array, (_, row) => BigInt(row >> 3)) },
  region: {
    sql: `ENUM(${REGIONS.map((name) => `'${name}'`).join(', ')})`,
    make: below(Uint8Array, REGIONS.length),
    wrap: asRegions,
  },
  sold: { sql: 'DATE', make: below(Int32Array, 1826, day('2021-01-01')), wrap: asDate },
  units: { sql: 'INTEGER', make: below(Int32Array, 100, 1) },
  bytes: { sql: 'BIGINT', make: bigBelow(2 ** 32) },
  price: money(bigBelow(10_000_000, 1)),
  cost: money(bigBelow(8_000_000, 1)),
  refund: money(bigBelow(100_000), 5),
  rate: { sql: 'DECIMAL(10, 4)', make: bigBelow(2500), wrap: asDecimal(10, 4) },
  tokens: { sql: 'HUGEINT', make: wide(90) },
  weight: {
    sql: 'DOUBLE',
    make: filled(Float64Array, (random) => (random() + random() / 2 ** 32) / 2 ** 22),
  },
  score: { sql: 'FLOAT', make: filled(Float32Array, (random) => random() / 2 ** 32), nulls: 10 },
};

function makeColumn({ sql, make, wrap = (array) => array, nulls }, rows, random) {
  const array = make(rows, random);
  if (!nulls) return { sql, array, ours: wrap(array) };
  const present = filled(Uint8Array, () => (random() % nulls === 0 ? 0 : 1))(rows, random);
  const validity = new Uint8Array(Math.ceil(rows / 8));
  present.forEach((flag, i) => (validity[i >> 3] |= flag << (i & 7)));
  return { sql, array, present, ours: { values: wrap(array), validity } };
}

/** Gives a function that gives the named columns, each as `{ sql, array, present, ours }`. */
function columnsOf(rows) {
  const seeds = seeded();
  const makers = mapColumns(COLUMNS, (description) => {
    // Consecutive outputs of one generator would make each column a shifted copy of the last.
    const random = seeded(Math.imul(seeds(), 0x9e3779b1));
    return once(() => makeColumn(description, rows, random));
  });
  return (names) => Object.fromEntries(names.map((name) => [name, makers[name]()]));
}

module.exports = { columnsOf };
