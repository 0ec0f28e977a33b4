// Writes the built-in pack's sources from the table of operations, and builds them like any pack.
// CMake runs this as: node builtin.js WORK_DIR OUT_DIR

import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ELEMENT_TYPES, FACTS, INTEGERS, type ElementType } from '../element-types';
import { castRow, kernelName, ruleOf, TABLE, typeOfSlot, type Row } from '../operations/table';
import { announce } from '../toolchain/run';
import { buildPack } from './index';

const KERNELS_DIR = resolve(__dirname, '../../native/kernels');

/** Each file pays several seconds for SYCL's headers, and each is a job for one core. */
const KERNELS_PER_FILE = 100;

function cppType(type: ElementType): string {
  const { bytes, signed, float } = FACTS[type];
  if (float) return bytes === 4 ? 'float' : 'double';
  return `${bytes === 16 ? 'safe_numbers' : 'std'}::${signed ? '' : 'u'}int${bytes * 8}_t`;
}

function exported(name: string, functor: string, parameters: string[]): string {
  return `using ${name} = ${functor};\nSAFE_NUMBERS_KERNEL(${name}, ${parameters.join(', ')});\n`;
}

function elementwise(rule: string, row: Row, type: ElementType, tuned: boolean): string {
  const cppRule = rule.replace(/<(\w+)>/, (_, to: ElementType) => `<${cppType(to)}>`);
  const types = row.operands.map((slot) => cppType(typeOfSlot(slot, type)));
  const arrays = ['a', 'b', 'c'].slice(0, types.length);
  const options = ['validity', 'flags', 'policy', 'rounding', 'bounded', 'lo', 'hi'];
  return exported(
    kernelName(rule, type, tuned),
    tuned
      ? `plain<rules::${cppRule}, ${types[0]}>`
      : `general<rules::${cppRule}, ${types.join(', ')}>`,
    [
      'count',
      'result',
      ...arrays,
      ...arrays.map((a) => `${a}_scalar`),
      ...(tuned ? ['serial'] : options),
    ],
  );
}

function reductions(type: ElementType): string[] {
  const t = cppType(type);
  const rest = ['validity', 'partials', 'target', 'shared'];
  const scan = ['count', 'a', 'validity', 'result', 'scratch', 'stage'];
  return [
    exported(`sum_${type}`, `reduction<sum<${t}>, ${t}>`, ['count', 'a', ...rest]),
    exported(`dot_${type}`, `reduction<dot<${t}>, ${t}, ${t}>`, ['count', 'a', 'b', ...rest]),
    exported(`extremes_${type}`, `reduction<extremes<${t}>, ${t}>`, ['count', 'a', ...rest]),
    exported(`cumsum_${type}`, `scan<${t}>`, scan),
  ];
}

function source(headers: string[], body: string[]): string {
  const includes = headers.map((header) => `#include "${header}"\n`).join('');
  return `${includes}\nnamespace safe_numbers::builtin {\n${body.join('')}}\n`;
}

function sources(): Map<string, string> {
  const rows: [string, Row][] = [
    ...Object.entries(TABLE).map(([name, row]): [string, Row] => [ruleOf(name, row), row]),
    ...[
      ...ELEMENT_TYPES.map((to) => castRow(to, false)),
      ...INTEGERS.map((to) => castRow(to, true)),
    ].map((row): [string, Row] => [ruleOf('cast', row), row]),
  ];
  const kernels = (tuned: boolean): string[] => [
    ...new Set(
      rows.flatMap(([rule, row]) =>
        ((tuned ? row.tuned : row.types) ?? []).map((type) => elementwise(rule, row, type, tuned)),
      ),
    ),
  ];
  const policies = rows
    .filter(([, row]) => row.policies)
    .map(([rule]) => `template <>\ninline constexpr bool has_policies<rules::${rule}> = true;\n`);

  const files = new Map([
    ['reductions.cpp', source(['reduction.hpp', 'scan.hpp'], ELEMENT_TYPES.flatMap(reductions))],
    ['plain.cpp', source(['plain.hpp'], kernels(true))],
  ]);
  const general = kernels(false);
  for (let start = 0; start < general.length; start += KERNELS_PER_FILE) {
    const body = [...policies, ...general.slice(start, start + KERNELS_PER_FILE)];
    files.set(`general-${start / KERNELS_PER_FILE}.cpp`, source(['general.hpp'], body));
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
    sources: [...generated, join(KERNELS_DIR, 'probe.cpp')],
    out,
    workDir,
    includes: [KERNELS_DIR],
    flags: ['-Wall', '-Wextra', '-Werror'],
    log: announce,
  });
}

main(process.argv[2], process.argv[3]).catch((error: Error) => {
  announce(error.message);
  process.exitCode = 1;
});
