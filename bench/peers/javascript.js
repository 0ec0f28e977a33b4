'use strict';

// Checked loops, each written out so that V8 compiles it for one operation and one kind of array.

function overflow(i) {
  throw new RangeError(`overflow at ${i}`);
}

function loop128(a, b, out, operation) {
  const signed = [a, b, out].map(({ buffer }) => new BigInt64Array(buffer));
  const [x, y, z] = [a, b, out].map(({ buffer }) => new BigUint64Array(buffer));
  for (let i = 0; i < x.length; i += 2) {
    const result = operation((signed[0][i + 1] << 64n) | x[i], (signed[1][i + 1] << 64n) | y[i]);
    if (BigInt.asIntN(128, result) !== result) overflow(i / 2);
    z[i] = result;
    z[i + 1] = result >> 64n;
  }
}

module.exports = {
  add_i32(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] + b[i];
      if ((result | 0) !== result) overflow(i);
      out[i] = result;
    }
  },
  add_i64(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] + b[i];
      if (BigInt.asIntN(64, result) !== result) overflow(i);
      out[i] = result;
    }
  },
  mul_i64(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] * b[i];
      if (BigInt.asIntN(64, result) !== result) overflow(i);
      out[i] = result;
    }
  },
  add_i128: (a, b, out) => loop128(a, b, out, (x, y) => x + y),
  mul_i128: (a, b, out) => loop128(a, b, out, (x, y) => x * y),
  sum_i64(a) {
    let total = 0n;
    for (let i = 0; i < a.length; i++) total += a[i];
    return total;
  },
  dot_i64(a, b) {
    let total = 0n;
    for (let i = 0; i < a.length; i++) total += a[i] * b[i];
    return total;
  },
};
