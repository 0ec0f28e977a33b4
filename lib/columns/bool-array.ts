/**
 * A column of conditions: a Uint8Array with 1 for true and 0 for false. Predicates such as `gt` give
 * one. As a `validity` it has a byte for each element, where a plain Uint8Array has a bit.
 *
 *     await sum(amounts, { validity: BoolArray.of(1, 0, 1, 1) });
 */
export class BoolArray extends Uint8Array {
  // Keeps TypeScript from taking any Uint8Array for one.
  declare private readonly conditions: never;

  declare static of: (...conditions: (number | boolean)[]) => BoolArray;
  declare static from: typeof Uint8Array.from &
    ((conditions: Iterable<number | boolean> | ArrayLike<number | boolean>) => BoolArray);
  declare slice: (start?: number, end?: number) => BoolArray;
  declare subarray: (start?: number, end?: number) => BoolArray;

  toJSON(): number[] {
    return Array.from(this);
  }
}
