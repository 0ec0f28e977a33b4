import { parseArgs } from 'node:util';
import { addonHas } from '../../runtime/addon';
import { binding } from '../../runtime/binding';
import { compilerOrReason, ensureCompiler, ensureRuntime } from '../toolchain';
import { buildNative, buildWithoutSycl, HOST_ONLY, SYCL_PARTS } from '../toolchain/native-build';
import { announce } from '../toolchain/run';

/**
 * Whether the addon loads. It does not if this copy was never built, or if its prebuild does not
 * suit this system.
 */
function addonLoads(): boolean {
  try {
    binding();
    return true;
  } catch {
    return false;
  }
}

/**
 * Builds the native code that this copy lacks, as far as this machine can. Resolves to whether the
 * copy then has the SYCL back end and the kernels.
 */
async function complete(): Promise<boolean> {
  const loads = addonLoads();
  if (loads && SYCL_PARTS.every(addonHas)) return true;

  const compiler = await compilerOrReason();
  if (typeof compiler === 'string') {
    if (loads) announce(`${HOST_ONLY} ${compiler}`);
    else await buildWithoutSycl(compiler);
    return false;
  }
  announce('this copy has no prebuilt kernels, so it is being built from source');
  await buildNative();
  return true;
}

export async function setup(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { compiler: { type: 'boolean' } } });
  if (values.compiler) console.log(`Compiler: ${(await ensureCompiler()).icpx}`);
  if (await complete()) {
    console.log(`SYCL runtime: ${(await ensureRuntime()).root}`);
    console.log('Ready. To try the devices: npx safe-sycl doctor');
  } else {
    console.log('Ready, with the host device alone. To try it: npx safe-sycl doctor');
  }
  return 0;
}
