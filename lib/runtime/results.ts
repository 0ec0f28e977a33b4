// New arrays in host memory for jobs to fill.

import { FACTS, type ElementType } from '../core/element-types';
import { arrayOver, newHostArray, type HostArray } from '../columns/host-arrays';
import { binding } from './binding';

/** Below this many bytes, zeroing a new array costs less than the call that takes one from the pool. */
const POOLED_FROM = 16 * 2 ** 10;

/** It may hold an earlier result, so it must be written in full before anyone sees it. */
export function newResultArray<T extends ElementType>(
  where: string,
  type: T,
  length: number,
): HostArray<T> {
  const bytes = length * FACTS[type].bytes;
  const buffer = bytes >= POOLED_FROM ? binding().resultBuffer(bytes) : undefined;
  return buffer ? arrayOver(type, buffer) : newHostArray(where, type, length);
}
