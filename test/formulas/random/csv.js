'use strict';

// From the model's rows to a CSV file, in which some rows are bad and some take more than one line.

const safe = require('safe-sycl');
const { Random, range } = require('../../conformance/inputs');
const { columnsIn } = require('../model/columns');
const { BOOL, STRING, shown } = require('../model/types');
const { oneByOne } = require('./columns');
const { schemaOf } = require('./rows');

function fieldOf(type, value) {
  if (value === null) return '';
  if (type === STRING) return `"${value}"`;
  if (type === BOOL) return String(value === 1n);
  return Object.is(value, -0) ? '-0' : String(shown(type, value));
}

/** Gives the `table`, the model's `rows`, and the number of the line on which each starts. */
function csvInputOf(formula, goodRows, { seed, badIn, source }, spoilable) {
  const random = new Random(`spoiling ${seed}`);
  const columns = columnsIn(formula);
  const floats = columns.filter(({ type }) => type.float);
  const canBeWritten = (row) => floats.every((column) => Number.isFinite(row.read(column) ?? 0));
  const lines = [['unused', 'ignored', ...columns.map(({ name }) => name)].join()];
  const lineNumbers = [];
  const rows = goodRows.filter(canBeWritten).map((row) => {
    const fields = columns.map((column) => fieldOf(column.type, row.read(column)));
    let bad;
    if (badIn > 0 && random.below(badIn) === 0) {
      const column = random.pick(spoilable.filter(({ type }) => type !== STRING));
      bad = { column: random.below(4) > 0 ? column?.name : undefined };
      const at = columns.findIndex(({ name }) => name === bad.column);
      fields[at < 0 ? fields.length : at] = 'x';
    }
    lineNumbers.push(lines.length + 1);
    const hasTwoLines = random.below(8) === 0;
    if (hasTwoLines) lines.push('"one');
    lines.push([hasTwoLines ? 'two"' : 'one', '', ...fields].join());
    if (random.below(8) === 0) lines.push('');
    return bad ? { bad } : row;
  });
  const file = Buffer.from(lines.join('\n'));
  const size = Math.ceil(file.length / 7);
  const pieces = range(7, (i) => file.subarray(i * size, (i + 1) * size));
  const given = { array: file, iterator: pieces.values(), 'async generator': oneByOne(pieces) };
  const table = safe.fromCsv(given[source], schemaOf(formula, 'string'));
  return { rows, lineNumbers, table };
}

module.exports = { csvInputOf };
