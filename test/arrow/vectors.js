'use strict';

// Builds vectors from lists of bigints and nulls, laid out as awkwardly as Arrow allows.

const assert = require('node:assert/strict');
const arrow = require('apache-arrow');

const { DataType } = arrow;
const isText = (type) => /Utf8/.test(String(type)) && !DataType.isDictionary(type);
const bitsOf = (type) => type.bitWidth ?? 8 * type.ArrayType.BYTES_PER_ELEMENT;

function limitsOf(type) {
  const isSigned = type.isSigned ?? true;
  const max = 2n ** BigInt(bitsOf(type) - Number(isSigned)) - 1n;
  return { min: isSigned ? -max - 1n : 0n, max };
}

function storageOf(type, values) {
  if (DataType.isBool(type)) return arrow.util.packBools(values);
  if (DataType.isDecimal(type)) {
    const shifts = Array.from({ length: type.bitWidth / 32 }, (_, i) => BigInt(32 * i));
    return Uint32Array.from(
      values.flatMap((x) => shifts.map((n) => Number(BigInt.asUintN(32, x >> n)))),
    );
  }
  return type.ArrayType.from(values, type.ArrayType.name.startsWith('Big') ? BigInt : Number);
}

function trapsOf(type) {
  if (DataType.isBool(type)) return [true];
  return DataType.isFloat(type) ? [NaN, Infinity] : [...Object.values(limitsOf(type)), 0n];
}

/** Each chunk has a dictionary of its own. Every other null is an index of a null in it. */
function encoded(type, values) {
  const entries = [...new Set([null, ...values])].reverse();
  const indices = values.map((x, i) => (x === null && i % 2 ? null : BigInt(entries.indexOf(x))));
  const { values: data, nullBitmap } = chunkOf(type.indices, indices);
  const dictionary = chunked(type.dictionary, entries);
  const nullCount = indices.filter((x) => x === null).length;
  return arrow.makeData({ type, length: values.length, data, nullBitmap, nullCount, dictionary });
}

/** Under the nulls lie values that would fail if they were judged. */
function chunkOf(type, values) {
  if (DataType.isDictionary(type)) return encoded(type, values);
  if (isText(type)) return arrow.vectorFromArray(values, type).data[0];
  const traps = trapsOf(type);
  const stored = values.map((x, i) => x ?? traps[i % traps.length]);
  const data = storageOf(type, stored);
  const nullBitmap = values.includes(null)
    ? arrow.util.packBools(values.map((x) => x !== null))
    : undefined;
  return arrow.makeData({ type, length: values.length, data, nullBitmap });
}

/** One chunk for each list. */
function chunked(type, ...lists) {
  return new arrow.Vector(lists.map((values) => chunkOf(type, values)));
}

/**
 * Chunks of random lengths, each a slice that starts at a random bit. Some are empty, and some are
 * too long to be joined with their neighbours.
 */
function scattered(random, type, values) {
  const filler = values.find((x) => x !== null) ?? null;
  const chunks = [];
  let start = 0;
  do {
    const most = [1, 45, 45, 45, values.length > 300 ? 300 : 45][random.below(5)];
    const part = values.slice(start, (start += random.below(most)));
    const margin = Array.from({ length: random.below(19) }, () =>
      random.below(2) ? null : filler,
    );
    chunks.push(chunkOf(type, [...margin, ...part, ...margin]).slice(margin.length, part.length));
  } while (start < values.length);
  return new arrow.Vector(chunks);
}

function cellOf(chunk, i) {
  const { type, values } = chunk;
  if (!chunk.getValid(i)) return null;
  if (!DataType.isDecimal(type)) return BigInt(values[i]);
  const words = [...values.subarray((i * type.bitWidth) / 32, ((i + 1) * type.bitWidth) / 32)];
  return BigInt.asIntN(
    type.bitWidth,
    words.reduceRight((x, word) => (x << 32n) | BigInt(word), 0n),
  );
}

/** Integers, unscaled decimals and the counts of times come as bigints, and the rest as Arrow reads it. */
function read(vector) {
  const { type, data } = vector;
  if (isText(type) || DataType.isBool(type) || DataType.isFloat(type)) return [...vector];
  return data.flatMap((chunk) => Array.from({ length: chunk.length }, (_, i) => cellOf(chunk, i)));
}

const throughIpc = (table) => arrow.tableFromIPC(arrow.tableToIPC(table));

/** The vector's cells, once they and its count of nulls are known to survive Arrow IPC. */
function readSound(vector) {
  const cells = read(vector);
  const again = throughIpc(new arrow.Table({ vector })).getChild('vector');
  const nulls = cells.filter((x) => x === null).length;
  assert.deepEqual([...read(again)], [...cells]);
  assert.deepEqual([vector.nullCount, again.nullCount], [nulls, nulls]);
  assert.equal(nameOf(again.type), nameOf(vector.type));
  if (DataType.isDecimal(vector.type)) {
    const { precision, scale } = vector.type;
    assert(scale <= precision && precision <= 38);
    assert(cells.every((x) => x === null || (x < 0n ? -x : x) < 10n ** BigInt(precision)));
  }
  return cells;
}

const nameOf = (type) =>
  DataType.isDecimal(type)
    ? `Decimal${type.bitWidth}(${type.precision}, ${type.scale})`
    : String(type);

/** By name, what `readSound` gives for each column. */
function readTable(table) {
  assert.equal(throughIpc(table).numRows, table.numRows);
  const names = table.schema.fields.map(({ name }) => name);
  return Object.fromEntries(names.map((name) => [name, readSound(table.getChild(name))]));
}

module.exports = {
  chunked,
  limitsOf,
  nameOf,
  read,
  readSound,
  readTable,
  scattered,
};
