// Finds an installed oneAPI or our conda-forge packages. It only looks at files.

import { findCondaCompiler, findCondaRuntime } from './conda';
import { findOneapiCompiler, findOneapiRuntime, whyOneapiIsPassedOver } from './oneapi';
import { unsupportedPlatform } from './platform';
import type { Compiler, Runtime, ToolchainKind } from './types';

export { cacheDir } from './cache';

/** The SYCL runtime already on this machine. */
export function findRuntime(): Runtime | undefined {
  return find(findOneapiRuntime, findCondaRuntime);
}

/** The SYCL compiler already on this machine. */
export function findCompiler(): Compiler | undefined {
  return find(findOneapiCompiler, findCondaCompiler);
}

/** Why a oneAPI on this machine is not used, when the user would expect it to be. */
export function passedOver(): string | undefined {
  return find(whyOneapiIsPassedOver, () => undefined);
}

function find<T>(oneapi: () => T | undefined, conda: () => T | undefined): T | undefined {
  if (unsupportedPlatform()) return undefined;
  const forced = forcedSource();
  if (forced === 'none') return undefined;
  return forced ? { oneapi, conda }[forced]() : (oneapi() ?? conda());
}

export function forcedSource(): ToolchainKind | 'none' | undefined {
  const value = process.env.SAFE_SYCL_TOOLCHAIN;
  if (!value) return undefined;
  if (value === 'oneapi' || value === 'conda' || value === 'none') return value;
  throw new RangeError(
    `SAFE_SYCL_TOOLCHAIN must be 'oneapi', 'conda' or 'none', and is '${value}'.`,
  );
}
