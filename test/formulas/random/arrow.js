'use strict';

// From the model's rows to Arrow's tables, with strings in any encoding, and from Arrow's results back.

const arrow = require('apache-arrow');
const fc = require('fast-check');
const { bitmap } = require('../../conformance/arrays');
const { chunked, read } = require('../../arrow/vectors');
const { columnsIn, resultOf } = require('../model/columns');
const { BOOL, STRING, isDecimal, shown } = require('../model/types');
const { arrayOf, batchesOf } = require('./columns');

const TEXTS = ['Utf8', 'LargeUtf8', 'Utf8View'];
const INDICES = ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Int64', 'Uint64'];

/** The batches of a table take these in turn. One with an `index` is a dictionary. */
const encodings = fc.array(
  fc.record({
    text: fc.constantFrom(...TEXTS),
    index: fc.option(fc.constantFrom(...INDICES), { freq: 3 }),
  }),
  { minLength: 1, maxLength: 3 },
);

const isWide = ({ name }) => /^[iu]128$/.test(name);

/** Arrow has no 128-bit integers. It gives one as a decimal, which surely fits only if it is a sum. */
function suitsArrow(formula) {
  const fits = ({ node: { op, type, args } }) =>
    !isWide(type) || (op === 'sum' && !isWide(args[0].type));
  return columnsIn(formula).length > 0 && resultOf(formula).every(fits);
}

const UNITS = { s: 'SECOND', ms: 'MILLISECOND', us: 'MICROSECOND', ns: 'NANOSECOND' };

function dataTypeOf(type, { text, index }) {
  if (type === STRING) {
    const values = new arrow[text]();
    return index ? new arrow.Dictionary(values, new arrow[index]()) : values;
  }
  if (type === BOOL) return new arrow.Bool();
  if (isDecimal(type)) return new arrow.Decimal(type.scale, type.precision ?? 38);
  if (type.time === 'date') return new arrow.DateDay();
  if (type.time === 'duration') return new arrow.Duration(arrow.TimeUnit[UNITS[type.unit]]);
  if (type.time) return new arrow.Timestamp(arrow.TimeUnit[UNITS[type.unit]], type.zone);
  const kind = { i: 'Int', u: 'Uint', f: 'Float' }[type.name[0]];
  return new arrow[kind + type.name.slice(1)]();
}

/** A column of 128-bit integers is one of the package's own. */
function vectorOf(column, rows, encoding) {
  const values = rows.map((row) => row.read(column));
  if (!isWide(column.type)) return chunked(dataTypeOf(column.type, encoding), values);
  return plainColumnOf(column.type, values);
}

function arrowInputOf(formula, rows, cuts, encodings) {
  let batch = 0;
  return batchesOf(rows.length, cuts, (start, end) => {
    const encoding = encodings[batch++ % encodings.length];
    const own = rows.slice(start, end);
    const vectors = columnsIn(formula).map((each) => [each.name, vectorOf(each, own, encoding)]);
    return Object.fromEntries(vectors);
  });
}

function plainColumnOf(type, cells) {
  const zero = type === STRING ? '' : type.float ? 0 : 0n;
  const values = cells.map((cell) => (type === BOOL ? BigInt(cell ?? 0) : (cell ?? zero)));
  return {
    values: arrayOf({ type, name: '' }, values),
    validity: bitmap(cells.length, (row) => cells[row] !== null),
  };
}

/** Arrow's result as the main API would have given it. Arrow shows a single time as its count. */
function plainResultOf(result, formula) {
  const columns = resultOf(formula).map(({ name, node: { type: wanted } }, i) => {
    if (!(result instanceof arrow.Table)) {
      const value = result[name];
      const isCount = wanted.time && value !== null && typeof value !== 'string';
      return [name, isCount ? shown(wanted, BigInt(value)) : value];
    }
    const vector = result.getChildAt(i);
    const { precision, scale } = vector.type;
    const type = isDecimal(wanted) ? { ...wanted, precision, scale } : wanted;
    return [result.schema.fields[i].name, plainColumnOf(type, read(vector))];
  });
  return Object.fromEntries(columns);
}

module.exports = { arrowInputOf, encodings, plainResultOf, suitsArrow };
