'use strict';

// Reads the integration files of apache/arrow-testing. Each NAME.json.gz lists the values of the
// IPC stream NAME.stream.

const fs = require('node:fs');
const path = require('node:path');
const { gunzipSync } = require('node:zlib');

function valueOf({ name, precision }, datum) {
  if (name === 'floatingpoint') return precision === 'SINGLE' ? Math.fround(datum) : datum;
  return name === 'bool' || name === 'utf8' ? datum : BigInt(datum);
}

const cellsOf = (type, { VALIDITY, DATA }) =>
  DATA.map((datum, i) => (VALIDITY[i] ? valueOf(type, datum) : null));

function columnOf({ batches, dictionaries }, { type, dictionary }, at) {
  const stored = batches.flatMap(({ columns }) =>
    cellsOf(dictionary?.indexType ?? type, columns[at]),
  );
  if (!dictionary) return stored;
  const entries = cellsOf(
    type,
    dictionaries.find(({ id }) => id === dictionary.id).data.columns[0],
  );
  return stored.map((index) => (index === null ? null : entries[index]));
}

/** For each column of each file: its `name`, its `values`, and the `bytes` of the whole stream. */
function integrationColumns(folder) {
  const files = fs.readdirSync(folder).filter((file) => file.endsWith('.json.gz'));
  return files.flatMap((file) => {
    const json = JSON.parse(gunzipSync(fs.readFileSync(path.join(folder, file))));
    const bytes = fs.readFileSync(path.join(folder, file.replace('.json.gz', '.stream')));
    return json.schema.fields.map((field, at) => {
      const { name } = field;
      return { title: `${file} ${name}`, name, bytes, values: columnOf(json, field, at) };
    });
  });
}

module.exports = { integrationColumns };
