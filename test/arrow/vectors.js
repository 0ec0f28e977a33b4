'use strict';

// Builds vectors from lists of bigints and nulls, laid out as awkwardly as Arrow allows.

const arrow = require('apache-arrow');

/** A function that gives a whole number below its argument, the same ones on every run. */
function seeded(seed) {
  let state = seed;
  return (below) => (state = (state * 48271) % 0x7fffffff) % below;
}

function limitsOf(type) {
  const isSigned = type.isSigned ?? true;
  const max = 2n ** BigInt(type.bitWidth - Number(isSigned)) - 1n;
  return { min: isSigned ? -max - 1n : 0n, max };
}

function storageOf(type, values) {
  if (arrow.DataType.isDecimal(type)) {
    return new Uint32Array(BigInt64Array.from(values.flatMap((x) => [x, x >> 64n])).buffer);
  }
  return type.ArrayType.from(values, type.bitWidth === 64 ? BigInt : Number);
}

/** Under the nulls lie values that would fail if they were judged. */
function chunkOf(type, values) {
  const isFloat = arrow.DataType.isFloat(type);
  const traps = isFloat ? [NaN, Infinity] : [...Object.values(limitsOf(type)), 0n];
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

/** Chunks of random lengths, some empty, each a slice that starts at a random bit. */
function scattered(random, type, values) {
  const chunks = [];
  let start = 0;
  do {
    const part = values.slice(start, (start += random(5) === 0 ? 0 : random(45)));
    const margin = Array.from({ length: random(19) }, () => (random(2) ? null : 1n));
    chunks.push(chunkOf(type, [...margin, ...part, ...margin]).slice(margin.length, part.length));
  } while (start < values.length);
  return new arrow.Vector(chunks);
}

/** As Arrow itself reads it, with integers and unscaled decimals as bigints. */
function read(vector) {
  const isWhole = arrow.DataType.isInt(vector.type) || arrow.DataType.isDecimal(vector.type);
  return Array.from({ length: vector.length }, (_, i) => {
    const value = vector.get(i);
    return value !== null && isWhole ? BigInt(String(value)) : value;
  });
}

function rejection(promise) {
  return promise.then(
    () => Promise.reject(new Error('it did not fail')),
    (error) => error,
  );
}

module.exports = { chunked, limitsOf, read, rejection, scattered, seeded };
