// Checks a launch's arguments, and gives each to its job.

import { expected, rangeError, toCount, typeError } from '../../core/arguments';
import { FACTS, type ElementType } from '../../core/element-types';
import { failureAt, KIND } from '../../core/failures';
import { bitsOf, isScalar, readElement, toElement, type Bounds } from '../../core/scalars';
import { Access } from '../../program/format';
import { toStorage } from '../arrays';
import type { Job } from '../job';
import type { ParameterEntry } from '../pack/manifest';
import { addBoundsCheck, boundsFailure } from './bounds';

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

export function toArgument(job: Job, parameter: ParameterEntry, value: unknown): number | bigint {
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
