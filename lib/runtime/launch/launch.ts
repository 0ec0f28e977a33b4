// Launches a kernel of a user's pack.

import {
  expected,
  rangeError,
  toCount,
  toOptions,
  toSignal,
  typeError,
} from '../../core/arguments';
import { toStorage } from '../arrays';
import type { JobQueue } from '../job-queue';
import { FACTS, type ElementType } from '../../core/element-types';
import { deviceError, failureAt, KIND } from '../../core/failures';
import { Job } from '../job';
import { Access } from '../../program/format';
import { addBoundsCheck, boundsFailure } from './bounds';
import { resolveKernel } from '../pack/load';
import type { ParameterEntry } from '../pack/manifest';
import { bitsOf, isScalar, readElement, toElement, type Bounds } from '../../core/scalars';
import { toShape } from './shape';

function boundsOf({ bounds }: ParameterEntry, type: ElementType): Bounds | undefined {
  const read = (hex: string): number | bigint => {
    const limit = readElement(type, Buffer.from(hex, 'hex'));
    return FACTS[type].float ? limit : BigInt(limit);
  };
  return bounds && [read(bounds[0]), read(bounds[1])];
}

function toScalarBits(
  job: Job,
  parameter: ParameterEntry,
  type: ElementType,
  value: unknown,
): bigint {
  const bounds = boundsOf(parameter, type);
  const inside = (x: number | bigint): boolean => !bounds || (x >= bounds[0] && x <= bounds[1]);
  // A float is compared with the bounds after it is rounded to its type. An integer is compared
  // first, so that one too large for its type is reported as out of bounds.
  const element =
    isScalar(value) && !FACTS[type].float && !inside(value)
      ? value
      : toElement(`${job.where}: ${parameter.name}`, type, value);
  if (!bounds || inside(element)) return bitsOf(type, element);
  const note = `${parameter.name} is ${element}, and its bounds are ${bounds[0]} to ${bounds[1]}`;
  const facts = { kind: KIND.domain, index: -1, expression: boundsFailure(type, element), note };
  throw failureAt(job.site, { ...facts, operands: [element] });
}

function toArgument(job: Job, parameter: ParameterEntry, value: unknown): number | bigint {
  const { name, kind, type } = parameter;
  const what = `${job.where}: ${name}`;
  if (value === undefined) throw typeError(`${job.where}: the argument '${name}' is missing`);
  if (type === 'bool') {
    if (typeof value !== 'boolean') throw expected(what, 'a boolean', value);
    return BigInt(value);
  }
  if (kind === 'scalar') return toScalarBits(job, parameter, type, value);
  if (kind === 'local') {
    const length = toCount(`${what}, the length of a local array,`, value);
    const [bytes, limit] = [length * FACTS[type].bytes, job.device.localMemoryBytes];
    if (bytes <= limit) return length;
    throw rangeError(
      `${what}: local memory of ${bytes} bytes exceeds the device's limit of ${limit}`,
    );
  }
  // An `out` array goes to the device too, so that elements the kernel skips keep their values.
  const column = toStorage(what, value, type);
  const region = job.attach(column, Access.read | (kind === 'in' ? 0 : Access.written));
  const bounds = boundsOf(parameter, type);
  if (bounds && kind !== 'out') addBoundsCheck(job, column, bounds, name);
  return region;
}

/** Throws at once for a bad argument. The promise rejects with the launch's own error. */
export function launch(
  method: string,
  jobQueue: JobQueue,
  handle: unknown,
  args: unknown,
  options: unknown,
): Promise<void> {
  const kernel = resolveKernel(method, handle);
  jobQueue.requireOpen(kernel.name);
  const device = jobQueue.openKernelDevice(kernel.name);
  const { signal, ...shape } = toShape(kernel.name, options, kernel, device);
  const job = new Job(kernel.name, jobQueue, device, toSignal(kernel.name, signal));
  const given = toOptions(
    kernel.name,
    args,
    kernel.parameters.map(({ name }) => name),
    'argument',
  );

  if (kernel.needs.includes('warp_shuffle')) job.probe();
  const values = kernel.parameters.map((parameter) =>
    toArgument(job, parameter, given[parameter.name]),
  );
  job.launch(kernel, values, {
    ...shape,
    trap: jobQueue.listener?.trap,
    explain: ({ kind, index, file, line, message }) => {
      const workItem = index < 0 ? index : index % (shape.range.at(-1) ?? 1);
      return deviceError({ kind, index, workItem, file, line, expression: message });
    },
  });
  return job.run().then(() => {});
}
