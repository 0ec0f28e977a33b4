// The `safe-sycl` command.

import { build } from './build';
import { doctor } from './doctor';
import { setup } from './setup';

const USAGE = `Usage: safe-sycl <command>

  setup [--compiler]       Install the SYCL runtime, which some kernels and Intel GPUs need;
                           with --compiler, also what builds kernel packs
  doctor [--json]          Show the toolchain and the devices, and try each device
  build FILES --out DIR    Compile C++ kernels into a pack
      -I, --include DIR        Search DIR for headers
      -D, --define NAME[=V]    Define a macro
      --host SYSTEM            Also compile for linux-arm64 or darwin-arm64
      --target TARGET          Also compile ahead of time, as for spir64_x86_64 or intel_gpu_pvc
`;

const COMMANDS: Record<string, (args: string[]) => Promise<number>> = { setup, doctor, build };

/** Resolves to the exit status: 1 for a failure, 2 for a command line that makes no sense. */
export async function main(argv: string[]): Promise<number> {
  const [command = '', ...args] = argv;
  if (command === 'help' || argv.some((word) => word === '--help' || word === '-h')) {
    process.stdout.write(USAGE);
    return 0;
  }
  if (!Object.hasOwn(COMMANDS, command)) {
    process.stderr.write(`${command && `safe-sycl: unknown command '${command}'\n\n`}${USAGE}`);
    return 2;
  }
  try {
    return await COMMANDS[command](args);
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const misused = code?.startsWith('ERR_PARSE_ARGS');
    process.stderr.write(`safe-sycl ${command}: ${message}\n${misused ? `\n${USAGE}` : ''}`);
    return misused ? 2 : 1;
  }
}
