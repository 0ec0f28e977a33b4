import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { PackageSet } from './pins';

// An install writes this file last, so a folder without it was interrupted. Installing elsewhere
// and renaming would not work, because conda packages embed their folder's path.
const MARKER = '.safe-sycl-complete';

export function cacheDir(): string {
  const { SAFE_SYCL_CACHE, XDG_CACHE_HOME } = process.env;
  if (SAFE_SYCL_CACHE) return resolve(SAFE_SYCL_CACHE);
  return resolve(XDG_CACHE_HOME || join(homedir(), '.cache'), 'safe-sycl');
}

/**
 * The folder of a set of packages. Its name has a hash of their versions, so that releases of
 * safe-sycl that pin different ones can share the cache.
 */
export function installDir(set: PackageSet): string {
  const hash = createHash('sha256').update(pinList(set)).digest('hex');
  return join(cacheDir(), `${set.name}-${hash.slice(0, 12)}`);
}

export function isInstalled(set: PackageSet): boolean {
  return existsSync(join(installDir(set), MARKER));
}

export function markInstalled(set: PackageSet): void {
  writeFileSync(join(installDir(set), MARKER), pinList(set));
}

function pinList(set: PackageSet): string {
  return [...set.packages, ...(set.tbb ? [set.tbb] : []), ''].join('\n');
}
