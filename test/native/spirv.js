'use strict';

// Reads the SPIR-V modules embedded in a program, as far as the scan for unportable code needs.

const fs = require('node:fs');

const MAGIC = Buffer.from([0x03, 0x02, 0x23, 0x07]);
const HEADER_BYTES = 20;
const Op = { entryPoint: 15, typeInt: 21, typeFloat: 22, function: 54, functionEnd: 56 };
// OpIAddCarry, OpISubBorrow, OpUMulExtended and OpSMulExtended: what the intrinsics can turn into.
const CARRY_OPS = [149, 150, 151, 152];

function readModule(bytes, start) {
  const found = { kernels: [], integerWidths: [], floatWidths: [], overflowIntrinsics: false };
  let at = start + HEADER_BYTES;
  for (let previous; at + 4 <= bytes.length;) {
    const [op, words] = [bytes.readUInt16LE(at), bytes.readUInt16LE(at + 2)];
    // A module does not state its length; it ends with its last function.
    if (words === 0 || (previous === Op.functionEnd && op !== Op.function)) break;
    if (op === Op.entryPoint)
      found.kernels.push(bytes.toString('latin1', at + 12, bytes.indexOf(0, at + 12)));
    if (op === Op.typeInt) found.integerWidths.push(bytes.readUInt32LE(at + 8));
    if (op === Op.typeFloat) found.floatWidths.push(bytes.readUInt32LE(at + 8));
    if (CARRY_OPS.includes(op)) found.overflowIntrinsics = true;
    previous = op;
    at += 4 * words;
  }
  found.overflowIntrinsics ||= /with[._]overflow/.test(bytes.toString('latin1', start, at));
  return { ...found, code: bytes.subarray(start, at) };
}

/** The modules of a program that hold kernels. */
function kernelModules(program) {
  const bytes = fs.readFileSync(program);
  const modules = [];
  for (let at = bytes.indexOf(MAGIC); at >= 0; at = bytes.indexOf(MAGIC, at + 4)) {
    modules.push(readModule(bytes, at));
  }
  return modules.filter(({ kernels }) => kernels.length > 0);
}

module.exports = { kernelModules };
