// Checks the arguments of a kernel's bounded parameters before it starts. The kernel itself assumes
// that every value of a bounded type lies within its bounds.

import { spanOf, type Storage } from '../../columns/column';
import { FACTS, type ElementType } from '../../core/element-types';
import { failureAt } from '../../core/failures';
import type { Bounds } from '../../core/scalars';
import { Program } from '../../program/program';
import { operandsOf } from '../execution';
import type { Job } from '../job';

/**
 * The message that the C++ rule `within_bounds` would give. A scalar is checked in JavaScript, so
 * that rule never sees it.
 */
export function boundsFailure(type: ElementType, value: number | bigint): string {
  const { float, signed } = FACTS[type];
  if (float && Number.isNaN(value)) return 'bounded_float NaN value';
  return `bounded_${float ? 'float' : signed ? 'int' : 'uint'} value out of range`;
}

/** Adds a command that ends the job at the first element of an array that is outside the bounds. */
export function addBoundsCheck(job: Job, storage: Storage, [min, max]: Bounds, name: string): void {
  const { type, length } = storage;
  const program = new Program();
  const a = program.emit('load', type, { column: program.newInput() });
  const [low, high] = [program.constant(type, min), program.constant(type, max)];
  program.emit('check', type, {
    a: program.emit('apply', type, { a, rule: 'identity', low, high }),
  });
  const segments = [{ rows: length, inputs: [spanOf(storage)] }];
  job.execute({ program, segments, outputs: [] }, (failure) => {
    const operands = operandsOf(failure, [type]);
    const note = `${name} holds ${operands[0]}, and its bounds are ${min} to ${max}`;
    const { kind, row: index, message: expression } = failure;
    return failureAt(job.site, { kind, index, expression, operands, note });
  });
}
