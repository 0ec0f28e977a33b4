'use strict';

// What the scan for unportable code needs to know of the SPIR-V modules in a program.

const fs = require('node:fs');
const { OP, modulesIn } = require('../../dist/tools/build/spirv');

// OpIAddCarry, OpISubBorrow, OpUMulExtended and OpSMulExtended: what the intrinsics can turn into.
const CARRY_OPS = [149, 150, 151, 152];

function factsOf({ instructions, code }) {
  const all = (wanted) => instructions.filter(({ op }) => op === wanted);
  return {
    kernels: all(OP.entryPoint).map(({ text }) => text(3)),
    integerWidths: all(OP.typeInt).map(({ word }) => word(2)),
    floatWidths: all(OP.typeFloat).map(({ word }) => word(2)),
    overflowIntrinsics:
      instructions.some(({ op }) => CARRY_OPS.includes(op)) ||
      /with[._]overflow/.test(code.toString('latin1')),
    code,
  };
}

/** The modules of a program that hold kernels. */
function kernelModules(program) {
  const modules = Array.from(modulesIn(fs.readFileSync(program)), factsOf);
  return modules.filter(({ kernels }) => kernels.length > 0);
}

module.exports = { kernelModules };
