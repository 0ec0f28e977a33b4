import { rangeError } from '../core/arguments';

/** The engine's conditions must be 0 or 1, so a wrapped or truncated value would be a guess. */
function toBit(value: unknown, index: number): number {
  if (value === 0 || value === 1 || typeof value === 'boolean') return Number(value);
  throw rangeError(
    `BoolArray: element ${index} must be 0, 1, true or false (got ${String(value)})`,
  );
}

type Conditions = Iterable<number | boolean> | ArrayLike<number | boolean>;

/**
 * A column of conditions: a Uint8Array with 1 for true and 0 for false. Predicates such as `gt` give
 * one. As a `validity` it has a byte for each element, where a plain Uint8Array has a bit.
 *
 *     await sum(amounts, { validity: BoolArray.of(1, 0, 1, 1) });
 */
export class BoolArray extends Uint8Array {
  // Keeps TypeScript from taking any Uint8Array for one.
  declare private readonly conditions: never;
  declare slice: (start?: number, end?: number) => BoolArray;
  declare subarray: (start?: number, end?: number) => BoolArray;

  /** From a length, from conditions, or over a buffer, whose bytes are not looked at. */
  constructor(source: number | Conditions | ArrayBuffer = 0, byteOffset?: number, length?: number) {
    const isList = typeof source === 'object' && ('length' in source || Symbol.iterator in source);
    super((isList ? Array.from(source, toBit) : source) as ArrayBuffer, byteOffset, length);
  }

  static override of(...conditions: (number | boolean)[]): BoolArray {
    return new BoolArray(conditions);
  }

  static override from(conditions: Conditions): BoolArray;
  static override from<T>(
    items: Iterable<T> | ArrayLike<T>,
    test?: (item: T, index: number) => number | boolean,
  ): BoolArray;
  static override from(
    items: Conditions,
    test?: (item: unknown, index: number) => number | boolean,
  ): BoolArray {
    return new BoolArray(test ? Array.from(items, test) : items);
  }

  /** It gives plain bytes, since they need not be conditions. */
  override map(
    change: (value: number, index: number, array: this) => number,
  ): Uint8Array<ArrayBuffer> {
    return Uint8Array.from(this, (value, index) => change(value, index, this));
  }

  toJSON(): number[] {
    return Array.from(this);
  }
}
