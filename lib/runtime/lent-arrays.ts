// Arrays that a call needs only while it runs are used again. V8 answers some tens of megabytes of new buffers with a
// full collection, and marking a heap of millions of strings takes longer than numbering them.

import { arrayOver, type HostArray } from '../columns/host-arrays';
import { FACTS } from '../core/element-types';
import { newResultArray } from './results';

const LEAST_KEPT_BYTES = 2 ** 16;
const MOST_KEPT = 16;

/** Held weakly, so that they cost nothing once the program has turned to other work. */
let spare: WeakRef<ArrayBufferLike>[] = [];

/** It may hold what an earlier call left. */
export function lendArray<T extends 'u8' | 'u32'>(
  what: string,
  type: T,
  length: number,
): HostArray<T> {
  const bytes = FACTS[type].bytes * length;
  for (let i = 0; i < spare.length && bytes >= LEAST_KEPT_BYTES; i++) {
    const buffer = spare[i].deref();
    if (!buffer || buffer.byteLength % FACTS[type].bytes !== 0) continue;
    if (buffer.byteLength < bytes || buffer.byteLength > 2 * bytes) continue;
    spare.splice(i, 1);
    return arrayOver(type, buffer as ArrayBuffer).subarray(0, length) as HostArray<T>;
  }
  return newResultArray(what, type, length);
}

/** Nothing may use the array any more. */
export function giveBack(array: ArrayBufferView): void {
  if (array.byteLength < LEAST_KEPT_BYTES) return;
  spare = [new WeakRef(array.buffer), ...spare.slice(0, MOST_KEPT - 1)];
}
