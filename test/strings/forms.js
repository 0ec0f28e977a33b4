'use strict';

// One list of strings in each of the forms that a formula takes.

const arrow = require('apache-arrow');
const { bitmap } = require('../conformance/arrays');

/** A Data of byte strings. Beneath a null lie bytes that are not UTF-8, as Arrow allows. */
function dataOf(type, values) {
  const parts = values.map((value) => Buffer.from(value ?? [0xff]));
  const common = {
    type,
    length: values.length,
    nullBitmap: bitmap(values.length, (i) => values[i] !== null),
  };
  const offsets = [0];
  for (const part of parts) offsets.push(offsets.at(-1) + part.length);
  const data = new Uint8Array(Buffer.concat(parts));
  if (arrow.DataType.isUtf8(type))
    return arrow.makeData({ ...common, data, valueOffsets: Int32Array.from(offsets) });
  if (arrow.DataType.isLargeUtf8(type))
    return arrow.makeData({ ...common, data, valueOffsets: BigInt64Array.from(offsets, BigInt) });
  const views = Buffer.alloc(16 * parts.length);
  parts.forEach((part, i) => {
    views.writeInt32LE(values[i] === null ? 1e9 : part.length, 16 * i);
    part.copy(views, 16 * i + 4, 0, part.length > 12 ? 4 : 12);
    if (part.length > 12) views.writeInt32LE(offsets[i], 16 * i + 12);
  });
  return arrow.makeData({ ...common, views: new Uint8Array(views), variadicBuffers: [data] });
}

/** Each string is in the dictionary as often as it is in the rows, and in the opposite order. */
function dictionaryOf(values) {
  const { length } = values;
  return arrow.makeData({
    type: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32(), 0),
    data: Int32Array.from(values, (_, i) => length - 1 - i),
    dictionary: arrow.makeVector(dataOf(new arrow.Utf8(), values.toReversed())),
  });
}

/** Each makes a Data of strings, bytes or nulls. */
const ARROW_FORMS = {
  Utf8: (values) => dataOf(new arrow.Utf8(), values),
  LargeUtf8: (values) => dataOf(new arrow.LargeUtf8(), values),
  Utf8View: (values) => dataOf(new arrow.Utf8View(), values),
  Dictionary: dictionaryOf,
};

module.exports = { ARROW_FORMS };
