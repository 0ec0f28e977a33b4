// Builds a kernel pack: what `safe-sycl build` does, and how the built-in kernels are made.

import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { sha256, type HostSystem, type KernelEntry } from '../../runtime/pack/manifest';
import { cacheDir, ensureCompiler } from '../toolchain';
import { withLock } from '../toolchain/lock';
import { describeLibrary } from './describe';
import { buildForHosts } from './host';
import { capture, libraryFlags, versionOf, type CompileSettings } from './icpx';
import { splitPtx } from './ptx';
import { doubtAbout, obstacleIn } from './ptx-defects';
import { requireRunnable } from './refusals';
import { allSettled, scheduler } from './scheduler';
import { compileUnit, type Unit, type UnitContext } from './unit';
import { requireReplaceable, writePack } from './write-pack';

export interface PackOptions extends Partial<CompileSettings> {
  sources: string[];
  out: string;
  /** Where objects are kept between builds. By default, in the per-user cache. */
  workDir?: string;
  /** Whether to compile kernels for the host too. By default, it does. */
  forHost?: boolean;
  /** The hosts to compile them for, besides Linux x64. */
  hosts?: HostSystem[];
  log?: (message: string) => void;
}

/** Builds a pack, as far as it is out of date, and resolves to its kernels' names. */
export async function buildPack(options: PackOptions): Promise<string[]> {
  const sources = [...new Set(options.sources.map((source) => resolve(source)))];
  const missing = sources.find(
    (source) => !fs.statSync(source, { throwIfNoEntry: false })?.isFile(),
  );
  if (missing) throw new Error(`there is no source file ${missing}`);
  const out = resolve(options.out);
  requireReplaceable(out);

  const compiler = await ensureCompiler();
  const { includes = [], defines = [], targets = [], flags = [], log = () => {} } = options;
  const settings = { includes: includes.map((path) => resolve(path)), defines, targets, flags };
  const workDir = resolve(options.workDir ?? join(cacheDir(), 'packs', sha256(out).slice(0, 16)));
  fs.mkdirSync(workDir, { recursive: true });

  return withLock(join(workDir, 'lock'), async () => {
    const version = await versionOf(compiler);
    const { forHost = true, hosts = [] } = options;
    const context = { compiler, version, settings, workDir, schedule: scheduler(), log };
    const units = await allSettled(sources.map((source) => compileUnit(source, context)));
    const { library, kernels } = await link(units, context);
    const modules = ptxModules(units);
    requireRunnable(kernels, fs.readFileSync(library), modules);
    dropUnfitForNvidia(modules, kernels, context);
    const onHost = forHost ? await buildForHosts(kernels, units, hosts, context) : undefined;
    writePack(out, library, kernels, modules, onHost);
    return kernels.map((kernel) => kernel.name);
  });
}

async function link(
  units: Unit[],
  { compiler, settings, workDir }: UnitContext,
): Promise<{ library: string; kernels: KernelEntry[] }> {
  const library = join(workDir, 'kernels.so');
  const record = join(workDir, 'kernels.json');
  const key = units.map((unit) => unit.hash).join();
  if (fs.existsSync(record) && fs.existsSync(library)) {
    const earlier = JSON.parse(fs.readFileSync(record, 'utf8')) as { key: string; kernels: [] };
    if (earlier.key === key) return { library, kernels: earlier.kernels };
  }
  fs.rmSync(record, { force: true });
  await capture(compiler, 'linking', [
    ...compiler.hostFlags,
    ...['-fsycl', '-fp-model=precise', ...libraryFlags(settings)],
    // The library depends on libsycl alone, and uses its own symbols even if another pack has the
    // same names.
    ...['-shared', '-static-intel', '-s', '-Wl,-Bsymbolic', '-Wl,-z,nodelete'],
    ...units.map((unit) => unit.object),
    ...['-o', library],
  ]);
  const kernels = await describeLibrary(compiler, library, workDir);
  fs.writeFileSync(`${record}.new`, JSON.stringify({ key, kernels }));
  fs.renameSync(`${record}.new`, record);
  return { library, kernels };
}

function ptxModules(units: Unit[]): Map<string, string> {
  const files = units.flatMap((unit) => unit.ptx ?? []);
  return new Map(files.flatMap((file) => [...splitPtx(fs.readFileSync(file, 'utf8'))]));
}

function dropUnfitForNvidia(
  modules: Map<string, string>,
  kernels: KernelEntry[],
  { compiler, version, log }: UnitContext,
): void {
  const doubt = compiler.libspirv
    ? doubtAbout(version)
    : 'this compiler cannot build for NVIDIA GPUs';
  if (doubt) log(`warning: ${doubt}`);
  for (const { name, symbol } of kernels) {
    const obstacle = obstacleIn(modules.get(symbol) ?? '');
    if (!obstacle) continue;
    log(`warning: ${name} will not run on NVIDIA GPUs, ${obstacle}`);
    modules.delete(symbol);
  }
}
