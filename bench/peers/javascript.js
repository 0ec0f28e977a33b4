'use strict';

// Checked loops as a user writes them, on one thread.

const vm = require('node:vm');

let compiled = 0;

/**
 * A loop's two forms: taking its operands as arguments, and seeing them as constants, which lets V8
 * drop most of its checks. Each is compiled afresh, since V8 slows a function for good once it has
 * met a wider value or another kind of array. So a loop may use nothing from around it.
 */
function bothForms(loop, ...operands) {
  const [, parameters, body] = /^[^(]*\(([^)]*)\)\s*(\{.*\})$/s.exec(loop.toString());
  const compile = (source) =>
    vm.compileFunction(`'use strict'; ${source} // ${compiled++}`, ['operands'])(operands);
  return [
    compile(`function loop(${parameters}) ${body} return () => loop(...operands);`),
    compile(`const [${parameters}] = operands; return function loop() ${body};`),
  ];
}

const LOOPS = {
  add_i32(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] + b[i];
      if ((result | 0) !== result) throw new RangeError(`overflow at ${i}`);
      out[i] = result;
    }
  },
  add_i64(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] + b[i];
      if (BigInt.asIntN(64, result) !== result) throw new RangeError(`overflow at ${i}`);
      out[i] = result;
    }
  },
  mul_i64(a, b, out) {
    for (let i = 0; i < a.length; i++) {
      const result = a[i] * b[i];
      if (BigInt.asIntN(64, result) !== result) throw new RangeError(`overflow at ${i}`);
      out[i] = result;
    }
  },
  add_i128(a, aHigh, b, bHigh, out) {
    for (let i = 0; i < a.length; i += 2) {
      const result = ((aHigh[i + 1] << 64n) | a[i]) + ((bHigh[i + 1] << 64n) | b[i]);
      if (BigInt.asIntN(128, result) !== result) throw new RangeError(`overflow at ${i / 2}`);
      out[i] = result;
      out[i + 1] = result >> 64n;
    }
  },
  mul_i128(a, aHigh, b, bHigh, out) {
    for (let i = 0; i < a.length; i += 2) {
      const result = ((aHigh[i + 1] << 64n) | a[i]) * ((bHigh[i + 1] << 64n) | b[i]);
      if (BigInt.asIntN(128, result) !== result) throw new RangeError(`overflow at ${i / 2}`);
      out[i] = result;
      out[i + 1] = result >> 64n;
    }
  },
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

function halves({ buffer, byteOffset, length }) {
  return [BigUint64Array, BigInt64Array].map((Words) => new Words(buffer, byteOffset, 2 * length));
}

/** Both forms of the loop for an operation, such as 'add', on the operands of data.js. */
function checkedLoop(name, { type, a, b, out }) {
  const operands = type === 'i128' ? [a, b, out].flatMap(halves) : [a, b, out];
  return bothForms(LOOPS[`${name}_${type}`], ...operands);
}

module.exports = { bothForms, checkedLoop };
