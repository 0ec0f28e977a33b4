// Converts an exact numeral to a decimal or a float, rounding only once.

import type { FloatType } from '../core/element-types';
import type { Numeral } from './numerals';
import type { Rounding } from '../core/operations';

/** `lost` is the digits being dropped. They end in one that is not zero, so '5' alone is a tie. */
function roundsAway(rounding: Rounding, negative: boolean, kept: bigint, lost: string): boolean {
  switch (rounding) {
    case 'toward_zero':
      return false;
    case 'floor':
      return negative;
    case 'ceiling':
      return !negative;
    case 'half_away_from_zero':
      return lost >= '5';
    case 'half_to_even':
      return lost === '5' ? kept % 2n === 1n : lost > '5';
  }
}

/** The numeral in units of `scale`, or undefined if digits would be lost and there is no rounding. */
export function toUnscaled(
  { negative, digits, exponent }: Numeral,
  scale: number,
  rounding: Rounding | undefined,
): bigint | undefined {
  const zeros = exponent + scale;
  let size: bigint;
  if (zeros >= 0) {
    size = BigInt(digits + '0'.repeat(zeros));
  } else {
    if (!rounding) return undefined;
    size = BigInt(digits.slice(0, zeros));
    if (roundsAway(rounding, negative, size, digits.slice(zeros).padStart(-zeros, '0'))) size++;
  }
  return negative ? -size : size;
}

const f32Below = (double: number): number => Math.fround(double * (1 - Number.EPSILON));
const f32Above = (double: number): number => Math.fround(double * (1 + Number.EPSILON));

/** Whether every number that rounds to this double also rounds to one f32. */
export function settlesF32(double: number): boolean {
  return f32Below(double) === f32Above(double);
}

/**
 * Rounding to a double may land on the midpoint of two f32 values, and a second rounding would then
 * take it for a tie. So close to a midpoint, the digits themselves decide.
 */
function nearestF32({ digits, exponent }: Numeral, double: number): number {
  if (settlesF32(double)) return Math.fround(double);
  const [below, above] = [f32Below(double), f32Above(double)];
  const midpoint = (below + Math.min(above, 2 ** 128)) / 2;
  // Every midpoint is a multiple of 2^-150, so scaling by 2^150 lets bigints compare the two exactly.
  const excess =
    (BigInt(digits + '0'.repeat(Math.max(exponent, 0))) << 150n) -
    BigInt(midpoint * 2 ** 150) * 10n ** BigInt(Math.max(-exponent, 0));
  return excess === 0n ? Math.fround(midpoint) : excess < 0n ? below : above;
}

/** The float nearest to a numeral, with ties to even. It may be zero or infinite. */
export function nearestFloat(numeral: Numeral, type: FloatType): number {
  const double = Number(`${numeral.digits || 0}e${numeral.exponent}`);
  const size = type === 'f32' ? nearestF32(numeral, double) : double;
  return numeral.negative ? -size : size;
}
