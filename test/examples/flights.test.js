'use strict';

const { execFile } = require('node:child_process');
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { parse } = require('csv-parse/sync');

const root = path.resolve(__dirname, '../..');
const file = path.join(root, 'node_modules/vega-datasets/data/birdstrikes.csv');
const costly = parse(readFileSync(file), { columns: true, info: true })
  .map(({ record, info }) => ({
    line: info.lines,
    phase: record['Phase of flight'],
    date: record['Flight Date'],
    cost: BigInt(record['Cost Total $']),
    speed: record['Speed IAS in knots'],
  }))
  .filter(({ cost }) => cost > 0);

let output;
beforeAll(async () => {
  const script = path.join(root, 'examples/flights.js');
  output = (await promisify(execFile)(process.execPath, [script])).stdout;
});

test('reports the first costly strike whose squared speed does not fit 16 bits', () => {
  const { line, speed } = costly.find(({ speed }) => speed ** 2 > 65535);
  expect(output).toMatch(new RegExp(`OverflowError: .*row ${line - 2}\\b.*flights.js:\\d+`));
  expect(output).toContain(`Line ${line} of the file has a speed of ${speed} knots\n`);
});

/** The mean to one place, half to even. */
function meanOf(values) {
  if (values.length === 0) return 'null';
  const [tenths, count] = [10n * values.reduce((a, b) => a + b), BigInt(values.length)];
  const [whole, twice] = [tenths / count, 2n * (tenths % count)];
  const rounded = whole + (twice + (whole % 2n) > count ? 1n : 0n);
  return `${rounded / 10n}.${rounded % 10n}`;
}

test('gives exact totals for each phase of flight', () => {
  const wanted = [...new Set(costly.map(({ phase }) => phase))].sort().map((phase) => {
    const rows = costly.filter((row) => row.phase === phase);
    const latest = rows.reduce((last, { date }) => (date > last ? date : last), '');
    const cost = rows.reduce((total, row) => total + row.cost, 0n);
    const squares = rows.filter(({ speed }) => speed).map(({ speed }) => BigInt(speed) ** 2n);
    return [phase, String(rows.length), latest, `${cost}.00`, meanOf(squares)];
  });
  const cellsOf = (line) => line.split('│').map((cell) => cell.replaceAll("'", '').trim());
  expect(output.match(/^│ \d.*$/gm).map((line) => cellsOf(line).slice(2, -1))).toEqual(wanted);
});
