'use strict';

// From the model's rows to the package's columns.

const safe = require('safe-sycl');
const { bitmap, pack } = require('../../conformance/arrays');
const { columnsIn } = require('../model/columns');
const { BOOL, STRING, isDecimal } = require('../model/types');

const { BoolArray, DecimalArray, TimeArray, decimal } = safe;

const publicTypeOf = ({ time, unit, zone }) =>
  time === 'date' ? time : safe[time](unit, ...(zone ? [zone] : []));

/** Whether a formula would notice a column that it does not name. */
const takesAll = ({ steps, selectsAll }) =>
  selectsAll || steps.some(({ op, keys }) => op === 'distinct' && keys.length === 0);

/** A decimal of few digits may be stored in either width, and strings in either kind of array. */
function arrayOf({ type, name }, values) {
  if (type === STRING) return name.endsWith('_b') ? safe.column(values, 'string') : values;
  if (type === BOOL) return BoolArray.from(values, Number);
  if (type.time) return new TimeArray(pack(`i${type.bits}`, values), publicTypeOf(type));
  if (!isDecimal(type)) return pack(type.name, values);
  const storage = (type.precision ?? 38) > 18 || name.endsWith('_b') ? 'i128' : 'i64';
  return new DecimalArray(pack(storage, values), decimal(type.precision ?? 38, type.scale));
}

/** A function from a range of rows to a table of views. `id` gives a length to one of no columns. */
async function slicerOf(formula, rows, queue) {
  const columns = columnsIn(formula).map((column) => {
    const cells = rows.map((row) => row.cell(column));
    const stored = cells.map((cell) => cell.stored);
    return { ...column, cells, array: arrayOf(column, stored) };
  });
  for (const column of queue ? columns : []) {
    if (column.type !== STRING) column.array = await queue.upload(column.array);
  }
  return (start, end) => {
    const entries = columns.map(({ name, nullable, cells, array }) => {
      const values = Array.isArray(array) ? array.slice(start, end) : array.subarray(start, end);
      if (!nullable) return [name, values];
      return [name, { values, validity: bitmap(end - start, (i) => cells[start + i].present) }];
    });
    if (!takesAll(formula)) entries.unshift(['id', new Uint8Array(end - start)]);
    return Object.fromEntries(entries);
  };
}

async function* oneByOne(batches) {
  yield* batches;
}

/** The whole table, or its batches: in an array if they are even in number, and else as a stream. */
function batchesOf(length, cuts, slice) {
  if (!cuts) return slice(0, length);
  const ends = [...cuts.toSorted((a, b) => a - b), 1].map((cut) => Math.round(cut * length));
  const batches = ends.map((end, i) => slice(ends[i - 1] ?? 0, end));
  return batches.length % 2 === 0 ? batches : oneByOne(batches);
}

/** With a queue, the values are on its device. */
const inputOf = async (formula, rows, cuts, queue) =>
  batchesOf(rows.length, cuts, await slicerOf(formula, rows, queue));

module.exports = { arrayOf, batchesOf, inputOf, oneByOne, publicTypeOf, takesAll };
