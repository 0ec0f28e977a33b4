// A column of exact decimals: whole numbers in an array, and a type that places the point.

import { inspect, type InspectOptions } from 'node:util';
import { expected } from '../core/arguments';
import { formatDecimal, shortFormatter } from '../text/decimal-text';
import { isDecimalType, type DecimalType } from '../core/decimal-type';
import { hostFacts } from './host-arrays';
import { inspectItems } from './inspection';
import type { Int128Array } from './wide-arrays';

export interface DecimalParts {
  readonly type: DecimalType;
  readonly unscaled: BigInt64Array | Int128Array;
}

/** Undefined unless the value is a DecimalArray. No subclass or look-alike can alter the answer. */
export let decimalParts: (value: unknown) => DecimalParts | undefined;

/** Values that a double holds exactly, as most do, are formatted without making a bigint. */
function textReader({ unscaled, type: { scale } }: DecimalParts): (index: number) => string {
  // It throws if the buffer was transferred, which would otherwise pass for an empty column.
  hostFacts('the DecimalArray', unscaled);
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: bytes } = unscaled;
  const view = new DataView(buffer, byteOffset, byteLength);
  const format = shortFormatter(scale);
  return (index) => {
    const at = index * bytes;
    const high = view.getInt32(at + 4, true);
    const value = high * 2 ** 32 + view.getUint32(at, true);
    const sign = high >> 31;
    const fits64 =
      bytes === 8 ||
      (view.getInt32(at + 8, true) === sign && view.getInt32(at + 12, true) === sign);
    return fits64 && Math.abs(value) <= Number.MAX_SAFE_INTEGER
      ? format(value)
      : formatDecimal(unscaled.at(index) as bigint, scale);
  };
}

/**
 * Elements are read as strings, with `at` or by iterating. `column` makes one from text.
 *
 *     [...new DecimalArray(BigInt64Array.of(1999n), decimal(15, 2))]; // [ '19.99' ]
 */
export class DecimalArray implements Iterable<string> {
  declare readonly type: DecimalType;
  /** Each value times ten to the power of the scale. */
  declare readonly unscaled: BigInt64Array | Int128Array;
  readonly #parts: DecimalParts;

  static {
    decimalParts = (value) =>
      typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined;
  }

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
    this.#parts = { type, unscaled };
    // Own properties, because deep equality sees no others.
    Object.defineProperty(this, 'type', { value: type, enumerable: true });
    Object.defineProperty(this, 'unscaled', { value: unscaled, enumerable: true });
    // So that `array[0] = '1'` throws in strict code, instead of adding a property in silence.
    if (new.target === DecimalArray) Object.preventExtensions(this);
  }

  get [Symbol.toStringTag](): 'DecimalArray' {
    // An error that refuses a look-alike must not call it a DecimalArray.
    return decimalParts(this) ? 'DecimalArray' : (undefined as never);
  }

  get length(): number {
    return this.unscaled.length;
  }

  at(index: number): string | undefined {
    const value = this.unscaled.at(index);
    return value === undefined ? undefined : formatDecimal(value, this.type.scale);
  }

  /** A view of the same memory. */
  subarray(start?: number, end?: number): DecimalArray {
    return new DecimalArray(this.unscaled.subarray(start, end), this.type);
  }

  /** A copy. */
  slice(start?: number, end?: number): DecimalArray {
    return new DecimalArray(this.unscaled.slice(start, end), this.type);
  }

  /** Strings, because a JSON number would be read back as a float. */
  toJSON(): string[] {
    const { length } = this;
    const read = textReader(this);
    const texts = new Array<string>(length);
    for (let i = 0; i < length; i++) texts[i] = read(i);
    return texts;
  }

  [Symbol.iterator](): IterableIterator<string> {
    const { length } = this;
    const read = textReader(this);
    let i = 0;
    // A generator is slower.
    return {
      next: () =>
        i < length ? { value: read(i++), done: false } : { value: undefined, done: true },
      [Symbol.iterator]() {
        return this;
      },
    };
  }

  toString(): string {
    return this.toJSON().join(',');
  }

  [inspect.custom](_depth: number, options: InspectOptions): string | this {
    if (!decimalParts(this)) return this;
    const first = this.subarray(0, options.maxArrayLength ?? Infinity).toJSON();
    const list = inspectItems(first, this.length, options);
    return `DecimalArray(${this.length}) ${String(this.type)} ${list}`;
  }
}
