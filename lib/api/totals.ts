// Reads the folds of native/kernels/folds.hpp.

import { FACTS, type ElementType, type Value } from '../core/element-types';
import { readElement } from '../core/scalars';

export type Fold = 'sum' | 'dot' | 'extremes';

/** float_sum::scale */
const SCALE = 2 ** 48;

/** The size of a fold's struct, rounded up to whole words. */
export function foldBytes(fold: Fold, type: ElementType): number {
  const { bytes, float } = FACTS[type];
  if (fold === 'extremes') return Math.max(2 * bytes, 8);
  if (float) return 4 * bytes;
  return 8 * (Math.max(((fold === 'dot' ? 2 : 1) * bytes) / 4, 1) + 1);
}

export function exactTotal(fold: Uint8Array): bigint {
  const words = new BigInt64Array(fold.buffer, fold.byteOffset, fold.length / 8);
  return words.reduceRight((high, word) => (high << 32n) + word, 0n);
}

/** The sum divided by `divisor`, in double precision. It is infinite only if that is too large. */
export function floatTotal(type: ElementType, fold: Uint8Array, divisor = 1): number {
  const part = (i: number): number =>
    readElement(type, fold.subarray(i * FACTS[type].bytes)) as number;
  const [small, scaled] = [part(0) + part(1), part(2) + part(3)];
  const total = scaled * SCALE + small;
  return Number.isFinite(total) ? total / divisor : ((scaled + small / SCALE) / divisor) * SCALE;
}

export function extreme<T extends ElementType>(
  type: T,
  fold: Uint8Array,
  greatest: boolean,
): Value<T> {
  const { bytes, float } = FACTS[type];
  const key = fold.slice(greatest ? bytes : 0, greatest ? 2 * bytes : bytes);
  // A negative float's key has all but its sign inverted.
  const inverted = float && key[bytes - 1] >= 0x80;
  return readElement(
    type,
    inverted ? key.map((byte, i) => byte ^ (i < bytes - 1 ? 0xff : 0x7f)) : key,
  );
}

/** The nearest double to the quotient. A last set bit stands for any remainder, so it rounds once. */
export function nearestQuotient(total: bigint, count: number): number {
  const scaled = (total < 0n ? -total : total) << 128n;
  const quotient = (scaled / BigInt(count)) | (scaled % BigInt(count) === 0n ? 0n : 1n);
  return Number(total < 0n ? -quotient : quotient) / 2 ** 128;
}
