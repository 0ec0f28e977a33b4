// Compiles one source file to an object and to PTX, unless nothing that it reads has changed.

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../../runtime/pack/manifest';
import type { Compiler } from '../toolchain';
import { capture, libraryFlags, ptxFlags, sourceFlags, type CompileSettings } from './icpx';

export interface Unit {
  /** Of the flags and of every file read. Kernel names carry it. */
  hash: string;
  object: string;
  ptx: string | undefined;
}

export interface UnitContext {
  compiler: Compiler;
  version: string;
  settings: CompileSettings;
  workDir: string;
  /** Runs a compiler pass when a core is free. */
  schedule: <T>(pass: () => Promise<T>) => Promise<T>;
  log: (message: string) => void;
}

interface Stamp {
  hash: string;
  inputs: string[];
}

/** Preprocesses as the host's pass does, which would first compile all of the device code. */
const AS_HOST = ['-fsycl-device-only', '-U__SYCL_DEVICE_ONLY__', '-U__SPIR__'];

export async function compileUnit(source: string, context: UnitContext): Promise<Unit> {
  const { compiler, version, settings, schedule, log } = context;
  const common = sourceFlags(compiler, source, settings);
  const forPtx = ptxFlags(compiler);
  const stem = join(context.workDir, sha256(source).slice(0, 16));
  const object = `${stem}.o`;
  const ptx = forPtx && `${stem}.ptx`;
  const recipe = JSON.stringify([compiler.icpx, version, common, libraryFlags(settings), forPtx]);

  const earlier = readStamp(`${stem}.json`);
  if (earlier && [object, ptx ?? object, ...earlier.inputs].every((file) => existsSync(file))) {
    if (hashOf(recipe, earlier.inputs) === earlier.hash) return { hash: earlier.hash, object, ptx };
  }
  rmSync(`${stem}.json`, { force: true });

  const pass = (doing: string, args: string[]): Promise<{ stdout: string; stderr: string }> =>
    capture(compiler, `${doing} ${source}`, [...common, ...args, source]);
  // The hash has to be known before the real passes, and each of them may read headers of its own.
  const read = new Set([source]);
  for (const flags of [['-fsycl-device-only'], AS_HOST, ...(forPtx ? [forPtx] : [])]) {
    const listing = await schedule(() => pass('compiling', [...flags, '-w', '-MM', '-MT', 'x']));
    parseDependencies(listing.stdout).forEach((file) => read.add(file));
  }
  const inputs = [...read];
  const hash = hashOf(recipe, inputs);
  const unit = `-DSAFE_NUMBERS_UNIT=u${hash}`;

  const compiled = await schedule(() => {
    log(`compiling ${basename(source)}`);
    return pass('compiling', [unit, ...libraryFlags(settings), '-c', '-o', object]);
  });
  if (compiled.stderr) log(compiled.stderr.trimEnd());
  if (ptx) await schedule(() => pass('compiling for NVIDIA', [unit, ...forPtx, '-w', '-o', ptx]));

  writeFileSync(`${stem}.json`, JSON.stringify({ hash, inputs } satisfies Stamp));
  return { hash, object, ptx };
}

function hashOf(recipe: string, inputs: string[]): string {
  const contents = inputs.map((file) => sha256(readFileSync(file)));
  return sha256(JSON.stringify([recipe, inputs, contents])).slice(0, 16);
}

function readStamp(path: string): Stamp | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Stamp;
  } catch {
    return undefined;
  }
}

/** The files of a make rule, in which a space is `\ `, a hash `\#` and a dollar `$$`. */
function parseDependencies(rule: string): string[] {
  const words = rule.replaceAll('\\\n', ' ').match(/(?:\\.|\S)+/g) ?? [];
  const files = words.map((word) => word.replace(/\\([ #])|\$(\$)/g, '$1$2'));
  return files.filter((file) => existsSync(file));
}
