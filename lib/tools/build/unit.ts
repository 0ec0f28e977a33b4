// Compiles one source file to an object and to PTX, unless nothing that it reads has changed.

import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../../runtime/pack/manifest';
import type { Compiler } from '../toolchain';
import { capture, libraryFlags, ptxFlags, sourceFlags, type CompileSettings } from './icpx';
import type { Schedule } from './scheduler';
import { LIST_INPUTS, SYCL_PASSES, currentStamp, stampOf, writeStamp } from './stamp';

export interface Unit {
  source: string;
  /**
   * A hash of the flags and of every file that the source reads. It is part of each kernel's
   * symbol.
   */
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
  schedule: Schedule;
  log: (message: string) => void;
}

export async function compileUnit(source: string, context: UnitContext): Promise<Unit> {
  const { compiler, version, settings, schedule, log } = context;
  const common = sourceFlags(compiler, source, settings);
  const forPtx = ptxFlags(compiler);
  const stem = join(context.workDir, sha256(source).slice(0, 16));
  const object = `${stem}.o`;
  const ptx = forPtx && `${stem}.ptx`;
  const recipe = JSON.stringify([compiler.icpx, version, common, libraryFlags(settings), forPtx]);

  const earlier = currentStamp(`${stem}.json`, recipe);
  if (earlier && existsSync(object) && existsSync(ptx ?? object)) {
    return { source, hash: earlier.hash, object, ptx };
  }
  rmSync(`${stem}.json`, { force: true });

  const pass = (doing: string, args: string[]): Promise<{ stdout: string; stderr: string }> =>
    capture(compiler, `${doing} ${source}`, [...common, ...args, source]);
  // The inputs are listed in passes of their own, because their hash is a macro in the real passes.
  const rules: string[] = [];
  for (const flags of [...SYCL_PASSES, ...(forPtx ? [forPtx] : [])]) {
    rules.push((await schedule(() => pass('compiling', [...flags, ...LIST_INPUTS]))).stdout);
  }
  const stamp = stampOf(recipe, source, rules);
  const unit = `-DSAFE_NUMBERS_UNIT=u${stamp.hash}`;

  const compiled = await schedule(() => {
    log(`compiling ${basename(source)}`);
    return pass('compiling', [unit, ...libraryFlags(settings), '-c', '-o', object]);
  });
  if (compiled.stderr) log(compiled.stderr.trimEnd());
  if (ptx) await schedule(() => pass('compiling for NVIDIA', [unit, ...forPtx, '-w', '-o', ptx]));

  writeStamp(`${stem}.json`, stamp);
  return { source, hash: stamp.hash, object, ptx };
}
