// The cross compiler, for the prebuilds and the kernels of systems that icpx cannot build for.

import { join } from 'node:path';
import { ZIG } from '../../runtime/toolchain/pins';
import { findPackageManager, install } from './conda-install';

interface Zig {
  root: string;
  zig: string;
}

async function installZig(): Promise<Zig> {
  const manager = findPackageManager();
  if (!manager) throw new Error('fetching the cross compiler needs micromamba, mamba or conda');
  const root = await install(ZIG, manager);
  return { root, zig: join(root, 'bin/x86_64-conda-linux-gnu-zig') };
}

let ready: Promise<Zig> | undefined;

/** Resolves to zig's folder and its program, after installing them if need be. */
export const ensureZig = (): Promise<Zig> => (ready ??= installZig());
