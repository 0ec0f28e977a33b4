// Installs the SYCL runtime or compiler on demand, where neither oneAPI nor the cache has it.

import {
  cacheDir,
  findCompiler,
  findRuntime,
  forcedSource,
  passedOver,
} from '../../runtime/toolchain';
import { condaCompiler, condaRuntime } from '../../runtime/toolchain/conda';
import { SYCL_LIBRARY } from '../../runtime/toolchain/layout';
import { COMPILER, RUNTIME, type PackageSet } from '../../runtime/toolchain/pins';
import { unsupportedPlatform } from '../../runtime/toolchain/platform';
import type { Compiler, Runtime } from '../../runtime/toolchain/types';
import { findPackageManager, install } from './conda-install';
import { announce } from './run';

export { cacheDir, findCompiler, findRuntime, passedOver, unsupportedPlatform };
export type { Compiler, Runtime };

/** The SYCL runtime, installed first if need be, with progress on standard error. */
export async function ensureRuntime(): Promise<Runtime> {
  return findRuntime() ?? condaRuntime(await installOrExplain(RUNTIME));
}

/** The SYCL compiler, installed first if need be. It serves as a runtime too. */
export async function ensureCompiler(): Promise<Compiler> {
  return findCompiler() ?? condaCompiler(await installOrExplain(COMPILER));
}

/**
 * The SYCL compiler, or why it cannot be had. A user who names a source of it with
 * SAFE_SYCL_TOOLCHAIN wants SYCL, and gets the error instead.
 */
export async function compilerOrReason(): Promise<Compiler | string> {
  const forced = forcedSource();
  try {
    return await ensureCompiler();
  } catch (error) {
    if (forced && forced !== 'none' && !unsupportedPlatform()) throw error;
    return (error as Error).message;
  }
}

function installOrExplain(set: PackageSet): Promise<string> {
  const unsupported = unsupportedPlatform();
  if (unsupported) throw new Error(unsupported);

  const forced = forcedSource();
  if (forced === 'none') throw new Error("SAFE_SYCL_TOOLCHAIN is 'none', which turns SYCL off.");
  const tooOld = passedOver();
  if (tooOld) announce(tooOld);
  const manager = forced === 'oneapi' ? undefined : findPackageManager();
  if (manager) return install(set, manager);

  const remedies = {
    conda:
      'Install micromamba, mamba or conda and put it on PATH. safe-sycl then fetches the ' +
      `${set.name} from conda-forge by itself (about ${set.size}, no root needed).`,
    oneapi:
      `Install the Intel oneAPI DPC++/C++ Compiler 2025.3 (it has ${SYCL_LIBRARY}), and set ` +
      'ONEAPI_ROOT unless it is in /opt/intel/oneapi or ~/intel/oneapi.',
  };
  throw new Error(
    forced
      ? `No SYCL ${set.name} was found, and SAFE_SYCL_TOOLCHAIN is '${forced}'. ${remedies[forced]}`
      : `No SYCL ${set.name} was found. Do one of these, then run the command again:\n` +
          `  - ${remedies.conda}\n  - ${remedies.oneapi}`,
  );
}
