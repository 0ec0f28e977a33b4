// A column of exact decimals: whole numbers in an array, and a type that places the point.

import { expected } from '../core/arguments';
import { isDecimalType, type DecimalType } from '../core/decimal-type';
import { formatDecimal, shortFormatter } from '../text/decimal-text';
import { hostFacts } from './host-arrays';
import { UnscaledArray, unscaledParts, type Formatter } from './unscaled-array';
import type { Int128Array } from './wide-arrays';

export interface DecimalParts {
  readonly type: DecimalType;
  readonly unscaled: BigInt64Array | Int128Array;
}

/** Undefined unless the value is a DecimalArray. */
export function decimalParts(value: unknown): DecimalParts | undefined {
  const parts = unscaledParts(value);
  return isDecimalType(parts?.type) ? (parts as DecimalParts) : undefined;
}

function decimalFormatter({ scale }: DecimalType): Formatter {
  let short: ((value: number) => string) | undefined;
  return (value) =>
    typeof value === 'number'
      ? (short ??= shortFormatter(scale))(value)
      : formatDecimal(value, scale);
}

/**
 * Elements are read as strings, with `at` or by iterating. `column` makes one from text.
 *
 *     [...new DecimalArray(BigInt64Array.of(1999n), decimal(15, 2))]; // [ '19.99' ]
 */
export class DecimalArray extends UnscaledArray<DecimalType, BigInt64Array | Int128Array> {
  /** Shares the memory of `unscaled`, and does not look at its values. */
  constructor(unscaled: BigInt64Array | Int128Array, type: DecimalType) {
    const what = 'DecimalArray: the unscaled values';
    const storage = hostFacts(what, unscaled)?.type;
    if (storage !== 'i64' && storage !== 'i128') {
      throw expected(what, 'a BigInt64Array or an Int128Array', unscaled);
    }
    if (!isDecimalType(type)) {
      throw expected('DecimalArray: the type', 'made by decimal(precision, scale)', type);
    }
    super('DecimalArray', { type, unscaled }, type, () => decimalFormatter(type));
    // So that `array[0] = '1'` throws in strict code, instead of adding a property in silence.
    if (new.target === DecimalArray) Object.preventExtensions(this);
  }

  /** A view of the same memory. */
  subarray(start?: number, end?: number): DecimalArray {
    return new DecimalArray(this.unscaled.subarray(start, end), this.type);
  }

  /** A copy. */
  slice(start?: number, end?: number): DecimalArray {
    return new DecimalArray(this.unscaled.slice(start, end), this.type);
  }
}
