// Asks a freshly linked library what kernels it holds. An embedded cache_config is a run-time value,
// so the library has to be run; a small program does that, which keeps the author's code out of Node.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  CACHE_CONFIGS,
  FORMS,
  type Feature,
  type KernelEntry,
  type ParameterEntry,
} from '../../runtime/pack/manifest';
import type { Compiler } from '../toolchain';
import { capture } from './icpx';

/** One line printed by kernel/registry.hpp. */
interface Printed {
  name: string;
  symbol: string;
  form: number;
  dimensions: number;
  cache: number;
  names: string;
  features: Feature[];
  parameters: (Pick<ParameterEntry, 'kind' | 'type'> & { lower?: string; upper?: string })[];
}

const PROGRAM = `#include <dlfcn.h>
#include <stdio.h>
int main(int, char** arguments) {
  void* library = dlopen(arguments[1], RTLD_NOW);
  if (!library) return fputs(dlerror(), stderr), 1;
  if (void* print = dlsym(library, "safe_numbers_print_kernels")) ((void (*)())print)();
}
`;

export async function describeLibrary(
  compiler: Compiler,
  library: string,
  workDir: string,
): Promise<KernelEntry[]> {
  const program = join(workDir, 'describe');
  writeFileSync(`${program}.cpp`, PROGRAM);
  // --disable-new-dtags writes DT_RPATH, which unlike DT_RUNPATH also applies to the libraries that
  // the program opens.
  const rpath = ['-Xlinker', '--disable-new-dtags', '-Xlinker', `-rpath=${compiler.libraryDir}`];
  const args = [...compiler.hostFlags, `${program}.cpp`, '-o', program, '-ldl', ...rpath];
  await capture(compiler, 'building the pack reader', args);
  const { stdout } = await capture(compiler, 'loading the library', [library], program);

  const lines = stdout.split('\n').filter((line) => line.startsWith('{"name":'));
  const kernels = lines.map((line) => toEntry(JSON.parse(line) as Printed));
  if (kernels.length === 0) {
    throw new Error('the sources export no kernel: add SAFE_NUMBERS_KERNEL(name, parameters...);');
  }
  requireDistinct(kernels, 'kernels');
  return kernels.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function toEntry(printed: Printed): KernelEntry {
  const names = printed.names.split(',').map((name) => name.trim());
  const parameters = printed.parameters.map(({ kind, type, lower, upper }, i): ParameterEntry => ({
    name: names[i],
    kind,
    type,
    bounds: lower && upper ? [lower, upper] : undefined,
  }));
  requireDistinct(parameters, `parameters of ${printed.name}`);
  return {
    name: printed.name,
    symbol: printed.symbol,
    form: FORMS[printed.form],
    dimensions: printed.dimensions,
    parameters,
    needs: printed.features,
    cacheConfig: CACHE_CONFIGS[printed.cache],
  };
}

function requireDistinct(named: { name: string }[], what: string): void {
  const seen = new Set<string>();
  for (const { name } of named) {
    if (seen.has(name)) throw new Error(`two ${what} are named ${name}`);
    seen.add(name);
  }
}
