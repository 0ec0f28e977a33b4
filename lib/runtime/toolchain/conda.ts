// Finds what conda-install.ts put in the cache.

import { join } from 'node:path';
import { installDir, isInstalled } from './cache';
import { describeCompiler, SYCL_LIBRARY } from './layout';
import { COMPILER, RUNTIME } from './pins';
import { prepended } from './search';
import type { Compiler, Runtime } from './types';

const TARGET = 'x86_64-conda-linux-gnu';

export function findCondaRuntime(): Runtime | undefined {
  const set = [COMPILER, RUNTIME].find(isInstalled);
  return set && condaRuntime(installDir(set));
}

export function findCondaCompiler(): Compiler | undefined {
  return isInstalled(COMPILER) ? condaCompiler(installDir(COMPILER)) : undefined;
}

export function condaRuntime(root: string): Runtime {
  return {
    source: 'conda',
    root,
    // Only libsycl is preloaded. Conda's libraries find one another, and the Level Zero adapter,
    // through their own run paths.
    preload: [join(root, 'lib', SYCL_LIBRARY)],
    // No variable is needed, because the install pointed the OpenCL loader at this folder's
    // drivers.
    environment: {},
  };
}

export function condaCompiler(root: string): Compiler {
  return describeCompiler({
    source: 'conda',
    root,
    hostFlags: [
      `--gcc-toolchain=${root}`,
      `--sysroot=${join(root, TARGET, 'sysroot')}`,
      // The flag and its value are one argument, because CMake would merge a repeated bare
      // `-target`.
      `--target=${TARGET}`,
    ],
    // No LD_LIBRARY_PATH: it would force conda's libraries on every system program the build runs.
    environment: { PATH: prepended('PATH', [join(root, 'bin')]) },
  });
}
