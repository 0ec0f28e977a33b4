// Configures and builds CMakeLists.txt in one tree, with whichever compiler it is given.

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import { ensureCmakeJs } from './build-packages';
import { findFlock, withLock } from './lock';
import { run } from './run';

export interface BuildTools {
  cxx: string;
  /** Flags for every compile and link. */
  flags: string[];
  cmake: string;
  generator: 'Ninja' | 'Unix Makefiles';
  /** The generator's program. */
  make: string;
  /** Variables to lay over `process.env`. */
  environment: Record<string, string>;
}

export interface BuildOptions {
  /** A CMake target. By default, all that the default target builds. */
  target?: string;
  /** The CMake tree, relative to the package root. `build/cmake` by default. */
  buildDir?: string;
  /** CMake cache variables. */
  defines?: Record<string, string>;
}

/** What Ninja and Make print even when everything is up to date. */
const IDLE_OUTPUT = /^ninja: no work to do|Re-checking globbed directories|\] Built target /;

export async function runCmake(tools: BuildTools, options: BuildOptions): Promise<void> {
  const tree = resolve(PACKAGE_ROOT, options.buildDir ?? 'build/cmake');
  const target = options.target ? ['--target', options.target] : [];
  // Make would use one core.
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism());
  const environment = { ...tools.environment, CMAKE_BUILD_PARALLEL_LEVEL: jobs };

  const build = async (lock?: number): Promise<void> => {
    await configure(tools, tree, options.defines ?? {}, lock);
    // All that `cmake-js build` does, without a process in between that would drop the lock.
    await run(tools.cmake, ['--build', tree, ...target], { environment, lock, hide: IDLE_OUTPUT });
  };
  // The lock only keeps simultaneous builds apart, which is no reason to refuse a system without it.
  await (findFlock() ? withLock(`${tree}.lock`, build) : build());
}

/** Configures a tree whose settings have changed. The build itself notices edits to CMakeLists.txt. */
async function configure(
  tools: BuildTools,
  tree: string,
  defines: Record<string, string>,
  lock: number | undefined,
): Promise<void> {
  const args = cmakeJsArguments(tools, tree, defines);
  const settings = JSON.stringify(args);
  const stamp = join(tree, 'safe-sycl-settings.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === settings) return;

  // These would keep a variable that is no longer given, the former compiler, and its objects.
  for (const stale of [stamp, join(tree, 'CMakeCache.txt'), join(tree, 'CMakeFiles')]) {
    rmSync(stale, { recursive: true, force: true });
  }
  const { script, options } = await ensureCmakeJs(join(tree, 'packages'));
  await run(process.execPath, [script, ...args, ...options], {
    name: 'cmake-js',
    environment: tools.environment,
    lock,
  });
  writeFileSync(stamp, settings);
}

// cmake-js takes the Node-API headers from node-api-headers, and downloads none, because
// package.json has `binary.napi_versions`.
function cmakeJsArguments(
  tools: BuildTools,
  tree: string,
  defines: Record<string, string>,
): string[] {
  const variables = {
    CMAKE_MAKE_PROGRAM: tools.make,
    CMAKE_CXX_FLAGS: tools.flags.map(quoted).join(' '),
    SAFE_SYCL_NODE: process.execPath,
    ...defines,
  };
  return [
    'configure',
    '--log-level=error',
    `--directory=${PACKAGE_ROOT}`,
    `--out=${tree}`,
    '--config=Release',
    `--generator=${tools.generator}`,
    `--cmake-path=${tools.cmake}`,
    // Unless it is given both compilers, cmake-js insists on finding its own. Nothing here is C.
    `--cc=${tools.cxx}`,
    `--cxx=${tools.cxx}`,
    // After `--`, because cmake-js overrides a CMAKE_CXX_FLAGS given as one of its own options.
    '--',
    '--no-warn-unused-cli',
    ...Object.entries(variables).map(([name, value]) => `-D${name}=${value}`),
  ];
}

function quoted(flag: string): string {
  return /\s/.test(flag) ? `"${flag}"` : flag;
}
