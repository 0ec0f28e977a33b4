// The type of the objects that `toRows` gives.

import type { BoolArray } from '../../columns/bool-array';
import type { IfTyped } from '../../program/kinds';

/** A float that is not finite is text, because JSON has no number for it. */
export type FloatCell = number | 'NaN' | 'Infinity' | '-Infinity';

type SmallIntegers = Uint8Array | Uint16Array | Uint32Array | Int8Array | Int16Array | Int32Array;

export type CellOf<C> = IfTyped<
  C,
  C extends { values: infer V; validity: unknown }
    ? CellOf<V> | null
    : C extends BoolArray
      ? boolean
      : C extends SmallIntegers
        ? number
        : C extends Float32Array | Float64Array | number
          ? FloatCell
          : C extends object | bigint
            ? string
            : C
>;

/** The compiler shows this text when it is asked for a row of a promise. */
type AwaitAdvice = 'toRows takes a result, so await the call first';

export type RowsOf<C> = IfTyped<
  C,
  C extends PromiseLike<unknown> ? AwaitAdvice : { -readonly [K in keyof C]: CellOf<C[K]> }[],
  Record<string, unknown>[]
>;
