// Builds kernels for Arm hosts, with zig. They run their work-items one by one.

import { ensureZig } from '../../toolchain/zig';
import type { Compiler } from '../../toolchain';
import { authorFlags, capture, type CompileSettings } from '../icpx';
import { CODE_FLAGS, dropInitialisers, entryFlags, loopsOf } from './common';

const SYSTEMS = {
  'linux-arm64': {
    triple: 'aarch64-linux-gnu.2.28',
    initialisers: '.init_array*',
    linker: '-Wl,--gc-sections,-z,defs',
  },
  'darwin-arm64': {
    triple: 'aarch64-macos.11.0',
    initialisers: '__DATA,__mod_init_func',
    linker: '-Wl,-dead_strip,-install_name,kernel',
  },
};
// As on every other device, a plain `char` is signed.
const FLAGS = [...CODE_FLAGS, '-fsigned-char', '-g0'];

export type ArmSystem = keyof typeof SYSTEMS;

async function runZig(
  compiler: Compiler,
  system: ArmSystem,
  doing: string,
  [driver, ...args]: string[],
): Promise<void> {
  const { zig } = await ensureZig();
  const target = `--target=${SYSTEMS[system].triple}`;
  await capture(compiler, `${doing} for ${system}`, [driver, target, ...args], zig);
}

export async function compileForArm(
  compiler: Compiler,
  system: ArmSystem,
  source: string,
  settings: CompileSettings,
  object: string,
): Promise<void> {
  const flags = [...authorFlags(source, settings), ...FLAGS, ...entryFlags(compiler)];
  const command = ['c++', ...flags, '-c', source, '-o', object];
  await runZig(compiler, system, `compiling ${source}`, command);
  await dropInitialisers(compiler, object, SYSTEMS[system].initialisers);
}

/** Writes one kernel's library to `file`. It is linked as C, so that it needs no C++ library. */
export async function linkForArm(
  compiler: Compiler,
  system: ArmSystem,
  kernel: string,
  object: string,
  file: string,
): Promise<void> {
  const run = (...command: string[]): Promise<void> =>
    runZig(compiler, system, `linking ${kernel}`, command);
  await run('c++', ...FLAGS, ...loopsOf(kernel), '-c', '-o', `${file}.o`);
  await run('cc', '-O2', '-shared', '-s', SYSTEMS[system].linker, `${file}.o`, object, '-o', file);
}
