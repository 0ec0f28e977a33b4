// Typed arrays of 128-bit integers, which JavaScript lacks: little-endian, sixteen bytes each.

import { inspect, types, type InspectOptions } from 'node:util';
import { expected, rangeError, toCount } from '../core/arguments';
import { inspectItems } from './inspection';
import { toElement, type Scalar } from '../core/scalars';

type WideType = 'u128' | 'i128';
type Values = Iterable<Scalar> | ArrayLike<Scalar>;
type Maker<A> = new (
  source?: number | Values | ArrayBufferLike,
  offset?: number,
  length?: number,
) => A;

const NAMES = { u128: 'Uint128Array', i128: 'Int128Array' };

interface WideParts {
  readonly type: WideType;
  readonly view: DataView;
}

/** Undefined unless the value is a wide array. No subclass or look-alike can alter the answer. */
export let wideParts: (value: unknown) => WideParts | undefined;

function viewOf(array: object): DataView {
  const view = wideParts(array)?.view;
  if (!view) throw expected('the receiver', 'a Uint128Array or an Int128Array', array);
  return view;
}

function viewOver(
  name: string,
  buffer: ArrayBufferLike,
  offset: number,
  length?: number,
): DataView {
  const room = buffer.byteLength - toCount(`${name}: byteOffset`, offset);
  const bytes = length === undefined ? room : toCount(`${name}: length`, length) * 16;
  if (bytes < 0 || bytes > room || bytes % 16 !== 0) {
    const wanted = length === undefined ? 'a whole number of elements' : `${length} elements`;
    throw rangeError(
      `${name}: the ${Math.max(room, 0)} bytes from offset ${offset} do not hold ${wanted}`,
    );
  }
  return new DataView(buffer, offset, bytes);
}

function listOf(name: string, source: unknown): unknown[] {
  if (
    typeof source === 'object' &&
    source !== null &&
    (Symbol.iterator in source || 'length' in source)
  ) {
    return Array.from(source as Values);
  }
  throw expected(`${name}: the source`, 'a list of bigints', source);
}

/** A position as typed arrays read one: from the end if negative, and kept within the array. */
function clamp(position: number, length: number): number {
  const whole = Math.trunc(position) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

/** There is no `array[i]`: use `at` and `set`. A value that does not fit is refused, not wrapped. */
abstract class WideArray<Type extends WideType> implements Iterable<bigint> {
  static readonly BYTES_PER_ELEMENT = 16;
  readonly #parts: WideParts;

  static {
    wideParts = (value) =>
      typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined;
  }

  /** From a list of bigints, or of anything that `map` turns into one. */
  static from<A>(this: Maker<A>, source: Values): A;
  static from<A, T>(
    this: Maker<A>,
    source: Iterable<T> | ArrayLike<T>,
    map: (value: T, index: number) => Scalar,
  ): A;
  static from<A>(
    this: Maker<A>,
    source: unknown,
    map?: (value: unknown, index: number) => Scalar,
  ): A {
    const list = listOf(`${this.name}.from`, source);
    return new this((map ? list.map((value, i) => map(value, i)) : list) as Scalar[]);
  }

  static of<A>(this: Maker<A>, ...values: Scalar[]): A {
    return new this(values);
  }

  protected constructor(
    type: Type,
    source: number | Values | ArrayBufferLike = 0,
    offset = 0,
    length?: number,
  ) {
    const name = NAMES[type];
    if (types.isAnyArrayBuffer(source)) {
      this.#parts = { type, view: viewOver(name, source, offset, length) };
    } else {
      const values = typeof source === 'number' ? [] : listOf(name, source);
      const count = typeof source === 'number' ? toCount(`${name}: length`, source) : values.length;
      this.#parts = { type, view: new DataView(new ArrayBuffer(count * 16)) };
      this.set(values as Scalar[]);
    }
    // Deep equality and structuredClone see only own properties, and would find every array alike.
    Object.defineProperty(this, 'bytes', { value: viewOf(this), enumerable: true });
    // So that `array[0] = 1n` throws in strict code, instead of adding a property in silence.
    if (Object.getPrototypeOf(new.target) === WideArray) {
      Object.preventExtensions(this);
    }
  }

  get [Symbol.toStringTag](): Type extends 'u128' ? 'Uint128Array' : 'Int128Array' {
    // Like a typed array's, it has no answer for a look-alike, which an error may have to describe.
    return (#parts in this ? NAMES[this.#parts.type] : undefined) as never;
  }

  get BYTES_PER_ELEMENT(): number {
    return 16;
  }

  get buffer(): ArrayBufferLike {
    return viewOf(this).buffer;
  }

  get byteOffset(): number {
    return this.byteLength === 0 ? 0 : viewOf(this).byteOffset;
  }

  /** Zero once the buffer is detached, as for a typed array. */
  get byteLength(): number {
    const view = viewOf(this);
    try {
      return view.byteLength;
    } catch {
      return 0;
    }
  }

  get length(): number {
    return this.byteLength / 16;
  }

  at(index: number): bigint | undefined {
    const whole = Math.trunc(index) || 0;
    const i = whole < 0 ? this.length + whole : whole;
    return i >= 0 && i < this.length ? this.#read(i) : undefined;
  }

  /** Copies values in, starting at `offset`. If any is refused, none is written. */
  set(source: Values, offset = 0): void {
    const name = this[Symbol.toStringTag];
    const values = listOf(`${name}.set`, source).map((value, i) =>
      toElement(`${name}: element ${i}`, this.#parts.type, value),
    );
    if (toCount(`${name}.set: offset`, offset) + values.length > this.length) {
      throw rangeError(
        `${name}.set: ${values.length} values at offset ${offset} exceed the length, ${this.length}`,
      );
    }
    values.forEach((value, i) => this.#write(offset + i, value as bigint));
  }

  fill(value: Scalar, start = 0, end = this.length): this {
    const element = toElement(
      `${this[Symbol.toStringTag]}.fill: the value`,
      this.#parts.type,
      value,
    );
    const stop = clamp(end, this.length);
    for (let i = clamp(start, this.length); i < stop; i++) this.#write(i, element as bigint);
    return this;
  }

  /** A view of the same memory. */
  subarray(start = 0, end = this.length): this {
    const first = clamp(start, this.length);
    const length = Math.max(clamp(end, this.length) - first, 0);
    return new (this.constructor as Maker<this>)(this.buffer, this.byteOffset + first * 16, length);
  }

  /** A copy. */
  slice(start?: number, end?: number): this {
    const { buffer, byteOffset, byteLength } = this.subarray(start, end);
    return new (this.constructor as Maker<this>)(
      new Uint8Array(buffer, byteOffset, byteLength).slice().buffer,
    );
  }

  *[Symbol.iterator](): IterableIterator<bigint> {
    for (let i = 0; i < this.length; i++) yield this.#read(i);
  }

  /** Strings, because JSON has no integers of this size. */
  toJSON(): string[] {
    return Array.from(this, String);
  }

  toString(): string {
    return [...this].join(',');
  }

  [inspect.custom](_depth: number, options: InspectOptions): string {
    const length = Math.min(options.maxArrayLength ?? Infinity, this.length);
    const first = Array.from({ length }, (_, i) => this.#read(i));
    const list = inspectItems(first, this.length, options);
    return `${this[Symbol.toStringTag]}(${this.length}) ${list}`;
  }

  #read(i: number): bigint {
    const view = viewOf(this);
    const high =
      this.#parts.type === 'i128'
        ? view.getBigInt64(i * 16 + 8, true)
        : view.getBigUint64(i * 16 + 8, true);
    return (high << 64n) | view.getBigUint64(i * 16, true);
  }

  #write(i: number, value: bigint): void {
    const view = viewOf(this);
    view.setBigUint64(i * 16, value, true);
    view.setBigUint64(i * 16 + 8, value >> 64n, true);
  }
}

/** `new Uint128Array(length)`, `new Uint128Array(values)` or `new Uint128Array(buffer, byteOffset, length)`. */
export class Uint128Array extends WideArray<'u128'> {
  constructor(source?: number | Values | ArrayBufferLike, byteOffset?: number, length?: number) {
    super('u128', source, byteOffset, length);
  }
}

/** `new Int128Array(length)`, `new Int128Array(values)` or `new Int128Array(buffer, byteOffset, length)`. */
export class Int128Array extends WideArray<'i128'> {
  constructor(source?: number | Values | ArrayBufferLike, byteOffset?: number, length?: number) {
    super('i128', source, byteOffset, length);
  }
}
