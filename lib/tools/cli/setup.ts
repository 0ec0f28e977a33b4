import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { nativeFolder } from '../../runtime/binding';
import { MANIFEST_FILE } from '../../runtime/pack/manifest';
import { ensureCompiler, ensureRuntime } from '../toolchain';
import { buildNative } from '../toolchain/native-build';
import { announce } from '../toolchain/run';

/** False for a copy from git, and after an interrupted build. */
function isBuilt(): boolean {
  try {
    const parts = ['sycl_backend.so', join('kernels', MANIFEST_FILE)];
    return parts.every((part) => existsSync(join(nativeFolder(), part)));
  } catch {
    return false;
  }
}

export async function setup(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { compiler: { type: 'boolean' } } });
  const built = isBuilt();
  if (values.compiler || !built) console.log(`Compiler: ${(await ensureCompiler()).icpx}`);
  console.log(`SYCL runtime: ${(await ensureRuntime()).root}`);
  if (!built) {
    announce('this copy has no prebuild, so it is being compiled; that takes several minutes');
    await buildNative();
  }
  console.log('Ready. To try the devices: npx safe-sycl doctor');
  return 0;
}
