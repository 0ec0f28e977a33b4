// Chooses between an installed oneAPI and conda-forge packages, and installs the latter on demand.

import { condaCompiler, condaRuntime, findCondaCompiler, findCondaRuntime } from './conda';
import { findPackageManager, install } from './conda-install';
import { SYCL_LIBRARY } from './layout';
import { findOneapiCompiler, findOneapiRuntime } from './oneapi';
import { COMPILER, RUNTIME, type PackageSet } from './pins';
import { unsupportedPlatform } from './platform';
import type { Compiler, Runtime, Source } from './types';

export { cacheDir } from './cache';
export { unsupportedPlatform };
export type { Compiler, Runtime };

/** The SYCL runtime already on this machine. Only looks at files. */
export function findRuntime(): Runtime | undefined {
  return find(findOneapiRuntime, findCondaRuntime);
}

/** The SYCL compiler already on this machine. Only looks at files. */
export function findCompiler(): Compiler | undefined {
  return find(findOneapiCompiler, findCondaCompiler);
}

/** The SYCL runtime, installed first if need be, with progress on standard error. */
export async function ensureRuntime(): Promise<Runtime> {
  return findRuntime() ?? condaRuntime(await installOrExplain(RUNTIME));
}

/** The SYCL compiler, installed first if need be. It serves as a runtime too. */
export async function ensureCompiler(): Promise<Compiler> {
  return findCompiler() ?? condaCompiler(await installOrExplain(COMPILER));
}

function find<T>(oneapi: () => T | undefined, conda: () => T | undefined): T | undefined {
  if (unsupportedPlatform()) return undefined;
  const forced = forcedSource();
  return forced ? { oneapi, conda }[forced]() : (oneapi() ?? conda());
}

function forcedSource(): Source | undefined {
  const value = process.env.SAFE_SYCL_TOOLCHAIN;
  if (!value) return undefined;
  if (value === 'oneapi' || value === 'conda') return value;
  throw new RangeError(`SAFE_SYCL_TOOLCHAIN must be 'oneapi' or 'conda', and is '${value}'.`);
}

function installOrExplain(set: PackageSet): Promise<string> {
  const unsupported = unsupportedPlatform();
  if (unsupported) throw new Error(unsupported);

  const forced = forcedSource();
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
