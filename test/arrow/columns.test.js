'use strict';

// A column of every type gives the totals, extremes and groups that its values imply. With
// ARROW_INTEGRATION set to a folder of Arrow's integration files, so does each of their columns.

const arrow = require('apache-arrow');
const ops = require('safe-sycl/arrow');
const { integrationColumns } = require('./integration-files');
const { Random } = require('../conformance/inputs');
const { abs } = require('../conformance/model/exact');
const { decimalText } = require('../formulas/model/types');
const { FULL } = require('../tier');
const { limitsOf, nameOf, readTable, scattered } = require('./vectors');

const { DataType, Decimal, Dictionary } = arrow;
const UNITS = ['Second', 'Millisecond', 'Microsecond', 'Nanosecond'];
const MOST = 10n ** 38n;
const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** Doubles of these sizes are whole multiples of 2^-300, and Number() rounds a bigint correctly. */
function floatSum(values, { precision }) {
  const sum = Number(values.reduce((total, x) => total + BigInt(x * 2 ** 300), 0n)) / 2 ** 300;
  return precision === arrow.Precision.SINGLE ? Math.fround(sum) : sum;
}

/** A value as the scalar of a formula. */
function scalarOf(type, x) {
  if (x === undefined) return null;
  if (DataType.isDecimal(type)) return decimalText(x, type.scale);
  return type.ArrayType.name.startsWith('Big') ? x : Number(x);
}

async function expectExtremes(type, present, table, vector) {
  const sorted = present.toSorted(ascending);
  const [min, max] = [sorted[0], sorted.at(-1)];
  expect(await table().aggregate((r) => ({ min: r.v.min(), max: r.v.max() }))).toEqual({
    min: scalarOf(type, min),
    max: scalarOf(type, max),
  });
  if (DataType.isBool(type)) return;
  expect([await ops.min(vector), await ops.max(vector)]).toEqual(
    [min, max].map((x) => scalarOf(type, x)),
  );
}

async function expectSum(type, present, table, vector) {
  const formula = () => table().aggregate((r) => ({ sum: r.v.sum() }));
  const isFloat = DataType.isFloat(type);
  const sum = isFloat ? floatSum(present, type) : present.reduce((a, b) => a + b, 0n);
  const failure = { kind: sum > 0 ? 'overflow' : 'underflow', index: -1 };
  const isDecimal = DataType.isDecimal(type);
  if (isDecimal && abs(sum) >= MOST) await expect(ops.sum(vector)).rejects.toMatchObject(failure);
  else expect(await ops.sum(vector)).toBe(isDecimal ? scalarOf(type, sum) : sum);

  const fits = isDecimal
    ? abs(sum) < MOST
    : !DataType.isDuration(type) || sum === BigInt.asIntN(64, sum);
  if (!fits) return expect(formula()).rejects.toMatchObject(failure);
  const scalar = isDecimal ? decimalText(sum, type.scale) : sum;
  return expect(await formula()).toEqual({ sum: present.length > 0 ? scalar : null });
}

async function expectGroups(values, table) {
  const keys = [...new Set(values)].filter((x) => x !== null).sort(ascending);
  if (values.includes(null)) keys.push(null);
  const groups = await table()
    .groupBy('v')
    .aggregate(() => ({ rows: ops.count(), first: ops.rowIndex().min() }));
  expect(readTable(groups)).toEqual({
    v: keys,
    rows: keys.map((key) => BigInt(values.filter((x) => x === key).length)),
    first: keys.map((key) => BigInt(values.indexOf(key))),
  });
}

/** `source` makes what `from` takes, in which `vector` is the column `v`. */
async function expectColumn(values, vector, source) {
  const type = vector.type.dictionary ?? vector.type;
  const table = () => ops.from(source());
  const copy = () => table().select((r) => ({ v: r.v }));
  if (DataType.isTime(type)) return expect(copy()).rejects.toThrow(/column 'v' is Time/);

  const index = DataType.isDecimal(type)
    ? values.findIndex((x) => x !== null && abs(x) >= MOST)
    : -1;
  if (index >= 0) {
    const failure = { name: 'OverflowError', index };
    await expect(ops.sum(vector)).rejects.toMatchObject(failure);
    await expect(table().aggregate((r) => ({ max: r.v.max() }))).rejects.toMatchObject(failure);
    await expect(expectGroups(values, table)).rejects.toMatchObject(failure);
    const rest = await table().select((r) => ({ v: r.v }), { onError() {} });
    return expect(readTable(rest).v).toEqual(values.filter((x) => x === null || abs(x) < MOST));
  }

  const present = values.filter((x) => x !== null);
  const is = (...kinds) => kinds.some((kind) => DataType[`is${kind}`](type));
  expect(readTable(await copy()).v).toEqual(values);
  expect(await table().aggregate((r) => ({ n: r.v.count() }))).toEqual({
    n: BigInt(present.length),
  });
  if (!is('Float')) await expectGroups(values, table);
  if (!is('Utf8', 'LargeUtf8', 'Utf8View')) await expectExtremes(type, present, table, vector);
  if (is('Int', 'Float', 'Decimal', 'Duration')) await expectSum(type, present, table, vector);
}

function valueOf(random, type) {
  if (DataType.isBool(type)) return random.below(2) === 1;
  if (/Utf8/.test(type))
    return (
      ['', 'é', '日本', '\0', 'x'.repeat(random.below(70))][random.below(5)] +
      'ab'.repeat(random.below(3))
    );
  if (DataType.isFloat(type)) return Math.fround((random.below(2e6) - 1e6) / 1000);
  const bits = Array.from({ length: 9 }).reduce(
    (x) => (x << 30n) | BigInt(random.below(2 ** 30)),
    0n,
  );
  if (DataType.isDecimal(type))
    return (bits % 10n ** BigInt(type.precision - random.below(3))) * (random.below(2) ? 1n : -1n);
  const { min, max } = limitsOf(type);
  return [min, max][random.below(20)] ?? (min + (bits % (max - min))) >> BigInt(random.below(8));
}

const PLAIN = [
  ...['Int', 'Uint'].flatMap((kind) => [8, 16, 32, 64].map((bits) => new arrow[kind + bits]())),
  ...['Float32', 'Float64', 'Bool', 'Utf8', 'LargeUtf8', 'Utf8View'].map(
    (name) => new arrow[name](),
  ),
  ...[
    [3, 32],
    [9, 32],
    [18, 64],
    [5, 128],
    [19, 128],
    [36, 128],
    [38, 128],
    [36, 256],
    [39, 256],
    [76, 256],
  ].map(([precision, bits]) => new Decimal(2, precision, bits)),
  ...['DateDay', 'DateMillisecond', 'TimeSecond', 'TimeNanosecond'].map(
    (name) => new arrow[name](),
  ),
  ...UNITS.flatMap((unit) => [new arrow[`Timestamp${unit}`](), new arrow[`Duration${unit}`]()]),
  new arrow.TimestampMicrosecond('Europe/Paris'),
];
const INDICES = ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Int64'];
const TYPES = [
  ...PLAIN.map((type) => [nameOf(type), type]),
  ...PLAIN.filter((type) => !DataType.isTime(type)).map((type, i) => {
    const indices = new arrow[INDICES[i % INDICES.length]]();
    return [`a dictionary of ${nameOf(type)} by ${indices}`, new Dictionary(type, indices)];
  }),
];

test.each(TYPES)('%s', async (name, type) => {
  const random = new Random(name);
  for (const [length, nulls] of [
    [0, 0],
    [5, 1],
    [17, 0],
    [FULL ? 600 : 100, 0.2],
  ]) {
    const pool = Array.from({ length: 40 }, () => valueOf(random, type.dictionary ?? type));
    const values = Array.from({ length }, () =>
      random.below(100) < 100 * nulls ? null : pool[random.below(40)],
    );
    const v = scattered(random, type, values);
    await expectColumn(values, v, () => ({ v }));
    await expectColumn(values, v, function* () {
      for (const chunk of v.data) yield { v: new arrow.Vector([chunk]) };
    });
  }
});

const folder = process.env.ARROW_INTEGRATION;
if (folder) {
  test.each(integrationColumns(folder))('$title', async ({ name, bytes, values }) => {
    const v = arrow.tableFromIPC(bytes).getChild(name);
    await expectColumn(values, v, () => new arrow.Table({ v }));
    await expectColumn(values, v, function* () {
      for (const batch of arrow.RecordBatchReader.from(bytes)) yield { v: batch.getChild(name) };
    });
  });
}
