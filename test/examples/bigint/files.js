'use strict';

// What the BigInt versions of the examples need to read CSV and write decimals. Lines are only cut
// at commas, which is shorter and far quicker than a parser that also knows quotes.

const fs = require('node:fs');

function fail(message) {
  throw new Error(message);
}

const text = (cell) => cell || fail('a value is missing');
const optional = (parse) => (cell) => (cell === '' ? null : parse(cell));
const time = (cell) => Date.parse(cell) || fail(`'${cell}' is not a time`);

/** Reads a decimal as its unscaled bigint. */
function decimal(precision, scale) {
  const form = new RegExp(`^(-?\\d{1,${precision - scale}})(?:\\.(\\d{1,${scale}}))?$`);
  return (cell) => {
    const [, whole, fraction = ''] = form.exec(cell) ?? fail(`'${cell}' does not fit`);
    return BigInt(whole + fraction.padEnd(scale, '0'));
  };
}

function format(value, scale) {
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Calls `use` with each row's values. An error gets the number of the line. */
function eachRow(file, parsers, use) {
  const csv = `${fs.readFileSync(file, 'utf8').trimEnd()}\n`;
  let [end, lineNumber] = [csv.indexOf('\n'), 2];
  if (csv.slice(0, end) !== Object.keys(parsers).join()) fail(`${file} has another header`);
  const [parse, values] = [Object.values(parsers), []];
  try {
    for (; end + 1 < csv.length; lineNumber++) {
      const stop = csv.indexOf('\n', end + 1);
      for (let i = 0; i < parse.length; i++) {
        const start = end + 1;
        end = csv.indexOf(',', start);
        if (end < 0 || end > stop) end = stop;
        if ((end === stop) !== (i === parse.length - 1)) fail('the number of fields is wrong');
        values[i] = parse[i](csv.slice(start, end));
      }
      use(...values);
    }
  } catch (error) {
    throw Object.assign(error, { lineNumber });
  }
}

/** The rows by their key, which no two may share. */
function readMap(file, parsers, keyOf) {
  const rows = new Map();
  eachRow(file, parsers, (...values) => {
    const row = Object.fromEntries(Object.keys(parsers).map((name, i) => [name, values[i]]));
    if (rows.has(keyOf(row))) fail(`two rows have the key ${keyOf(row)}`);
    rows.set(keyOf(row), row);
  });
  return rows;
}

const find = (map, key) => map.get(key) ?? fail(`nothing has the key ${key}`);
const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const sorted = (map) => [...map].sort(([a], [b]) => ascending(a, b));

module.exports = {
  ascending,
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
};
