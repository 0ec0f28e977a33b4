// Writes the built-in pack's sources from the table of operations, and builds them like any pack.
// CMake runs this as: node builtin.js WORK_DIR OUT_DIR

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ELEMENT_TYPES } from '../../core/element-types';
import { RULES } from '../../core/operations';
import { PACKAGE_ROOT } from '../../core/package';
import { announce } from '../toolchain/run';
import { buildPack } from './index';

const KERNELS_DIR = join(PACKAGE_ROOT, 'native/kernels');
const WRITTEN_SOURCES = [
  'formula/interpreter.cpp',
  'formula/pasting.cpp',
  'formula/finish.cpp',
  'keys.cpp',
  'probe.cpp',
];

/**
 * Smaller files would keep more cores busy, but each file costs several seconds for reading SYCL's
 * headers.
 */
const KERNELS_PER_FILE = 120;

/** Each line is a macro of native/kernels, which names and exports one family of kernels. */
function source(headers: string[], lines: string[]): string {
  const includes = headers.map((header) => `#include "${header}"\n`).join('');
  return `${includes}\nnamespace safe_numbers::builtin {\n${lines.join(';\n')};\n}\n`;
}

function sources(): Map<string, string> {
  const rules = [...RULES];
  const lean = rules.flatMap(([rule, { tuned = [] }]) =>
    tuned.map((type) => `SAFE_SYCL_LEAN_KERNEL(${rule}, ${type})`),
  );
  const general = rules.flatMap(([rule, { types, operands }]) =>
    types.map((type) => `SAFE_SYCL_GENERAL_KERNEL_${operands.length}(${rule}, ${type})`),
  );
  const totals = ELEMENT_TYPES.flatMap((type) => [
    `SAFE_SYCL_REDUCTION_KERNELS(${type})`,
    `SAFE_SYCL_SCAN_KERNEL(${type})`,
  ]);

  const files = new Map([
    ['reductions.cpp', source(['reduction.hpp', 'scan.hpp'], totals)],
    ['lean.cpp', source(['lean.hpp'], lean)],
  ]);
  for (let start = 0; start < general.length; start += KERNELS_PER_FILE) {
    const lines = general.slice(start, start + KERNELS_PER_FILE);
    files.set(`general-${start / KERNELS_PER_FILE}.cpp`, source(['general.hpp'], lines));
  }
  return files;
}

async function main(workDir: string, out: string): Promise<void> {
  mkdirSync(workDir, { recursive: true });
  const generated = [...sources()].map(([name, text]) => {
    writeFileSync(join(workDir, name), text);
    return join(workDir, name);
  });
  await buildPack({
    sources: [...generated, ...WRITTEN_SOURCES.map((name) => join(KERNELS_DIR, name))],
    out,
    workDir,
    includes: [KERNELS_DIR],
    // The host has its own code for all that these do.
    forHost: false,
    flags: ['-Wall', '-Wextra', '-Werror'],
    log: announce,
  });
}

main(process.argv[2], process.argv[3]).catch((error: Error) => {
  announce(error.message);
  process.exitCode = 1;
});
