'use strict';

const { execFile } = require('node:child_process');
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { tableFromIPC } = require('apache-arrow');

const root = path.resolve(__dirname, '../..');
const file = path.join(root, 'node_modules/vega-datasets/data/flights-200k.arrow');
const flights = tableFromIPC(readFileSync(file));
const [delay, distance, time] = ['delay', 'distance', 'time'].map((name) => [
  ...flights.getChild(name),
]);
const late = [...delay.keys()].filter((row) => delay[row] > 0);

let output;
beforeAll(async () => {
  const script = path.join(root, 'examples/flights.js');
  output = (await promisify(execFile)(process.execPath, [script])).stdout;
});

test('reports the first late flight whose product does not fit 16 bits', () => {
  const row = late.find((i) => delay[i] * distance[i] > 32767);
  expect(output).toMatch(new RegExp(`OverflowError: .*\\b${row}\\b.*flights.js:\\d+`));
  expect(output).toContain(
    `Row ${row}, for minuteMiles: delay ${delay[row]}, distance ${distance[row]}\n`,
  );
});

test('gives exact totals for each four hours of the day', () => {
  const wanted = [0, 4, 8, 12, 16, 20].map((hour) => {
    const rows = late.filter((i) => time[i] >= hour && time[i] < hour + 4);
    const sum = (value) => rows.reduce((total, i) => total + value(i), 0);
    const mean = sum((i) => delay[i]) / rows.length;
    return [hour, rows.length, mean.toFixed(2), sum((i) => delay[i] * distance[i])].map(String);
  });
  expect(output.match(/^[ \d.]+$/gm).map((line) => line.trim().split(/ +/))).toEqual(wanted);
});
