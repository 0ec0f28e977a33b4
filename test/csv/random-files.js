'use strict';

// Seeded random files, read by fromCsv and by csv-parse. It runs in a process of its own, because the
// number of threads is set once for a process.

const assert = require('node:assert');
const { parse } = require('csv-parse/sync');
const { decimal, fromCsv, nullable } = require('safe-sycl');
const { seeded } = require('../../bench/data');
const { inChunks, sorted } = require('./support');

const LINE_ENDS = ['\n', '\r\n', '\r'];
const PIECES = ['a', 'é', '😀', 'word ', '7', '"', ',', ';', '|', '\t', ...LINE_ENDS];
const SCHEMA = { id: 'u32', text: 'string', price: nullable(decimal(9, 2)), note: 'string' };

function randomFile(below, bytes) {
  const pick = (list) => list[below(list.length)];
  const [separator, lineEnd] = [pick([',', ';', '\t', '|']), pick(LINE_ENDS)];
  const names = [...Object.keys(SCHEMA), 'other'];
  names.push(...names.splice(0, below(5)));
  // Text that looks like rows misleads a thread that starts inside it.
  const falseRows = (lineEnd + names.map(() => 1).join(separator)).repeat(pick([0, 1, 40]));
  const text = () =>
    below(30) === 0 ? falseRows : Array.from({ length: below(6) }, () => pick(PIECES)).join('');
  const price = () => pick(['', 'x', ...Array(20).fill((below(2e6) / 100 - 1e4).toFixed(2))]);
  const written = (value) =>
    /["\r\n]|^\s|\s$/.test(value) || value.includes(separator) || below(9) === 0
      ? `"${value.replaceAll('"', '""')}"`
      : pick(['', '', ' ']) + value + pick(['', '', '  ']);

  let file = pick(['', '\ufeff']) + names.join(separator);
  const lineNumbers = [];
  for (let id = 0, line = 1; file.length < bytes; id++) {
    const row = { id: String(id), text: text(), price: price(), note: text(), other: text() };
    const fields = names.map((name) => written(row[name]));
    if (below(200) === 0) fields.push('one too many');
    const gap = below(50) === 0 ? 2 : 1;
    const record = fields.join(separator);
    file += lineEnd.repeat(gap) + record;
    lineNumbers.push((line += gap));
    line += record.match(/\r\n|\r|\n/g)?.length ?? 0;
  }
  return { file: Buffer.from(file + pick(['', lineEnd])), separator, lineNumbers };
}

function byCsvParse({ file, separator, lineNumbers }) {
  const [names, ...records] = parse(file, {
    bom: true,
    delimiter: separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    skip_empty_lines: true,
    // Its own trimming would take a tab for a space, where that is the separator.
    cast: (value, { quoting }) => (quoting ? value : value.trim()),
  });
  const [rows, errors] = [[], []];
  records.forEach((record, index) => {
    const [id, text, price, note] = Object.keys(SCHEMA).map((name) => record[names.indexOf(name)]);
    if (record.length !== names.length) errors.push([index, lineNumbers[index], undefined]);
    else if (price === 'x') errors.push([index, lineNumbers[index], 'price']);
    else rows.push({ id: Number(id), text, price: price || null, note });
  });
  return { rows, errors };
}

/** `sizes` are those of the files, roughly. Gives how many rows were compared. */
async function compareFiles({ seed, sizes }) {
  const random = seeded(seed);
  const below = (count) => random() % count;
  let compared = 0;
  for (const [i, size] of sizes.entries()) {
    const made = randomFile(below, size);
    const most = 2 ** (size > 1e5 ? 8 + below(12) : 1 + below(8));
    const chunks = inChunks(made.file, () => below(most));
    const { rows, errors } = await sorted(fromCsv(chunks, SCHEMA));
    const places = errors.map(({ index, lineNumber, column }) => [index, lineNumber, column]);
    assert.deepStrictEqual({ rows, errors: places }, byCsvParse(made), `seed ${seed}, file ${i}`);
    compared += rows.length;
  }
  return compared;
}

module.exports = { compareFiles };
