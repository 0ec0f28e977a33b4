'use strict';

// Usage: node examples/sales-stream.js [FILE...]
//
// Totals sales by region from Arrow IPC files, a batch at a time. It does so twice: in this
// thread, and then with a worker for each file, whose partial totals are merged as those of a
// cluster's machines would be. A file has the columns `region`, `units` and a decimal `price`. With
// no files, it makes two of made-up sales.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { once } = require('node:events');
const { pipeline } = require('node:stream/promises');
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');
const arrow = require('apache-arrow');
const { decimal, DecimalArray, Int128Array } = require('safe-sycl');
const { column, from, fromIPC } = require('safe-sycl/arrow');

/** Sums and counts are exact, so they merge in any order. A rounded mean would not. */
function partialTotals(file) {
  return fromIPC(file)
    .groupBy('region')
    .aggregate((r) => {
      const amount = r.price.mul(r.units);
      return { revenue: amount.sum(), sales: amount.count() };
    });
}

function merge(partials) {
  return from(partials)
    .groupBy('region')
    .aggregate((r) => {
      const [revenue, sales] = [r.revenue.sum(), r.sales.sum()];
      const mean = revenue.div(sales, { scale: 2, rounding: 'half_to_even' });
      return { revenue, sales, mean };
    });
}

/** The totals come back as IPC bytes, which could as well cross a network. */
async function inWorker(file) {
  const [bytes] = await once(new Worker(__filename, { workerData: file }), 'message');
  return arrow.tableFromIPC(bytes);
}

/** Arrow shows a decimal unscaled. A DecimalArray over the same bytes puts the point in. */
function textOf(words, { precision, scale }) {
  if (words === null) return 'none';
  const unscaled = new Int128Array(words.buffer, words.byteOffset, 1);
  return new DecimalArray(unscaled, decimal(precision, scale)).at(0);
}

function print(heading, totals) {
  console.log(heading);
  for (const row of totals) {
    const text = (name) => textOf(row[name], totals.getChild(name).type);
    console.log(
      `  ${row.region}: ${text('revenue')} from ${text('sales')} sales, mean ${text('mean')}`,
    );
  }
}

function* madeUpSales(first, batches, rows) {
  const regions = ['east', 'north', 'south', 'west'];
  for (let start = first; start < first + batches * rows; start += rows) {
    const each = (f) => Array.from({ length: rows }, (_, i) => f(start + i));
    const { unscaled } = column(
      each((n) => `${n % 997}.${n % 89}`),
      decimal(15, 2),
    );
    const data = new Uint32Array(unscaled.buffer);
    yield new arrow.RecordBatch({
      region: arrow.vectorFromArray(
        each((n) => regions[(n % 7) % 4]),
        new arrow.Utf8(),
      ).data[0],
      units: arrow.makeData({
        type: new arrow.Int32(),
        data: Int32Array.from(each((n) => 1 + (n % 12))),
      }),
      price: arrow.makeData({ type: new arrow.Decimal(2, 15, 64), length: rows, data }),
    });
  }
}

async function writeSamples() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sales-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true }));
  const files = ['first', 'second'].map((name) => path.join(folder, `${name}.arrows`));
  for (const [i, file] of files.entries()) {
    const writer = arrow.RecordBatchStreamWriter.writeAll(madeUpSales(i * 100_000, 50, 2000));
    await pipeline(writer.toNodeStream(), fs.createWriteStream(file));
  }
  return files;
}

async function main(given) {
  const files = given.length > 0 ? given : await writeSamples();
  print('In one thread', await merge(await Promise.all(files.map(partialTotals))));
  print(`Merged from ${files.length} workers`, await merge(await Promise.all(files.map(inWorker))));
}

if (isMainThread) {
  main(process.argv.slice(2)).catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
} else {
  partialTotals(workerData).then((totals) => parentPort.postMessage(arrow.tableToIPC(totals)));
}
