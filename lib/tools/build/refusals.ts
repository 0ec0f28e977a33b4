// Refuses kernels that icpx accepts, but that would crash a device or not do what their source
// says.

import type { KernelEntry } from '../../runtime/pack/manifest';
import { recursiveKernels } from './recursion';

/** SPIR-V keeps no trace of a trap, so it is looked for in the PTX. */
const TRAP = /^\s*trap; exit;/m;

/**
 * Throws an error that names every kernel that cannot run. `modules` maps each kernel's symbol to
 * its PTX.
 */
export function requireRunnable(
  kernels: KernelEntry[],
  library: Buffer,
  modules: Map<string, string>,
): void {
  const recursive = recursiveKernels(library);
  const problems: string[] = [];
  for (const { name, symbol } of kernels) {
    const culprit = recursive.get(symbol);
    if (culprit) {
      problems.push(`${name} recurses through ${culprit}, and a kernel cannot: use a loop`);
    }
    if (TRAP.test(modules.get(symbol) ?? '')) {
      problems.push(`${name} calls __builtin_trap(), which a SYCL device ignores: use fail_if`);
    }
  }
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
