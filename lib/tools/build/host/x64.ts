// Builds kernels for Linux x64, with icpx. What it cannot link here needs the SYCL runtime anywhere.

import { renameSync } from 'node:fs';
import type { Compiler } from '../../toolchain';
import { authorFlags, capture, type CompileSettings } from '../icpx';
import { CODE_FLAGS, dropInitialisers, entryFlags, EXPORTS, FMA, loopsOf } from './common';

/** Either what keeps a kernel off the host, or whether it calls a function such as `sin`. */
export type Verdict = { obstacle: string } | { approximates: boolean };

// A thread has 4 MiB of stack or more, and each lane takes a copy of a kernel's private memory.
const MOST_PRIVATE_MIB = 2;
const MOST_BYTES_IN_LANES = 2 ** 16;

const FLAGS = [
  ...['-fp-model=precise', ...CODE_FLAGS, '-flto', `-Wframe-larger-than=${MOST_BYTES_IN_LANES}`],
  // Intel's own libraries are part of the runtime.
  ...['-no-intel-lib', '-fveclib=none'],
];
const IN_LANES = ['-DSAFE_SYCL_LANES', '-fiopenmp-simd', '-fvec-allow-scalar-stores'];
const LIBRARY = ['-shared', '-nostdlib', '-fuse-ld=lld', `-Wl,--version-script=${EXPORTS}`];

/** What a library may import besides the C library's math, whose names end in their version. */
const PLUMBING = /^(mem(cpy|move|set|cmp|chr)|bcmp|strlen|__tls_get_addr)$/;
const EXACT_MATH =
  /^(sqrt|floor|ceil|trunc|l*round|l*rint|nearbyint|fmod|remainder|fdim|fmin|fmax|nextafter|i?logb|ldexp|scalbl?n|frexp|modf)f?@/;

export async function compileForX64(
  compiler: Compiler,
  source: string,
  settings: CompileSettings,
  bitcode: string,
): Promise<void> {
  await capture(compiler, `compiling ${source} for the host`, [
    ...[...compiler.hostFlags, ...authorFlags(source, settings), ...FLAGS, ...entryFlags(compiler)],
    // A check in a function that is left apart keeps its kernel from running in vector lanes.
    ...['-mllvm', '-inline-threshold=100000', '-c', source, '-o', bitcode],
  ]);
}

/** On the host, SYCL's functions either call the runtime or throw its exception. */
function obstacleIn(missing: string[]): string {
  const ofSycl = missing.filter((name) => name.startsWith('sycl::'));
  const called = ofSycl.find((name) => !/exception|error_code/.test(name));
  if (!called && ofSycl.length > 0) return 'a part of SYCL that only a device has';
  const name = (called ?? missing[0]).replace(/\(.*|_V1::|\b__|_impl\b|_fail\b/g, '');
  return `a call to ${/^put(s|char)$/.test(name) ? 'printf' : name}`;
}

async function importsOf(compiler: Compiler, library: string): Promise<string[]> {
  const flags = ['--dynamic', '--undefined-only', '--demangle', '--format=just-symbols', library];
  const nm = compiler.tool('llvm-nm') ?? 'nm';
  const { stdout } = await capture(compiler, 'listing the imports', flags, nm);
  return stdout.split('\n').filter((name) => name && !PLUMBING.test(name));
}

async function verdictOn(compiler: Compiler, library: string): Promise<Verdict> {
  const imports = await importsOf(compiler, library);
  const missing = imports.filter((name) => !name.includes('@'));
  if (missing.length > 0) return { obstacle: obstacleIn(missing) };
  return { approximates: !imports.every((name) => EXACT_MATH.test(name)) };
}

/** Writes one kernel's library to `file`. */
export async function linkForX64(
  compiler: Compiler,
  kernel: string,
  bitcode: string,
  file: string,
): Promise<Verdict> {
  /** Resolves to the bytes of the library's large stack frames. */
  async function link(flags: string[], library: string): Promise<number> {
    const [doing, object] = [`linking ${kernel} for the host`, `${file}.o`];
    const command = [...compiler.hostFlags, ...LIBRARY, '-o', library];
    const inputs = [...FLAGS, ...flags, ...loopsOf(kernel), bitcode];
    const compiling = [...command, ...inputs, `-Wl,--lto-obj-path=${object}`];
    const { stderr } = await capture(compiler, doing, compiling);
    await dropInitialisers(compiler, object, '.init_array*');
    const trimmed = ['-s', '-Wl,--gc-sections,--as-needed', '-lm', '-lgcc'];
    const linking = [...command, '-no-intel-lib', object, ...trimmed];
    await capture(compiler, doing, linking);
    // The library may be loaded on musl, whose `fma` is not always correctly rounded.
    if ((await importsOf(compiler, library)).some((name) => /^fmaf?@/.test(name))) {
      await capture(compiler, doing, [...linking, '-fp-model=precise', ...CODE_FLAGS, FMA]);
    }
    const frames = [...stderr.matchAll(/stack frame size \((\d+)\)/g)];
    return frames.reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  }

  const privateBytes = await link([], file);
  if (privateBytes > MOST_PRIVATE_MIB * 2 ** 20) {
    return { obstacle: `over ${MOST_PRIVATE_MIB} MiB of private memory` };
  }
  const verdict = await verdictOn(compiler, file);
  if ('obstacle' in verdict || privateBytes > 0) return verdict;

  // Lanes are only quicker. Not every kernel suits them, and icpx crashes on some that do not.
  const quick = `${file}.lanes`;
  const suits = await link(IN_LANES, quick).then(
    async () => 'approximates' in (await verdictOn(compiler, quick)),
    () => false,
  );
  if (suits) renameSync(quick, file);
  return verdict;
}
