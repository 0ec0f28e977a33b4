'use strict';

// From the model's rows to the objects that fromRows reads, of which some have a bad value.

const fc = require('fast-check');
const safe = require('safe-sycl');
const { Random } = require('../../conformance/inputs');
const { columnsIn } = require('../model/columns');
const { BOOL, STRING, decimalText, isDecimal, shown, tenTo } = require('../model/types');
const { oneByOne, publicTypeOf, takesAll } = require('./columns');

/** `badIn` is the number of rows for each bad one, and 0 for none. */
const spoiling = fc.record({
  seed: fc.noShrink(fc.nat()),
  badIn: fc.constantFrom(0, 2, 10, 1000),
  source: fc.constantFrom('array', 'iterator', 'async generator'),
});

const ABSENT = Symbol('absent');

function typeOf({ type, nullable }) {
  let plain = isDecimal(type) ? safe.decimal(type.precision ?? 38, type.scale) : type.name;
  if (type.time) plain = publicTypeOf(type);
  return nullable ? safe.nullable(plain) : plain;
}

/** A value in one of the forms that it may come in. */
function written(random, type, value) {
  if (value === null) return random.pick([null, undefined]);
  if (type === BOOL) return value === 1n;
  if (type === STRING) return value;
  if (type.time) return shown(type, value);
  if (type.float) return Number.isFinite(value) ? value : String(value);
  return random.pick([shown(type, value), isDecimal(type) ? shown(type, value) : String(value)]);
}

function badValueOf(random, { type, nullable }) {
  const any = [ABSENT, {}, ...(nullable ? [] : [null])];
  if (type === STRING) return random.pick(any);
  if (type === BOOL || type.float || type.time) return random.pick([...any, 'x', NaN]);
  const tooLarge = isDecimal(type)
    ? decimalText(tenTo(type.precision ?? 38), type.scale)
    : type.max + 1n;
  return random.pick([...any, 'x', tooLarge, decimalText(15n, (type.scale ?? 0) + 1)]);
}

/** It has an `unused` column too, unless the formula takes them all. */
const schemaOf = (formula, unused) => ({
  ...(!takesAll(formula) && { unused }),
  ...Object.fromEntries(columnsIn(formula).map((each) => [each.name, typeOf(each)])),
});

/** Gives the `table`, and the model's `rows`, of which some are bad in one of the `spoilable` columns. */
function rowsInputOf(formula, goodRows, { seed, badIn, source }, spoilable) {
  const random = new Random(`spoiling ${seed}`);
  const columns = columnsIn(formula);
  const objects = [];
  const rows = goodRows.map((row) => {
    const cells = columns.map((column) => [
      column.name,
      written(random, column.type, row.read(column)),
    ]);
    const object = { unused: 'x', ...Object.fromEntries(cells) };
    objects.push(object);
    if (spoilable.length === 0 || badIn === 0 || random.below(badIn) > 0) return row;
    const column = random.pick(spoilable);
    object[column.name] = badValueOf(random, column);
    if (object[column.name] === ABSENT) delete object[column.name];
    return { bad: { column: column.name } };
  });
  const given = {
    array: objects,
    iterator: objects.values(),
    'async generator': oneByOne(objects),
  };
  return { rows, table: safe.fromRows(given[source], schemaOf(formula, 'i8')) };
}

module.exports = { rowsInputOf, schemaOf, spoiling };
