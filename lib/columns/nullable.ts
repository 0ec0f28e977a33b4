// A column with nulls, as users get it: `{ values, validity }`, which can also be read as a list.

import { bitAt } from './bitmaps';

interface List<Element> extends Iterable<Element> {
  readonly length: number;
  at(index: number): Element | undefined;
}

type ElementOf<Values> = Values extends List<infer Element> ? Element : never;

/** `at`, iteration and JSON give `null` for a null, where `values` holds a zero. */
export interface Nullable<Values> extends List<ElementOf<Values> | null> {
  values: Values;
  /** A bitmap, in which a clear bit marks a null. */
  validity: Uint8Array;
  /** A bigint, a NaN and an infinity are strings, because JSON has no number for them. */
  toJSON(): (Exclude<ElementOf<Values>, bigint> | string | null)[];
}

type Any = Nullable<List<unknown>>;

const members = {
  get length(): number {
    return (this as unknown as Any).values.length;
  },

  at(this: Any, index: number): unknown {
    const value = this.values.at(index);
    const from = Math.trunc(index) || 0;
    if (value === undefined) return undefined;
    return bitAt(this.validity, from < 0 ? from + this.length : from) ? value : null;
  },

  *[Symbol.iterator](this: Any): Generator<unknown> {
    let i = 0;
    for (const value of this.values) yield bitAt(this.validity, i++) ? value : null;
  },

  toJSON(this: Any): unknown[] {
    return Array.from(this, (x) =>
      typeof x === 'bigint' || (typeof x === 'number' && !Number.isFinite(x)) ? String(x) : x,
    );
  },
};

/** Descriptors that add an object's members to another, and leave it equal to what it was. */
function hidden(object: object): PropertyDescriptorMap {
  const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(object);
  for (const key of Reflect.ownKeys(descriptors)) descriptors[key].enumerable = false;
  return descriptors;
}

const MEMBERS = hidden(members);

export function withNulls<Values>(values: Values, validity: Uint8Array): Nullable<Values> {
  return Object.defineProperties({ values, validity }, MEMBERS) as Nullable<Values>;
}

const OF_ANY_COLUMN = hidden({
  toJSON: untypedColumn,
  subarray: untypedColumn,
  get values(): unknown[] {
    return untypedColumn();
  },
  get unscaled(): BigInt64Array {
    return new BigInt64Array(0);
  },
  get validity(): Uint8Array {
    return new Uint8Array(0);
  },
});

/**
 * A column of a stream that had no batches. Its type is not known, so it is `[]`, with the members that
 * the declarations promise for any type.
 */
export function untypedColumn(): unknown[] {
  return Object.defineProperties([], OF_ANY_COLUMN);
}
