// Lays a pack's files out in its folder, and touches nothing else that is there.

import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import {
  checksumOf,
  MANIFEST_FILE,
  PACK_FORMAT,
  sha256,
  type FileEntry,
  type KernelEntry,
  type Manifest,
} from '../../runtime/pack/manifest';
import { declarations, entrySource } from './entry-point';
import type { HostCode } from './host';

const OWN_FILES = [MANIFEST_FILE, 'index.js', 'index.d.ts', 'package.json'];
const BUILT_FILE = /^(kernels-\w+\.so|ptx\/\w+\.ptx|host\/[\w-]+\.so)$/;

/** Refuses a folder in which building would overwrite files that are not a pack's. */
export function requireReplaceable(out: string): void {
  if (fs.existsSync(out) && !fs.statSync(out).isDirectory()) {
    throw new Error(`${out} is not a folder`);
  }
  const contains = (file: string, text: string): boolean =>
    fs.existsSync(join(out, file)) && fs.readFileSync(join(out, file), 'utf8').includes(text);
  if (contains('index.js', 'safe-sycl build') || contains(MANIFEST_FILE, '"kernels"')) return;
  const taken = OWN_FILES.find((file) => fs.existsSync(join(out, file)));
  if (taken) {
    throw new Error(
      `${out} has its own ${taken}, and is not a pack. Give the pack its own folder.`,
    );
  }
}

// A running process may have the old file mapped, so it is replaced rather than rewritten.
function put(out: string, path: string, data: string | Uint8Array): FileEntry {
  const target = join(out, path);
  const entry = { path, sha256: sha256(data) };
  if (fs.existsSync(target) && sha256(fs.readFileSync(target)) === entry.sha256) return entry;
  fs.mkdirSync(dirname(target), { recursive: true });
  fs.writeFileSync(`${target}.new`, data);
  fs.renameSync(`${target}.new`, target);
  return entry;
}

// dlopen knows a library by its path, so a new build needs a new name.
function putLibrary(out: string, stem: string, file: string): FileEntry {
  const binary = fs.readFileSync(file);
  return put(out, `${stem}-${sha256(binary).slice(0, 16)}.so`, binary);
}

function putHostCode(out: string, name: string, code: HostCode): KernelEntry['host'] {
  const libraries = Object.entries(code.files).map(
    ([system, file]) => [system, putLibrary(out, `host/${name}-${system}`, file)] as const,
  );
  return { approximates: code.approximates, libraries: Object.fromEntries(libraries) };
}

export function writePack(
  out: string,
  libraryFile: string,
  described: KernelEntry[],
  modules: Map<string, string>,
  onHost = new Map<string, HostCode>(),
): void {
  put(out, 'index.js', entrySource(described));
  put(out, 'index.d.ts', declarations(described));
  // The entry is CommonJS even inside a project of ES modules. An author may add to this file.
  if (!fs.existsSync(join(out, 'package.json')))
    put(out, 'package.json', '{ "type": "commonjs" }\n');

  const library = putLibrary(out, 'kernels', libraryFile);
  const kernels = described.map((kernel): KernelEntry => {
    const [module, host] = [modules.get(kernel.symbol), onHost.get(kernel.name)];
    return {
      ...kernel,
      ptx: module ? put(out, `ptx/${kernel.name}.ptx`, module) : undefined,
      host: host && putHostCode(out, kernel.name, host),
    };
  });
  const checksum = checksumOf({ library, kernels });
  const manifest: Manifest = { format: PACK_FORMAT, checksum, library, kernels };
  put(out, MANIFEST_FILE, `${JSON.stringify(manifest)}\n`);

  const files = kernels.flatMap(({ ptx, host }) => [ptx, ...Object.values(host?.libraries ?? {})]);
  const current = new Set([library, ...files].map((file) => file?.path));
  for (const file of fs.readdirSync(out, { recursive: true, encoding: 'utf8' })) {
    if (BUILT_FILE.test(file) && !current.has(file)) fs.rmSync(join(out, file));
  }
}
