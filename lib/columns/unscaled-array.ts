// What a DecimalArray and a TimeArray share: whole numbers in an array, a type that says what they
// stand for, and elements that are read as text.

import { inspect, type InspectOptions } from 'node:util';
import type { DecimalType } from '../core/decimal-type';
import type { TimeType } from '../core/time-type';
import { hostFacts } from './host-arrays';
import { inspectItems } from './inspection';
import type { Int128Array } from './wide-arrays';

type Integers = Int32Array | BigInt64Array | Int128Array;

export interface UnscaledParts {
  readonly type: DecimalType | TimeType;
  readonly unscaled: Integers;
}

/** Undefined unless the value is one of these arrays. No subclass or look-alike can alter the answer. */
export let unscaledParts: (value: unknown) => UnscaledParts | undefined;

/** Prints an element. It is given a number if that is below 2 ** 52 in size, and otherwise a bigint. */
export type Formatter = (value: number | bigint) => string;

/** Reads most values without making a bigint, which would cost more than printing them does. */
function valueReader(unscaled: Integers): (index: number) => number | bigint {
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: bytes } = unscaled;
  const view = new DataView(buffer, byteOffset, byteLength);
  if (bytes === 4) return (index) => view.getInt32(index * 4, true);
  return (index) => {
    const at = index * bytes;
    const high = view.getInt32(at + 4, true);
    const value = high * 2 ** 32 + view.getUint32(at, true);
    const sign = high >> 31;
    const fits64 =
      bytes === 8 ||
      (view.getInt32(at + 8, true) === sign && view.getInt32(at + 12, true) === sign);
    return fits64 && Math.abs(value) < 2 ** 52 ? value : (unscaled.at(index) as bigint);
  };
}

export abstract class UnscaledArray<Type, Values extends Integers> implements Iterable<string> {
  declare readonly type: Type;
  /** A decimal times ten to the power of its scale, or a time's count of its units. */
  declare readonly unscaled: Values;
  readonly #parts: UnscaledParts;
  readonly #name: string;
  readonly #newFormatter: () => Formatter;

  static {
    unscaledParts = (value) =>
      typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined;
  }

  /** `shown` is the type as users write it. */
  protected constructor(
    name: string,
    parts: UnscaledParts,
    shown: Type,
    newFormatter: () => Formatter,
  ) {
    this.#parts = parts;
    this.#name = name;
    this.#newFormatter = newFormatter;
    // Own properties, because deep equality sees no others.
    Object.defineProperty(this, 'type', { value: shown, enumerable: true });
    Object.defineProperty(this, 'unscaled', { value: parts.unscaled, enumerable: true });
  }

  get [Symbol.toStringTag](): string {
    // An error that refuses a look-alike must not call it by the name of the class.
    return unscaledParts(this) ? this.#name : (undefined as never);
  }

  get length(): number {
    return this.unscaled.length;
  }

  at(index: number): string | undefined {
    const value = this.unscaled.at(index);
    return value === undefined ? undefined : this.#newFormatter()(value);
  }

  /** Strings, because a JSON number would be read back as a float. */
  toJSON(): string[] {
    return this.#texts(this.length);
  }

  [Symbol.iterator](): IterableIterator<string> {
    const { length } = this;
    const read = this.#textReader();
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
    if (!unscaledParts(this)) return this;
    const { length, type } = this;
    const first = this.#texts(Math.min(length, Math.max(options.maxArrayLength ?? length, 0)));
    return `${this.#name}(${length}) ${String(type)} ${inspectItems(first, length, options)}`;
  }

  #textReader(): (index: number) => string {
    // It throws if the buffer was transferred, which would otherwise pass for an empty column.
    hostFacts(`the ${this.#name}`, this.unscaled);
    const [read, format] = [valueReader(this.unscaled), this.#newFormatter()];
    return (index) => format(read(index));
  }

  #texts(count: number): string[] {
    const read = this.#textReader();
    const texts = new Array<string>(count);
    for (let i = 0; i < count; i++) texts[i] = read(i);
    return texts;
  }
}
