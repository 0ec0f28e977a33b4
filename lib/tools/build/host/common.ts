// What building kernels for any host takes.

import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../core/package';
import type { Compiler } from '../../toolchain';
import { capture, INCLUDE_DIR } from '../icpx';

export const LOOPS = join(PACKAGE_ROOT, 'native/kernels/host_loops.cpp');
export const FMA = join(PACKAGE_ROOT, 'native/platform/fma.cpp');
export const EXPORTS = join(PACKAGE_ROOT, 'native/kernels/host_loops.map');

export const CODE_FLAGS = [
  ...['-std=c++20', '-O3', '-ffp-contract=off', '-fno-math-errno', '-fignore-exceptions'],
  ...['-fPIC', '-fvisibility=hidden', '-ffunction-sections', '-fdata-sections'],
];

/** For an author's source. SYCL's headers are read as by a compiler that knows nothing of SYCL. */
export const entryFlags = ({ root }: Compiler): string[] => [
  ...['-DSAFE_NUMBERS_DETAIL_HOST_KERNELS', '-DSYCL_LANGUAGE_VERSION=202012L', '-w'],
  ...['-idirafter', join(root, 'include'), '-include', 'safe_numbers/kernel.hpp'],
];

export const loopsOf = (kernel: string): string[] => [
  `-I${INCLUDE_DIR}`,
  `-DSAFE_SYCL_KERNEL=${kernel}`,
  LOOPS,
];

/** No kernel can read what a source's global objects set up, and they would need the C++ library. */
export async function dropInitialisers(
  compiler: Compiler,
  object: string,
  sections: string,
): Promise<void> {
  const args = ['--wildcard', `--remove-section=${sections}`, object];
  await capture(compiler, `trimming ${object}`, args, compiler.tool('llvm-objcopy') ?? 'objcopy');
}
