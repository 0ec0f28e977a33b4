'use strict';

// From the model's rows to Arrow's tables, with strings in any encoding, and from Arrow's results back.

const arrow = require('apache-arrow');
const fc = require('fast-check');
const { bitmap } = require('../../conformance/arrays');
const { chunked, read } = require('../../arrow/vectors');
const { nodesOf } = require('../model/expressions');
const { BOOL, STRING, isDecimal } = require('../model/types');
const { arrayOf, batchesOf, columnsIn } = require('./columns');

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

/** It reads strings, and has none of the 128-bit integers that Arrow lacks but for sums. */
function suitsArrow(formula) {
  const { filters, keys, outputs } = formula;
  const isWide = ({ op, type }) => op !== 'sum' && /^[iu]128$/.test(type.name);
  const nodes = [...nodesOf([...filters, ...keys, ...outputs])];
  // Arrow shows a single time as its count, and has tests of its own for that.
  const hasTimes = nodes.some(({ type }) => type.time);
  return columnsIn(formula).some(({ type }) => type === STRING) && !nodes.some(isWide) && !hasTimes;
}

function dataTypeOf(type, { text, index }) {
  if (type === STRING) {
    const values = new arrow[text]();
    return index ? new arrow.Dictionary(values, new arrow[index]()) : values;
  }
  if (isDecimal(type)) return new arrow.Decimal(type.scale, type.precision);
  const kind = { i: 'Int', u: 'Uint', f: 'Float' }[type.name[0]];
  return new arrow[kind + type.name.slice(1)]();
}

function arrowInputOf(formula, rows, cuts, encodings) {
  let batch = 0;
  return batchesOf(rows.length, cuts, (start, end) => {
    const encoding = encodings[batch++ % encodings.length];
    const own = rows.slice(start, end);
    const vectors = columnsIn(formula).map((column) => [
      column.name,
      chunked(
        dataTypeOf(column.type, encoding),
        own.map((row) => row.read(column)),
      ),
    ]);
    return Object.fromEntries(vectors);
  });
}

/** A table as the main API would have given it. Scalars are left as they are. */
function plainResultOf(result, { keys, outputs }) {
  if (!(result instanceof arrow.Table)) return result;
  const columns = [...keys, ...outputs].map(({ type: wanted }, i) => {
    const vector = result.getChildAt(i);
    const cells = read(vector);
    const { precision, scale } = vector.type;
    const type = isDecimal(wanted) ? { ...wanted, precision, scale } : wanted;
    const zero = type === STRING ? '' : type.float ? 0 : 0n;
    const values = cells.map((cell) => (type === BOOL ? BigInt(cell ?? 0) : (cell ?? zero)));
    const column = {
      values: arrayOf({ type, name: '' }, values),
      validity: bitmap(cells.length, (row) => cells[row] !== null),
    };
    return [result.schema.fields[i].name, column];
  });
  return Object.fromEntries(columns);
}

module.exports = { arrowInputOf, encodings, plainResultOf, suitsArrow };
