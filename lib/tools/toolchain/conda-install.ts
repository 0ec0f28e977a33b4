import { readdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { installDir, isInstalled, markInstalled } from '../../runtime/toolchain/cache';
import { withLock } from './lock';
import type { PackageSet } from '../../runtime/toolchain/pins';
import { announce, run } from './run';
import { findProgram, isProgram, pathList } from '../../runtime/toolchain/search';

/** Finds a conda client, preferring the fastest. */
export function findPackageManager(): string | undefined {
  const onPath = ['micromamba', 'mamba', 'conda'].flatMap((name) => findProgram(name) ?? []);
  // The clients' shell hooks define a function and one of these variables, and may leave PATH alone.
  return [...onPath, ...pathList('MAMBA_EXE'), ...pathList('CONDA_EXE')].find(isProgram);
}

/** Installs a set of packages into the cache, unless another process does first. Gives its folder. */
export async function install(set: PackageSet, manager: string): Promise<string> {
  const root = installDir(set);
  try {
    await withLock(`${root}.lock`, async (lock) => {
      if (isInstalled(set)) return;
      announce(`installing ${set.title} (about ${set.size}, once) into ${root}`);
      await create(manager, root, set.packages, lock);
      if (set.tbb) await replaceTbb(manager, root, set.tbb, lock);
      markInstalled(set);
      announce(`${set.title} is ready, and needs no activating`);
    });
  } catch (cause) {
    throw new Error(
      `Could not install ${set.title} into ${root} with ${basename(manager)}: ` +
        `${(cause as Error).message}.\nIt needs access to conda-forge and about ${set.size} of ` +
        'disk; SAFE_SYCL_CACHE chooses another folder. Running the command again starts afresh.',
      { cause },
    );
  }
  return root;
}

async function create(manager: string, root: string, args: string[], lock: number): Promise<void> {
  await remove(root);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const options = { lock, doing: 'installing' };
  await run(manager, ['create', '--yes', '--prefix', root, ...channel, ...args], options);
}

// Only an older tbb loads inside Node. The CPU driver's package asks for a newer one, so a solver may
// refuse the older or remove the driver. It is therefore fetched into a folder of its own, and moved.
async function replaceTbb(manager: string, root: string, tbb: string, lock: number): Promise<void> {
  const scratch = `${root}.tbb`;
  await create(manager, scratch, ['--quiet', '--no-deps', tbb], lock);
  for (const name of readdirSync(join(scratch, 'lib'))) {
    if (name.startsWith('libtbb')) renameSync(join(scratch, 'lib', name), join(root, 'lib', name));
  }
  await remove(scratch);
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
