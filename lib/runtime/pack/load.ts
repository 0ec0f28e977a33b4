// Reads packs, and refuses a damaged one before any of its code is loaded.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expected } from '../../core/arguments';
import type { Device } from '../devices';
import { FACTS } from '../../core/element-types';
import { RuntimeError } from '../../core/errors';
import { nativeFolder } from '../addon';
import { binding, type KernelDefinition } from '../binding';
import {
  checksumOf,
  FORMS,
  HOST_SYSTEMS,
  MANIFEST_FILE,
  PACK_FORMAT,
  sha256,
  type FileEntry,
  type HostSystem,
  type KernelEntry,
  type Manifest,
} from './manifest';

const SYSTEM = `${process.platform}-${process.arch}` as HostSystem;

interface Pack {
  folder: string;
  library: FileEntry;
  kernels: Map<string, LoadedKernel>;
  verified: Set<FileEntry>;
}

export interface LoadedKernel extends KernelEntry {
  pack: Pack;
  id?: number;
}

function refuse(folder: string, problem: string, cause?: unknown): RuntimeError {
  return new RuntimeError(`The kernel pack ${folder} ${problem}`, { code: 'ERR_PACK', cause });
}

function damaged(folder: string, detail: string, cause?: unknown): RuntimeError {
  return refuse(folder, `is damaged: ${detail}. Build or install it again.`, cause);
}

function readManifest(folder: string): Manifest {
  let manifest: Manifest | null;
  try {
    manifest = JSON.parse(readFileSync(join(folder, MANIFEST_FILE), 'utf8')) as Manifest | null;
  } catch (cause) {
    throw damaged(folder, `${MANIFEST_FILE} cannot be read`, cause);
  }
  if (typeof manifest?.format === 'number' && manifest.format !== PACK_FORMAT) {
    const known = `this safe-sycl reads format version ${PACK_FORMAT}`;
    throw refuse(folder, `has format version ${manifest.format}, and ${known}. Upgrade safe-sycl.`);
  }
  if (manifest?.format !== PACK_FORMAT || manifest.checksum !== checksumOf(manifest)) {
    throw damaged(folder, `${MANIFEST_FILE} does not match its checksum`);
  }
  return manifest;
}

function readPack(folder: string, { library, kernels } = readManifest(folder)): Pack {
  const pack: Pack = { folder, library, kernels: new Map(), verified: new Set() };
  for (const kernel of kernels) pack.kernels.set(kernel.name, { ...kernel, pack });
  return pack;
}

function verify(pack: Pack, file: FileEntry): void {
  if (pack.verified.has(file)) return;
  let data: Buffer;
  try {
    data = readFileSync(join(pack.folder, file.path));
  } catch (cause) {
    throw damaged(pack.folder, `${file.path} cannot be read`, cause);
  }
  if (sha256(data) !== file.sha256)
    throw damaged(pack.folder, `${file.path} does not match its checksum`);
  pack.verified.add(file);
}

let builtins: Pack | undefined;

export function builtinKernel(name: string): LoadedKernel {
  if (!builtins) {
    builtins = readPack(join(nativeFolder(), 'kernels'));
    // The built-in kernels' library is not checked against its hash. It ships with the addon, which
    // is not checked either, and hashing it would delay every process's first call.
    builtins.verified.add(builtins.library);
  }
  return kernelIn(builtins, name);
}

function kernelIn(pack: Pack, name: string): LoadedKernel {
  const kernel = pack.kernels.get(name);
  if (!kernel) throw refuse(pack.folder, `has no kernel ${name}.`);
  return kernel;
}

const packs = new Map<string, Pack>();
const resolved = new WeakMap<object, LoadedKernel>();

/**
 * Finds the kernel that `handle`, an export of a pack, names. The manifest is read again for each
 * new handle, so a program that reloads a rebuilt pack gets the new kernels.
 */
export function resolveKernel(where: string, handle: unknown): LoadedKernel {
  const known = resolved.get(handle as object);
  if (known) return known;
  const { pack: folder, name } = (handle ?? {}) as { pack?: unknown; name?: unknown };
  if (typeof folder !== 'string' || typeof name !== 'string') {
    throw expected(`${where}: the kernel`, 'an export of a pack made by safe-sycl build', handle);
  }
  const manifest = readManifest(folder);
  const key = `${folder}\0${manifest.checksum}`;
  const pack = packs.get(key) ?? readPack(folder, manifest);
  packs.set(key, pack);
  const kernel = kernelIn(pack, name);
  resolved.set(handle as object, kernel);
  return kernel;
}

/** Describes a kernel for the addon, after verifying the file of code that this device needs. */
export function definitionOf(kernel: LoadedKernel, device: Device): KernelDefinition {
  const { pack, name, symbol, ptx, dimensions } = kernel;
  requireCode(kernel, device);
  return {
    name,
    symbol,
    library: join(pack.folder, pack.library.path),
    ptx: join(pack.folder, ptx?.path ?? ''),
    host: join(pack.folder, kernel.host?.libraries[SYSTEM]?.path ?? ''),
    form: FORMS.indexOf(kernel.form),
    dimensions,
    parameters: kernel.parameters.map(({ name, kind, type }) => ({
      name,
      kind: kind === 'scalar' ? 0 : kind === 'local' ? 2 : 1,
      bytes: type === 'bool' ? 1 : FACTS[type].bytes,
    })),
  };
}

function requireCode({ pack, name, ptx, host }: LoadedKernel, { backend }: Device): void {
  const onDevice = backend === 'cuda' ? ptx : pack.library;
  const file = backend === 'host' ? host?.libraries[SYSTEM] : onDevice;
  if (file) return verify(pack, file);
  if (backend === 'cuda') {
    throw refuse(pack.folder, `was built without code for NVIDIA GPUs for ${name}.`);
  }
  const remedy = HOST_SYSTEMS.includes(SYSTEM)
    ? `Build it with --host ${SYSTEM}`
    : `Packs run on ${HOST_SYSTEMS.join(', ')}.`;
  throw refuse(pack.folder, `has no code for ${SYSTEM}. ${remedy}`);
}

/** Returns the id by which the addon knows a kernel, defining the kernel there at its first use. */
export function nativeKernel(where: string, kernel: LoadedKernel, device: Device): number {
  requireCode(kernel, device);
  if (!device.supportsF64 && kernel.parameters.some(({ type }) => type === 'f64')) {
    const message = `${where}: ${device.name} has no f64 arithmetic; use the CPU device`;
    throw new RuntimeError(message, { code: 'ERR_UNSUPPORTED_FEATURE' });
  }
  return (kernel.id ??= binding().defineKernel(definitionOf(kernel, device)));
}
