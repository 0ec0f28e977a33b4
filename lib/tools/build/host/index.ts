// Makes a small library for each kernel that a host can run with no SYCL runtime, and for each system.

import * as fs from 'node:fs';
import { join } from 'node:path';
import type { HostSystem, KernelEntry } from '../../../runtime/pack/manifest';
import { allSettled } from '../scheduler';
import type { Unit, UnitContext } from '../unit';
import { compileForArm, linkForArm, type ArmSystem } from './arm64';
import { Store } from './store';
import { compileForX64, linkForX64, type Verdict } from './x64';

export interface HostCode {
  approximates: boolean;
  files: Partial<Record<HostSystem, string>>;
}

/** If a source does not compile, its kernels still run through the runtime, so that is only a warning. */
function bitcodeOf(
  { hash, source }: Unit,
  store: Store,
  { compiler, settings, schedule, log }: UnitContext,
): Promise<string | undefined> {
  const compile = async (file: string): Promise<void> => {
    // A task that throws would keep the scheduler from starting any other.
    const error = await schedule(() =>
      compileForX64(compiler, source, settings, file).catch((cause: Error) => cause),
    );
    if (!error) return;
    log(`warning: ${error.message}`);
    throw error;
  };
  return store.file([hash, 'bc'], compile).catch(() => undefined);
}

/** A kernel's libraries, or what keeps it from having any. */
async function codeOf(
  { name, symbol, form, needs }: KernelEntry,
  unit: Unit | undefined,
  others: ArmSystem[],
  store: Store,
  context: UnitContext,
): Promise<HostCode | string> {
  const { compiler, settings, schedule } = context;
  if (form === 'nd_range') return 'work-groups';
  if (needs.length > 0) return needs.join(' and ');
  const bitcode = unit && (await bitcodeOf(unit, store, context));
  if (!unit || !bitcode) return 'code that does not compile for the host';

  const x64 = await store.file([symbol, 'so'], (file) =>
    schedule(() => linkForX64(compiler, name, bitcode, file)),
  );
  const verdict = JSON.parse(fs.readFileSync(`${x64}.json`, 'utf8')) as Verdict;
  if ('obstacle' in verdict) return verdict.obstacle;

  const files: HostCode['files'] = { 'linux-x64': x64 };
  for (const system of others) {
    const object = await store.file([unit.hash, system, 'o'], (file) =>
      schedule(() => compileForArm(compiler, system, unit.source, settings, file)),
    );
    files[system] = await store.file([symbol, system, 'so'], (file) =>
      schedule(() => linkForArm(compiler, system, name, object, file)),
    );
  }
  return { ...verdict, files };
}

/** Maps kernels' names to their libraries, and tells the author which have none, and why. */
export async function buildForHosts(
  kernels: KernelEntry[],
  units: Unit[],
  systems: HostSystem[],
  context: UnitContext,
): Promise<Map<string, HostCode>> {
  const store = new Store(join(context.workDir, 'host'));
  const others = systems.filter((system) => system !== 'linux-x64');
  const outcomes = await allSettled(
    kernels.map((kernel) => {
      const unit = units.find(({ hash }) => kernel.symbol.includes(hash));
      return codeOf(kernel, unit, others, store, context);
    }),
  );
  store.dropUnused();

  const built = new Map<string, HostCode>();
  const byObstacle = new Map<string, string[]>();
  outcomes.forEach((outcome, i) => {
    const { name } = kernels[i];
    if (typeof outcome === 'object') built.set(name, outcome);
    else byObstacle.set(outcome, [...(byObstacle.get(outcome) ?? []), name]);
  });
  for (const [why, names] of byObstacle) {
    context.log(`note: a CPU needs the SYCL runtime for ${names.join(', ')}, because of ${why}`);
  }
  return built;
}
