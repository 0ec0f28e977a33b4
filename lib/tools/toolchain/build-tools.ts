// The programs that build the addon: those of a SYCL toolchain, or the system's own.

import { findProgram } from '../../runtime/toolchain/search';
import type { Compiler } from '../../runtime/toolchain/types';
import type { BuildTools } from './cmake';

export function syclTools(compiler: Compiler): BuildTools {
  const required = (name: string): string => {
    const path = compiler.tool(name);
    if (path) return path;
    throw new Error(
      `Building safe-sycl needs ${name}, which is not on PATH. Install it, or set ` +
        'SAFE_SYCL_TOOLCHAIN=conda to use a toolchain that includes it.',
    );
  };
  return {
    cxx: compiler.icpx,
    flags: compiler.hostFlags,
    cmake: required('cmake'),
    generator: 'Ninja',
    make: required('ninja'),
    environment: compiler.environment,
  };
}

/** Finds the system's build tools. The compiler is $CXX, g++ or clang++. */
export function systemTools(): BuildTools {
  if (process.platform === 'win32') {
    throw new Error(
      'safe-sycl cannot be compiled on Windows. The published package has an addon for x64.',
    );
  }
  const compiler = process.env.CXX;
  const cxx = compiler ? findProgram(compiler) : (findProgram('g++') ?? findProgram('clang++'));
  const cmake = findProgram('cmake');
  const ninja = findProgram('ninja');
  const make = ninja ?? findProgram('make');
  if (cxx && cmake && make) {
    const generator = ninja ? 'Ninja' : 'Unix Makefiles';
    return { cxx, flags: [], cmake, generator, make, environment: {} };
  }
  const missing = [
    cxx ? [] : compiler ? `the compiler '${compiler}'` : 'a C++20 compiler (g++ or clang++)',
    cmake ? [] : 'cmake',
    make ? [] : 'make or ninja',
  ].flat();
  throw new Error(`Building the host device needs what is not on PATH: ${missing.join(', ')}.`);
}
