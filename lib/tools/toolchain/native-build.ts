// Builds the native code. icpx builds all of it: the addon, the SYCL back end and the kernels. Any
// other compiler builds only the addon, whose one device is the host.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import { MANIFEST_FILE } from '../../runtime/pack/manifest';
import { syclTools, systemTools } from './build-tools';
import { runCmake, type BuildOptions } from './cmake';
import { compilerOrReason } from './index';
import { announce } from './run';

const BACK_END = 'sycl_backend.so';
const KERNELS = 'kernels';

export const HOST_ONLY =
  'this build has the host device alone, which runs every built-in call and formula. It leaves out GPUs, ' +
  'the SYCL CPU device and the kernels that need it.';

/** The SYCL back end and the kernels. A build that was interrupted, or made without icpx, lacks them. */
export const SYCL_PARTS = [BACK_END, join(KERNELS, MANIFEST_FILE)];

/**
 * Brings the native code up to date, installing icpx first if need be. Where that cannot be had, it
 * builds the host device alone and says why.
 */
export async function buildNative(options: BuildOptions = {}): Promise<void> {
  const compiler = await compilerOrReason();
  if (typeof compiler === 'string') await buildWithoutSycl(compiler, options);
  else await runCmake(syclTools(compiler), options);
}

/** Builds the host device alone, and tells the user `reason` whether or not that succeeds. */
export async function buildWithoutSycl(reason: string, options: BuildOptions = {}): Promise<void> {
  try {
    await buildHostOnly(options);
  } catch (cause) {
    const message = `${(cause as Error).message}\nicpx could not be used instead. ${reason}`;
    throw new Error(message, { cause });
  }
  announce(`${HOST_ONLY} ${reason}`);
}

/** Builds the addon alone, with the system's compiler. It downloads nothing. */
export async function buildHostOnly(options: BuildOptions = {}): Promise<void> {
  await runCmake(systemTools(), { ...options, target: 'safe_sycl' });
  // A back end or kernels from an earlier build are removed, because they may not match the new
  // addon.
  const out = options.defines?.SAFE_SYCL_OUT ?? join(PACKAGE_ROOT, 'build/Release');
  for (const part of [BACK_END, KERNELS]) rmSync(join(out, part), { recursive: true, force: true });
}
