import { parseArgs } from 'node:util';
import { INCLUDE_DIR } from '../build/icpx';
import { devices, searchAll, type Device } from '../../runtime/devices';
import { OverflowError, RuntimeError } from '../../core/errors';
import { add } from '../../api/catalogue';
import type { Capabilities, SubGroupProbe } from '../../runtime/probe';
import { Queue } from '../../runtime/queue';
import { unsupportedPlatform } from '../../runtime/toolchain/platform';
import { findCompiler, findRuntime, passedOver } from '../toolchain';

type Examined = Device &
  Partial<Omit<Capabilities, 'probeError'>> & {
    problem: string | null;
    subGroups?: SubGroupProbe | null;
    probeProblem?: string;
  };

interface Report {
  compiler: string | null;
  /** The flags that the compiler needs to build a user's own SYCL program. */
  compilerFlags: string[];
  runtime: string | null;
  includeDir: string;
  devices: Examined[];
  notes: string[];
}

/**
 * Examines a device's sub-groups. The host borrows a SYCL CPU device to run work-groups, so
 * without one the result is empty.
 */
async function subGroupsOf(queue: Queue): Promise<Partial<Examined>> {
  try {
    const { probeError, ...capabilities } = await queue.capabilities();
    const subGroups = probeError ? null : await queue.probeSubGroups();
    return { subGroups, ...capabilities, probeProblem: probeError?.message };
  } catch (error) {
    if (error instanceof RuntimeError && error.code === 'ERR_NO_DEVICE') return {};
    throw error;
  }
}

/** A device works if it catches an overflow, at the right element. */
async function examine(device: Device): Promise<Examined> {
  let queue: Queue | undefined;
  try {
    queue = new Queue(device);
    const outcome: unknown = await add(Uint8Array.of(1, 255), 1, { queue }).catch(
      (error: unknown) => error,
    );
    if (!(outcome instanceof OverflowError && outcome.index === 1)) {
      throw outcome instanceof Error ? outcome : new Error('it missed an overflow');
    }
    return { ...device, problem: null, ...(await subGroupsOf(queue)) };
  } catch (error) {
    return { ...device, problem: (error as Error).message };
  } finally {
    queue?.dispose();
  }
}

async function investigate(): Promise<Report> {
  const compiler = findCompiler();
  const report: Report = {
    compiler: compiler?.icpx ?? null,
    compilerFlags: compiler ? [...compiler.hostFlags, `-Wl,-rpath,${compiler.libraryDir}`] : [],
    runtime: findRuntime()?.root ?? null,
    includeDir: INCLUDE_DIR,
    devices: [],
    notes: [],
  };
  try {
    report.notes = searchAll().flatMap(({ problem }) => problem ?? []);
    // If no runtime was found, the notes above already say that oneAPI is too old.
    const tooOld = report.runtime && passedOver();
    if (tooOld) report.notes.push(tooOld);
    report.devices = await Promise.all(devices().map(examine));
  } catch (error) {
    report.notes.push((error as Error).message);
  }
  return report;
}

function describeProbe(probe: SubGroupProbe | null | undefined): string {
  if (!probe) return 'no sub-groups';
  const { width, failingShape } = probe;
  const shuffles = failingShape
    ? 'without warp_shuffle, which only some kernel packs ask for'
    : 'with warp_shuffle';
  return `sub-groups of ${width}, ${shuffles}`;
}

function describeState(device: Examined): string {
  const { backend, computeUnits, problem, subGroups, probeProblem } = device;
  if (problem) return `does not work: ${problem}`;
  if (backend !== 'host' && probeProblem) return `works; no sub-groups (${probeProblem})`;
  if (backend !== 'host') return `works; ${describeProbe(subGroups)}`;
  const threads = computeUnits === 1 ? '1 thread' : `${computeUnits} threads`;
  const grouped = subGroups === undefined ? 'need' : 'run on';
  return `works; ${threads}; kernels with work-groups ${grouped} the SYCL CPU device`;
}

function summary({ devices }: Report): string {
  const broken = devices.filter(({ problem }) => problem).map(({ id }) => id);
  if (broken.length === devices.length) return 'safe-sycl cannot run here: no device works.';
  if (broken.length > 0) return `safe-sycl can run here, but not on ${broken.join(' or ')}.`;
  return 'All is well: every device that was found works.';
}

function print(report: Report): void {
  console.log(`${summary(report)}\n`);
  const none = (who: string, command: string): string =>
    `none; only ${who} need it (${unsupportedPlatform() ? 'not for this system' : command})`;
  console.log(
    `Runtime:  ${report.runtime ?? none('some kernel packs and Intel GPUs', 'npx safe-sycl setup')}`,
  );
  console.log(
    `Compiler: ${report.compiler ?? none('kernel authors', 'npx safe-sycl setup --compiler')}`,
  );
  console.log(`Headers:  ${report.includeDir}`);
  console.log(`Devices:${report.devices.length === 0 ? '  none' : ''}`);
  for (const device of report.devices) {
    const { id, type, name, memoryBytes } = device;
    console.log(`  ${id}  ${type}  ${name}, ${(memoryBytes / 2 ** 30).toFixed(0)} GiB`);
    console.log(`    ${describeState(device)}`);
  }
  if (report.notes.length === 0) return;
  console.log(report.devices.length === 0 ? 'Why:' : 'Optional, and not available here:');
  for (const note of report.notes) console.log(`  ${note}`);
}

/** Prints the report, and resolves to the exit status: 0 if at least one device works. */
export async function doctor(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { json: { type: 'boolean' } } });
  const report = await investigate();
  if (values.json) console.log(JSON.stringify(report, null, 2));
  else print(report);
  return report.devices.some(({ problem }) => !problem) ? 0 : 1;
}
