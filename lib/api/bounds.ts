// Limits given at run time, as the bounded types have at compile time.

import { expected, rangeError } from '../core/arguments';
import type { ColumnFacts } from '../runtime/columns';
import { FACTS, type ElementType } from '../core/element-types';
import type { Job } from '../runtime/job';
import { toElement } from '../core/scalars';
import { addMap } from './map';
import { TABLE } from '../core/operations';

export type Bounds = [min: number | bigint, max: number | bigint];

export function toBounds(what: string, type: ElementType, value: unknown): Bounds {
  if (!Array.isArray(value) || value.length !== 2) throw expected(what, '[min, max]', value);
  const min = toElement(`${what}: min`, type, value[0]);
  const max = toElement(`${what}: max`, type, value[1]);
  if (min <= max) return [min, max];
  throw rangeError(`${what} must be in order and not NaN (got ${min} to ${max})`);
}

/** The words of rules::within_bounds, for a scalar that never reaches the device. */
export function boundsFailure(type: ElementType, value: number | bigint): string {
  const { float, signed } = FACTS[type];
  if (float && Number.isNaN(value)) return 'bounded_float NaN value';
  return `bounded_${float ? 'float' : signed ? 'int' : 'uint'} value out of range`;
}

/** Adds a step that ends the job at the first element of an array that is outside the bounds. */
export function addBoundsCheck(
  job: Job,
  column: ColumnFacts,
  region: number,
  bounds: Bounds,
  name: string,
): void {
  addMap(job, {
    rule: 'identity',
    row: TABLE.identity,
    type: column.type,
    length: column.length,
    arrays: [region],
    scalars: [0n],
    bounds,
    note: ([value]) => `${name} holds ${value}, and its bounds are ${bounds[0]} to ${bounds[1]}`,
  });
}
