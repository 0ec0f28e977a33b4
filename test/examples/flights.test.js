'use strict';

const { execFile } = require('node:child_process');
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { tableFromIPC } = require('apache-arrow');

const root = path.resolve(__dirname, '../..');
const file = path.join(root, 'node_modules/vega-datasets/data/flights-200k.arrow');
const flights = tableFromIPC(readFileSync(file));
const [delay, distance] = ['delay', 'distance'].map((name) => [...flights.getChild(name)]);
const products = delay.map((minutes, row) => minutes * distance[row]);

let output;
beforeAll(async () => {
  const script = path.join(root, 'examples/flights.js');
  output = (await promisify(execFile)(process.execPath, [script])).stdout;
});

test('names the device', () => {
  expect(output).toMatch(/^Device: .+ \((cpu|gpu), \w+:\d+\)\n/);
});

test('reports the first row whose product does not fit 16 bits', () => {
  const row = products.findIndex((product) => product > 32767 || product < -32768);
  expect(output).toMatch(new RegExp(`Error: Device error on thread ${row} at .*flights.js:\\d+: `));
  expect(output).toContain(`Row ${row}: delay ${delay[row]}, distance ${distance[row]}\n`);
});

test('gives the products in 32 bits, and says what it timed', () => {
  expect(output).toContain(`200000 products: ${products.slice(0, 5).join(', ')}, ...`);
  expect(output).toMatch(/Time: [\d.]+ ms \(a warm call/);
});

test('gives the exact total', () => {
  const total = products.reduce((sum, product) => sum + BigInt(product), 0n);
  expect(output).toContain(`Exact total: ${total}\n`);
});
