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

const OWN_FILES = [MANIFEST_FILE, 'index.js', 'index.d.ts', 'package.json'];
const BUILT_FILE = /^(kernels-\w+\.so|ptx\/\w+\.ptx)$/;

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

export function writePack(
  out: string,
  libraryFile: string,
  described: KernelEntry[],
  modules: Map<string, string>,
): void {
  put(out, 'index.js', entrySource(described));
  put(out, 'index.d.ts', declarations(described));
  // The entry is CommonJS even inside a project of ES modules. An author may add to this file.
  if (!fs.existsSync(join(out, 'package.json')))
    put(out, 'package.json', '{ "type": "commonjs" }\n');

  // dlopen knows a library by its path, so a new build needs a new name.
  const binary = fs.readFileSync(libraryFile);
  const library = put(out, `kernels-${sha256(binary).slice(0, 16)}.so`, binary);
  const kernels = described.map((kernel) => {
    const module = modules.get(kernel.symbol);
    return { ...kernel, ptx: module ? put(out, `ptx/${kernel.name}.ptx`, module) : undefined };
  });
  const checksum = checksumOf({ library, kernels });
  const manifest: Manifest = { format: PACK_FORMAT, checksum, library, kernels };
  put(out, MANIFEST_FILE, `${JSON.stringify(manifest)}\n`);

  const current = new Set([library.path, ...kernels.map((kernel) => kernel.ptx?.path)]);
  for (const file of fs.readdirSync(out, { recursive: true, encoding: 'utf8' })) {
    if (BUILT_FILE.test(file) && !current.has(file)) fs.rmSync(join(out, file));
  }
}
