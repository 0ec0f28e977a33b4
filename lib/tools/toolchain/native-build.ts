import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package';
import { ensureCompiler, type Compiler } from './index';
import { withLock } from './lock';
import { run } from './run';

export interface BuildOptions {
  /** A CMake target. By default, all that the default target builds. */
  target?: string;
  /** The CMake tree, relative to the package root. `build/cmake` by default. */
  buildDir?: string;
  /** CMake cache variables. */
  defines?: Record<string, string>;
}

/** What Ninja prints even when everything is up to date. */
const IDLE_OUTPUT = /^ninja: no work to do|Re-checking globbed directories/;

/** Brings the native code up to date, installing the compiler first if need be. */
export async function buildNative(options: BuildOptions = {}): Promise<void> {
  const compiler = await ensureCompiler();
  const tree = resolve(PACKAGE_ROOT, options.buildDir ?? 'build/cmake');
  const cmake = requireTool(compiler, 'cmake');
  const target = options.target ? ['--target', options.target] : [];

  await withLock(`${tree}.lock`, async (lock) => {
    await configure(compiler, tree, options.defines ?? {}, lock);
    // All that `cmake-js build` does, without a process in between that would drop the lock.
    await run(cmake, ['--build', tree, ...target], {
      environment: compiler.environment,
      lock,
      hide: IDLE_OUTPUT,
    });
  });
}

/** Configures a tree whose settings have changed. Ninja itself notices edits to CMakeLists.txt. */
async function configure(
  compiler: Compiler,
  tree: string,
  defines: Record<string, string>,
  lock: number,
): Promise<void> {
  const args = cmakeJsArguments(compiler, tree, defines);
  const settings = JSON.stringify(args);
  const stamp = join(tree, 'safe-sycl-settings.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === settings) return;

  rmSync(stamp, { force: true });
  // The cache would keep a variable that is no longer given, and the former compiler.
  rmSync(join(tree, 'CMakeCache.txt'), { force: true });
  const cmakeJs = require.resolve('cmake-js/bin/cmake-js');
  await run(process.execPath, [cmakeJs, ...args], {
    name: 'cmake-js',
    environment: compiler.environment,
    lock,
  });
  writeFileSync(stamp, settings);
}

// cmake-js takes the Node-API headers from node-api-headers, and downloads none, because
// package.json has `binary.napi_versions`.
function cmakeJsArguments(
  compiler: Compiler,
  tree: string,
  defines: Record<string, string>,
): string[] {
  const variables = {
    CMAKE_MAKE_PROGRAM: requireTool(compiler, 'ninja'),
    CMAKE_CXX_FLAGS: compiler.hostFlags.map(quoted).join(' '),
    SAFE_SYCL_NODE: process.execPath,
    ...defines,
  };
  return [
    'configure',
    '--log-level=error',
    `--directory=${PACKAGE_ROOT}`,
    `--out=${tree}`,
    '--config=Release',
    '--generator=Ninja',
    `--cmake-path=${requireTool(compiler, 'cmake')}`,
    // Unless it is given both compilers, cmake-js insists on finding g++ or clang++.
    `--cc=${join(compiler.root, 'bin/icx')}`,
    `--cxx=${compiler.icpx}`,
    // After `--`, because cmake-js overrides a CMAKE_CXX_FLAGS given as one of its own options.
    '--',
    ...Object.entries(variables).map(([name, value]) => `-D${name}=${value}`),
  ];
}

function quoted(flag: string): string {
  return /\s/.test(flag) ? `"${flag}"` : flag;
}

function requireTool(compiler: Compiler, name: string): string {
  const path = compiler.tool(name);
  if (path) return path;
  throw new Error(
    `Building safe-sycl needs ${name}, which is not on PATH. Install it, or set ` +
      'SAFE_SYCL_TOOLCHAIN=conda to use a toolchain that includes it.',
  );
}
