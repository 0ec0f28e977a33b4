'use strict';

// Seeded tables, as objects of typed arrays. A decimal is a BigInt64Array of its unscaled values.

const { decimal, DecimalArray } = require('safe-sycl');
const { seeded } = require('../data');

const day = (date) => Date.parse(date) / 86_400_000;

function newTable(rows, types, Memory = ArrayBuffer) {
  return mapColumns(types, (Type) => new Type(new Memory(rows * Type.BYTES_PER_ELEMENT)));
}

function mapColumns(table, change) {
  return Object.fromEntries(Object.entries(table).map(([name, x]) => [name, change(x, name)]));
}

/** TPC-H's line items, by its rules for these seven columns. Dates are days, and flags are codes. */
function lineItems(rows) {
  const random = seeded();
  const table = newTable(rows, {
    ...{ quantity: BigInt64Array, price: BigInt64Array, discount: BigInt64Array },
    ...{ tax: BigInt64Array, flag: Uint8Array, status: Uint8Array, shipped: Int32Array },
  });
  const { quantity, price, discount, tax, flag, status, shipped } = table;
  const [first, today, last] = ['1992-01-01', '1995-06-17', '1998-08-02'].map(day);
  for (let i = 0, ordered = 0, linesLeft = 0; i < rows; i++, linesLeft--) {
    if (linesLeft === 0) {
      ordered = first + (random() % (last - first + 1));
      linesLeft = 1 + (random() % 7);
    }
    const [units, part] = [1 + (random() % 50), 1 + (random() % 200_000)];
    quantity[i] = BigInt(100 * units);
    price[i] = BigInt(units * (90_000 + (Math.floor(part / 10) % 20_001) + 100 * (part % 1000)));
    discount[i] = BigInt(random() % 11);
    tax[i] = BigInt(random() % 9);
    shipped[i] = ordered + 1 + (random() % 121);
    const received = shipped[i] + 1 + (random() % 30);
    flag[i] = received <= today ? 2 * (random() % 2) : 1;
    status[i] = shipped[i] > today ? 1 : 0;
  }
  return table;
}

/** The table with its BigInt64Arrays as decimals of 15 digits, in the same memory. */
function withDecimals(table, scales = {}) {
  return mapColumns(table, (array, name) =>
    array instanceof BigInt64Array
      ? new DecimalArray(array, decimal(15, scales[name] ?? 2))
      : array,
  );
}

module.exports = { day, lineItems, mapColumns, newTable, withDecimals };
