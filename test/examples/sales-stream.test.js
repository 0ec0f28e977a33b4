'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const arrow = require('apache-arrow');
const { scattered } = require('../arrow/vectors');
const { Random } = require('../conformance/inputs');
const { decimalText } = require('../formulas/model/types');
const { runNodeSync } = require('../node');

const TYPES = {
  region: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8()),
  units: new arrow.Int64(),
  price: new arrow.Decimal(2, 38),
};
const random = new Random('sales');
const run = (...files) => runNodeSync(['examples/sales-stream.js', ...files]);

let folder;
beforeAll(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sales-test-'));
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

function write(file, sales) {
  const columns = Object.entries(TYPES).map(([name, type]) => [
    name,
    scattered(
      random,
      type,
      sales.map((sale) => sale[name]),
    ),
  ]);
  fs.writeFileSync(
    path.join(folder, file),
    arrow.tableToIPC(new arrow.Table(Object.fromEntries(columns))),
  );
  return path.join(folder, file);
}

function report(sales) {
  const lines = [...new Set(sales.map(({ region }) => region))].sort().map((name) => {
    const own = sales.filter(({ region, price }) => region === name && price !== null);
    const [revenue, n] = [own.reduce((sum, x) => sum + x.price * x.units, 0n), BigInt(own.length)];
    const [floor, twice] = [revenue / n, 2n * (revenue % n)];
    const mean = floor + (twice > n || (twice === n && floor % 2n === 1n) ? 1n : 0n);
    return `  ${name}: ${decimalText(revenue, 2)} from ${n} sales, mean ${decimalText(mean, 2)}\n`;
  });
  return `In one thread\n${lines.join('')}Merged from 2 workers\n${lines.join('')}`;
}

test('one thread and two workers both give the exact totals of two files', () => {
  const salesIn = (...regions) =>
    Array.from({ length: 2000 }, () => ({
      region: regions[random.below(regions.length)],
      units: BigInt(random.below(1e6)),
      price: random.below(10)
        ? BigInt(random.below(1e9)) * 10n ** 12n + BigInt(random.below(100))
        : null,
    }));
  const [first, second] = [salesIn('west', 'east'), salesIn('north', 'east')];
  expect(run(write('first', first), write('second', second))).toEqual({
    status: 0,
    stdout: report([...first, ...second]),
    stderr: '',
  });
});

test('with no files, it totals the sales that it makes up', () => {
  const sales = Array.from({ length: 200_000 }, (_, n) => ({
    region: ['east', 'north', 'south', 'west'][(n % 7) % 4],
    units: BigInt(1 + (n % 12)),
    price: BigInt(`${n % 997}${String(n % 89).padEnd(2, '0')}`),
  }));
  expect(run()).toEqual({ status: 0, stdout: report(sales), stderr: '' });
});

test('a product that does not fit ends it, and names the row', () => {
  const sales = [1n, 10n ** 37n].map((price) => ({ region: 'east', units: 10n, price }));
  const { status, stderr } = run(write('huge', sales));
  expect(status).toBe(1);
  expect(stderr).toMatch(/^OverflowError: .*row 1 /);
});

test('a misspelt path ends it, and is named', () => {
  const { status, stdout, stderr } = run(path.join(folder, 'misspelt'));
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/ENOENT.*misspelt/);
});
