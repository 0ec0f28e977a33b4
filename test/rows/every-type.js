'use strict';

// Rows with a column of every type, as `toRows` writes them: the least value, the greatest and a plain one.

const { decimal, duration, nullable, timestamp } = require('safe-sycl');

function integers(bits) {
  const cell = (value) => (bits < 64 ? Number(value) : String(value));
  const half = 2n ** BigInt(bits - 1);
  return {
    [`i${bits}`]: [`i${bits}`, [-half, half - 1n, -7n].map(cell)],
    [`u${bits}`]: [`u${bits}`, [0n, 2n * half - 1n, 7n].map(cell)],
  };
}

const NINES = `${'9'.repeat(28)}.${'9'.repeat(10)}`;

const COLUMNS = {
  ...Object.assign({}, ...[8, 16, 32, 64, 128].map(integers)),
  f32: ['f32', [-(2 ** -149), 2 ** 127, Math.fround(0.1)]],
  f64: ['f64', [-Number.MIN_VALUE, Number.MAX_VALUE, 0.1 + 0.2]],
  money: [decimal(15, 2), ['-9999999999999.99', '9999999999999.99', '0.10']],
  wide: [decimal(38, 10), [`-${NINES}`, NINES, '0.0000000001']],
  flag: ['bool', [false, true, true]],
  text: ['string', ['', '\ufeff a, "b"\n日本 😀 ', 'null']],
  day: ['date', ['0001-01-01', '9999-12-31', '2026-03-29']],
  at: [
    timestamp('us', 'Europe/Paris'),
    ['1900-01-01T00:00:00.000000Z', '9999-12-31T00:00:00.999999Z', '2026-10-25T00:30:00.000001Z'],
  ],
  clock: [
    timestamp('ms'),
    ['1900-01-01T00:00:00.000', '9999-12-31T23:59:59.999', '2026-03-29T02:30:00.000'],
  ],
  took: [duration('us'), ['PT-1H-30M-0.5S', 'PT100000H0.000001S', 'PT0S']],
};

const each = (make) =>
  Object.fromEntries(Object.entries(COLUMNS).map(([name, column]) => [name, make(...column)]));

const SCHEMA = each((type) => type);
const ROWS = [0, 1, 2].map((i) => each((_, cells) => cells[i]));

module.exports = {
  SCHEMA,
  ROWS,
  NULLABLE_SCHEMA: each((type) => nullable(type)),
  ROWS_WITH_NULLS: ROWS.toSpliced(
    1,
    0,
    each(() => null),
  ),
};
