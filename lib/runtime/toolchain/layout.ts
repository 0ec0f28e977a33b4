// Finds the files that lie in the same place under a compiler's root, whether Intel's installer or
// conda put it there.

import { join } from 'node:path';
import { findFile, findProgram, pathList } from './search';
import type { Compiler } from './types';

/** The SYCL library of oneAPI 2025. Other major versions are not binary compatible with it. */
export const SYCL_LIBRARY = 'libsycl.so.8';

const LIBSPIRV = 'remangled-l64-signed_char.libspirv-nvptx64-nvidia-cuda.bc';

export function describeCompiler(
  facts: Pick<Compiler, 'source' | 'root' | 'hostFlags' | 'environment'>,
): Compiler {
  const bin = join(facts.root, 'bin');
  const libraryDir = join(facts.root, 'lib');
  return {
    ...facts,
    icpx: join(bin, 'icpx'),
    libraryDir,
    libspirv: findFile(LIBSPIRV, [join(libraryDir, 'clc')]),
    libdevice: findLibdevice(facts.root),
    tool: (name) => findProgram(name, [bin, join(bin, 'compiler'), ...pathList('PATH')]),
  };
}

// oneAPI ships no libdevice, so an installed CUDA toolkit is the other place to look.
function findLibdevice(root: string): string | undefined {
  const toolkits = [...pathList('CUDA_HOME'), ...pathList('CUDA_PATH')];
  const roots = [root, ...toolkits, '/usr/local/cuda', '/opt/cuda', '/usr/lib/cuda'];
  return findFile('nvvm/libdevice/libdevice.10.bc', roots);
}
