// Arrays for the numbers of rows are used again. V8 answers some tens of megabytes of new buffers with a
// full collection, and marking a heap of millions of strings takes longer than numbering them.

import { newResultArray } from '../../runtime/results';

const LEAST_KEPT_BYTES = 2 ** 16;
const MOST_KEPT = 16;

/** Held weakly, so that they cost nothing once the program has turned to other work. */
let spare: WeakRef<ArrayBufferLike>[] = [];

/** It may hold earlier numbers. */
export function lendNumbers(what: string, length: number): Uint32Array {
  const bytes = 4 * length;
  for (let i = 0; i < spare.length && bytes >= LEAST_KEPT_BYTES; i++) {
    const buffer = spare[i].deref();
    if (!buffer || buffer.byteLength < bytes || buffer.byteLength > 2 * bytes) continue;
    spare.splice(i, 1);
    return new Uint32Array(buffer, 0, length);
  }
  return newResultArray(what, 'u32', length);
}

export function giveBack(numbers: Uint32Array): void {
  if (numbers.byteLength < LEAST_KEPT_BYTES) return;
  spare = [new WeakRef(numbers.buffer), ...spare.slice(0, MOST_KEPT - 1)];
}
