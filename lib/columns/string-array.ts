// A column of strings that were numbered once, for keys that are used in many calls.

import { inspect, type InspectOptions } from 'node:util';
import { typeError } from '../core/arguments';
import { inspectItems } from './inspection';
import type { StringTable } from './string-table';

export interface StringParts {
  /** Each row's place in the table, whose strings ascend. */
  readonly codes: Uint8Array | Uint16Array | Uint32Array;
  readonly table: StringTable;
}

/** Undefined unless the value is a StringArray. No subclass or look-alike can alter the answer. */
export let stringParts: (value: unknown) => StringParts | undefined;

export let newStringArray: (parts: StringParts) => StringArray;

/** Only this module can make a StringArray, since formulas rely on the order of its table. */
const KEY = Symbol('key');

/**
 * It holds each different string once, and a small number for each row, so a formula need not look at
 * the strings again. It cannot be changed.
 *
 *     const region = column(['east', 'west', 'east'], 'string');
 */
export class StringArray implements Iterable<string> {
  declare readonly type: 'string';
  readonly #parts: StringParts;

  static {
    stringParts = (value) =>
      typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined;
    newStringArray = (parts) => new StringArray(KEY, parts);
  }

  private constructor(key: symbol, parts: StringParts) {
    if (key !== KEY) throw typeError("StringArray: make one with column(values, 'string')");
    this.#parts = parts;
    Object.defineProperty(this, 'type', { value: 'string', enumerable: true });
    // Deep equality sees only own properties, and would otherwise find any two of these equal.
    Object.defineProperty(this, 'strings', { get: () => this.toJSON(), enumerable: true });
    // So that `array[0] = 'a'` throws in strict code, instead of adding a property in silence.
    Object.preventExtensions(this);
  }

  get [Symbol.toStringTag](): 'StringArray' {
    // An error that refuses a look-alike must not call it a StringArray.
    return stringParts(this) ? 'StringArray' : (undefined as never);
  }

  get length(): number {
    return this.#parts.codes.length;
  }

  at(index: number): string | undefined {
    const { codes, table } = this.#parts;
    const code = codes.at(index);
    return code === undefined ? undefined : table.at(code);
  }

  /** A view of the same memory. */
  subarray(start?: number, end?: number): StringArray {
    const { codes, table } = this.#parts;
    return newStringArray({ codes: codes.subarray(start, end), table });
  }

  /** A copy of the rows. It shares the strings. */
  slice(start?: number, end?: number): StringArray {
    const { codes, table } = this.#parts;
    return newStringArray({ codes: codes.slice(start, end), table });
  }

  /** A plain array. */
  toJSON(): string[] {
    const { codes, table } = this.#parts;
    return table.fill(new Array<string>(codes.length), codes);
  }

  *[Symbol.iterator](): IterableIterator<string> {
    const { codes, table } = this.#parts;
    for (let i = 0; i < codes.length; i++) yield table.at(codes[i]);
  }

  toString(): string {
    return this.toJSON().join(',');
  }

  [inspect.custom](_depth: number, options: InspectOptions): string | this {
    if (!stringParts(this)) return this;
    const first = this.subarray(0, options.maxArrayLength ?? Infinity).toJSON();
    return `StringArray(${this.length}) ${inspectItems(first, this.length, options)}`;
  }
}
