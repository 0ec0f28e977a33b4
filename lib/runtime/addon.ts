// Finds the addon's file for this system and opens it, or says why that cannot be done.

import { existsSync } from 'node:fs';
import { dirname, join, toNamespacedPath } from 'node:path';
import { RuntimeError } from '../core/errors';
import { PACKAGE_ROOT } from '../core/package';
import { usesMusl } from './toolchain/platform';

const FOR_GLIBC = '.glibc.node';
const FOR_MUSL = '.musl.node';

/** The libraries whose symbols have versions, by the prefix of those. */
const VERSIONED: Record<string, string> = {
  GLIBC: 'glibc',
  GLIBCXX: 'libstdc++',
  CXXABI: 'libstdc++',
  GCC: 'libgcc',
};

let file: string | undefined;

function remedy(): string {
  return process.platform === 'win32'
    ? 'Install the published package again, with a Node for x64.'
    : 'Run: npx safe-sycl setup';
}

/** node-gyp-build looks in build/Release first, so an old prebuild never hides a new build. */
function findAddon(): string {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const gypBuild = require('node-gyp-build') as { path(root: string): string };
    const found = gypBuild.path(PACKAGE_ROOT);
    // node-gyp-build knows of musl only on Alpine.
    return found.endsWith(FOR_GLIBC) && usesMusl()
      ? found.slice(0, -FOR_GLIBC.length) + FOR_MUSL
      : found;
  } catch (cause) {
    const system = `${process.platform} on ${process.arch}`;
    const message = existsSync(join(PACKAGE_ROOT, 'bin/safe-sycl.js'))
      ? `The native part of safe-sycl has not been built for ${system}. ${remedy()}`
      : 'safe-sycl has been copied into a bundle, away from its native code. Mark it as external, ' +
        'and ship node_modules with the bundle.';
    throw new RuntimeError(message, { code: 'ERR_NOT_BUILT', cause });
  }
}

const addonFile = (): string => (file ??= findAddon());

/** The folder of the addon, which also holds its SYCL back end and the built-in pack. */
export const nativeFolder = (): string => dirname(addonFile());

/** Whether the addon comes with `part`. The one for musl shares a folder with glibc's parts. */
export function addonHas(part: string): boolean {
  return !addonFile().endsWith(FOR_MUSL) && existsSync(join(nativeFolder(), part));
}

/** Says what the system's loader means by `refusal`. */
function diagnose(refusal: string): string {
  const [, prefix, version] = /version `([A-Z]+)_([\d.]+)' not found/.exec(refusal) ?? [];
  if (!Object.hasOwn(VERSIONED, prefix)) return 'The file is damaged, or is for another system.';
  return `This system's ${VERSIONED[prefix]} is too old: it lacks ${prefix}_${version}.`;
}

// Not `require`, whose cache can outlive this module, as it does under Jest or a hot reload. Each
// copy of this module needs a load of its own to hear of its jobs.
export function loadAddon(): unknown {
  const [addon, path] = [{ exports: {} }, addonFile()];
  try {
    process.dlopen(addon, toNamespacedPath(path));
  } catch (cause) {
    const refusal = (cause as Error).message;
    const lines = [
      `The native part of safe-sycl cannot be loaded: ${refusal}`,
      `${diagnose(refusal)} ${remedy()}`,
    ];
    throw new RuntimeError(lines.join('\n  '), { code: 'ERR_NOT_BUILT', cause });
  }
  return addon.exports;
}
