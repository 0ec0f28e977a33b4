// An installed oneAPI spreads its libraries over several components and relies on setvars.sh to put
// them on the library path. That path cannot change once Node runs, but the loader reuses any open
// library with the wanted name, so opening them in order by full path has the same effect.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { describeCompiler, SYCL_LIBRARY } from './layout';
import { findFile, findProgram, isProgram, pathList, prepended } from './search';
import type { Compiler, Runtime } from './types';

export function findOneapiRuntime(): Runtime | undefined {
  const [root] = compilerRoots();
  if (root === undefined) return undefined;
  const folders = libraryFolders(root);
  const libraries = [
    'libintlc.so.5',
    'libimf.so',
    'libsvml.so',
    'libirng.so',
    'libhwloc.so.15',
    'libtbbmalloc.so.2',
    'libtbb.so.12',
    'libumf.so.1',
    'libOpenCL.so.1',
    'libur_loader.so.0',
    SYCL_LIBRARY,
  ];
  // A library that oneAPI does not have may still come from the system.
  const preload = libraries.flatMap((name) => findFile(name, folders) ?? []);
  return { source: 'oneapi', root, preload, environment: cpuDriverEnvironment(root) };
}

export function findOneapiCompiler(): Compiler | undefined {
  const root = compilerRoots().find((candidate) => isProgram(join(candidate, 'bin/icpx')));
  if (root === undefined) return undefined;
  return describeCompiler({
    source: 'oneapi',
    root,
    hostFlags: [],
    environment: {
      ...cpuDriverEnvironment(root),
      PATH: prepended('PATH', [join(root, 'bin')]),
      LD_LIBRARY_PATH: prepended('LD_LIBRARY_PATH', libraryFolders(root)),
    },
  });
}

/** Says why an installed oneAPI is not used, if every one that was found is too old. */
export function whyOneapiIsPassedOver(): string | undefined {
  const roots = installedRoots();
  if (roots.length === 0 || !roots.every(isTooOld)) return undefined;
  return `The oneAPI in ${roots[0]} is not used: it is ${releaseOf(roots[0])}, and the kernels need 2025.3.`;
}

/**
 * The release of a oneAPI, such as 2025.3. It is read from the real path of the library's folder,
 * which Intel's installer names after the release.
 */
function releaseOf(root: string): string {
  return basename(resolve(realpathSync(join(root, 'lib', SYCL_LIBRARY)), '../..'));
}

/** Earlier releases of 2025 have a library of the same name, which lacks symbols that kernels use. */
function isTooOld(root: string): boolean {
  return /^2025\.[0-2]\b/.test(releaseOf(root));
}

function compilerRoots(): string[] {
  return installedRoots().filter((root) => !isTooOld(root));
}

/** Folders such as /opt/intel/oneapi/compiler/2025.3 that hold our SYCL library, best first. */
function installedRoots(): string[] {
  const within = (oneapi: string) => [...versions(join(oneapi, 'compiler')), oneapi];
  const icpx = findProgram('icpx');
  const candidates = [
    ...pathList('ONEAPI_ROOT').flatMap(within),
    ...pathList('CMPLR_ROOT'),
    ...(icpx ? [resolve(realpathSync(icpx), '../..')] : []),
    ...within('/opt/intel/oneapi'),
    ...within(join(homedir(), 'intel/oneapi')),
  ];
  return candidates.filter(isCompilerRoot).map((root) => realpathSync(root));
}

// Conda environments are left out. One that has icpx looks like a oneAPI, but needs other flags and
// an older tbb.
function isCompilerRoot(root: string): boolean {
  return existsSync(join(root, 'lib', SYCL_LIBRARY)) && !existsSync(join(root, 'conda-meta'));
}

/** The installed versions of a component: `latest`, then the rest from newest to oldest. */
function versions(component: string): string[] {
  let names: string[];
  try {
    names = readdirSync(component);
  } catch {
    return [];
  }
  const numbered = names.filter((name) => /^\d/.test(name));
  numbered.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return ['latest', ...numbered].map((name) => join(component, name));
}

function libraryFolders(root: string): string[] {
  const oneapi = dirname(dirname(root));
  const components = ['tbb', 'umf', 'tcm'].flatMap((name) => versions(join(oneapi, name)));
  return [root, ...components]
    .flatMap((folder) => [join(folder, 'lib'), join(folder, 'lib/intel64/gcc4.8')])
    .filter((folder) => existsSync(folder));
}

// Only a system-wide install registers the CPU driver in /etc/OpenCL.
function cpuDriverEnvironment(root: string): Record<string, string> {
  const driver = findFile('libintelocl.so', [join(root, 'lib')]);
  return driver ? { OCL_ICD_FILENAMES: driver } : {};
}
