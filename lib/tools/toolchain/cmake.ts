// Configures and builds CMakeLists.txt in one tree, with whichever compiler it is given.

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import { ensureCmakeJs } from './build-packages';
import { findFlock, withLock } from './lock';
import { announce, run } from './run';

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
  /** The CMake target to build. Without one, everything is built. */
  target?: string;
  /** The CMake tree, relative to the package root. `build/cmake` by default. */
  buildDir?: string;
  /** CMake cache variables. */
  defines?: Record<string, string>;
}

/** A line with which Ninja, Make or the builder of the built-in kernels reports real work. */
const WORK = /^\[[ \d/%]+\] (Building|Linking) |^safe-sycl: compiling /;
/** A line with which the builder of the built-in kernels says that a device will lack some. */
const WARNING = /^safe-sycl: (warning: .*)/;

/** Returns a reader of the build's output, which says nothing if everything is up to date. */
function progressReader(): (line: string) => void {
  let announced = false;
  return (line) => {
    const warning = WARNING.exec(line);
    if (warning) announce(warning[1]);
    if (announced || !WORK.test(line)) return;
    announced = true;
    announce('compiling the native code, which takes some minutes the first time');
  };
}

export async function runCmake(tools: BuildTools, options: BuildOptions): Promise<void> {
  const tree = resolve(PACKAGE_ROOT, options.buildDir ?? 'build/cmake');
  const target = options.target ? ['--target', options.target] : [];
  // Make uses one core unless it is told how many there are.
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(availableParallelism());
  const environment = { ...tools.environment, CMAKE_BUILD_PARALLEL_LEVEL: jobs };

  const build = async (lock?: number): Promise<void> => {
    await configure(tools, tree, options.defines ?? {}, lock);
    // CMake is run directly, because `cmake-js build` would not hand the lock on to it.
    await run(tools.cmake, ['--build', tree, ...target], {
      environment,
      lock,
      doing: 'compiling',
      onLine: progressReader(),
    });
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

  // CMake's records are removed, or it would keep the former compiler, that compiler's objects and
  // any variable that is no longer given.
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
    // The variables go after `--`, because cmake-js overrides a CMAKE_CXX_FLAGS given as one of its own options.
    '--',
    '--no-warn-unused-cli',
    ...Object.entries(variables).map(([name, value]) => `-D${name}=${value}`),
  ];
}

function quoted(flag: string): string {
  return /\s/.test(flag) ? `"${flag}"` : flag;
}
