'use strict';

// Between lists of the model's values and the package's arrays.

const { Int128Array, Uint128Array } = require('safe-sycl');
const { SNAN, TYPES } = require('./model/types');

const ARRAYS = {
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  u128: Uint128Array,
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  i128: Int128Array,
  f32: Float32Array,
  f64: Float64Array,
};

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** A value as the package shows it: a bigint only from 64 bits up. */
function toJavaScript(type, value) {
  return TYPES[type].float || TYPES[type].bits < 64 ? Number(value) : value;
}

function pack(type, values) {
  const { float, bits } = TYPES[type];
  const array = new ARRAYS[type](float || bits < 64 ? values.map(Number) : values);
  for (let i = values.indexOf(SNAN); i >= 0; i = values.indexOf(SNAN, i + 1)) {
    if (bits === 32) bytesOf(array).writeUInt32LE(0x7f800001, i * 4);
    else bytesOf(array).writeBigUInt64LE(0x7ff0000000000001n, i * 8);
  }
  return array;
}

function unpack(type, array) {
  return TYPES[type].float ? [...array] : [...array].map(BigInt);
}

/** One array for each operand, from one tuple for each element. */
function columnsOf(types, tuples) {
  const column = (i) => tuples.map((tuple) => tuple[i]);
  return types.map((type, i) => pack(type, column(i)));
}

/** The values over and over, far faster than packing each element. */
function repeat(type, values, length) {
  const array = new ARRAYS[type](length);
  if (length > 0) bytesOf(array).fill(bytesOf(pack(type, values)));
  return array;
}

/** A copy that starts `offset` elements into a larger buffer, whose other bytes are 0xa5. */
function shifted(array, offset) {
  const size = array.BYTES_PER_ELEMENT;
  const { buffer } = new Uint8Array((offset + array.length + 17) * size).fill(0xa5);
  const view = new array.constructor(buffer, offset * size, array.length);
  bytesOf(array).copy(bytesOf(view));
  return view;
}

function bitmap(length, isSet) {
  const bytes = new Uint8Array(Math.ceil(length / 8));
  for (let i = 0; i < length; i++) if (isSet(i)) bytes[i >> 3] |= 1 << (i & 7);
  return bytes;
}

module.exports = {
  ARRAYS,
  bytesOf,
  toJavaScript,
  pack,
  unpack,
  columnsOf,
  repeat,
  shifted,
  bitmap,
};
