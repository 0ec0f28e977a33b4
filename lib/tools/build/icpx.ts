// The compiler's command lines for a pack, and running them.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import type { Compiler } from '../toolchain';

export const INCLUDE_DIR = join(PACKAGE_ROOT, 'native/include');

export interface CompileSettings {
  includes: string[];
  defines: string[];
  /** Ahead-of-time targets for -fsycl-targets, built beside the portable SPIR-V. */
  targets: string[];
  /** Further compiler flags. */
  flags: string[];
}

/** What any compiler needs to read an author's source. */
export function authorFlags(source: string, settings: CompileSettings): string[] {
  return [
    ...['-std=c++20', '-DSAFE_NUMBERS_ENABLE_SYCL=1'],
    // Errors name a file relative to its source's folder, not by its path on the machine that built
    // it.
    `-fmacro-prefix-map=${dirname(source)}/=`,
    `-fmacro-prefix-map=${INCLUDE_DIR}/=`,
    ...[...settings.includes, INCLUDE_DIR].map((folder) => `-I${folder}`),
    ...settings.defines.map((define) => `-D${define}`),
    ...settings.flags,
  ];
}

/** The flags that every pass of icpx over a source file takes. */
export function sourceFlags(
  compiler: Compiler,
  source: string,
  settings: CompileSettings,
): string[] {
  return [
    ...[...compiler.hostFlags, '-O2', '-fsycl'],
    // icpx defaults to fast math, which would change results and can remove checks.
    ...['-fp-model=precise', '-ffp-contract=off', '-Wno-overriding-option'],
    // A range may have more than 2^31 work-items, and our launcher rounds ranges up itself.
    ...['-fno-sycl-id-queries-fit-in-int', '-fsycl-range-rounding=disable'],
    ...authorFlags(source, settings),
  ];
}

/** The flags that both compiling a source to an object and linking the library take. */
export function libraryFlags({ targets }: CompileSettings): string[] {
  return [
    `-fsycl-targets=${[...new Set(['spir64', ...targets])].join(',')}`,
    // Each kernel is compiled by the device at its first use, and each file's device code is
    // finished with that file, so that linking is quick.
    ...['-fsycl-device-code-split=per_kernel', '-fno-sycl-rdc'],
    ...['-foffload-fp32-prec-div', '-foffload-fp32-prec-sqrt'],
    ...['-fPIC', '-fvisibility=hidden'],
  ];
}

/**
 * The flags that compile a source straight to PTX, or undefined if this compiler cannot. They avoid
 * oneAPI's own link step for NVIDIA, which needs a CUDA toolkit.
 */
export function ptxFlags({ libspirv, libdevice }: Compiler): string[] | undefined {
  if (!libspirv) return undefined;
  const linked = [libspirv, libdevice ?? []].flat();
  return [
    ...['-fsycl-targets=nvptx64-nvidia-cuda', '-Xsycl-target-backend', '--cuda-gpu-arch=sm_75'],
    ...['-fsycl-device-only', '-S', '-fsycl-device-obj=asm', '-nocudalib'],
    ...['-fno-sycl-dead-args-optimization', '-mllvm', '-enable-global-offset=false'],
    ...['-Xclang', '-target-feature', '-Xclang', '+ptx70'],
    ...['-foffload-fp32-prec-div', '-foffload-fp32-prec-sqrt'],
    ...linked.flatMap((bitcode) => ['-Xclang', '-mlink-builtin-bitcode', '-Xclang', bitcode]),
  ];
}

/** The compiler's version, such as `2025.3.2`. */
export async function versionOf(compiler: Compiler): Promise<string> {
  const { stdout } = await capture(compiler, 'asking the compiler its version', ['--version']);
  return /\d{4}\.\d+\.\d+/.exec(stdout)?.[0] ?? 'of unknown version';
}

export interface Output {
  stdout: string;
  stderr: string;
}

/**
 * Runs a program, by default icpx, and returns its output. If it fails, the error's message holds
 * all that it printed.
 */
export async function capture(
  compiler: Compiler,
  doing: string,
  args: string[],
  program = compiler.icpx,
): Promise<Output> {
  const env = { ...process.env, ...compiler.environment };
  try {
    return await promisify(execFile)(program, args, { env, maxBuffer: Infinity });
  } catch (cause) {
    const { stdout, stderr, message } = cause as Output & Error;
    throw new Error(`${doing} failed:\n${(stdout + stderr).trimEnd() || message}`, { cause });
  }
}
