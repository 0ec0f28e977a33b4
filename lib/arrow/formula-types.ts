// Arrow's types as the kinds of expressions, and back.

import type * as Arrow from 'apache-arrow';
import type { ResultKind } from '../api/table-types';
import type { Expression } from '../program/expression-types';
import type { IfTyped, KindNamed, Nulls, Untyped } from '../program/kinds';
import type { ArrowTypes } from './types';

interface TypesByKind extends ArrowTypes {
  bool: Arrow.Bool;
  string: Arrow.Utf8;
  decimal: Arrow.Decimal;
  instant: Arrow.Timestamp | Arrow.Date_;
  duration: Arrow.Duration;
}

type TypeOfKind<K> = IfTyped<K, K extends keyof TypesByKind ? TypesByKind[K] : Arrow.Decimal>;

declare module '../program/kinds' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface ForeignTypes extends TypesByKind {}
}

declare module '../api/table-types' {
  interface ResultTables<E> {
    arrow: Arrow.Table<{ -readonly [K in keyof E & string]: TypeOfKind<ResultKind<E[K]>> }>;
  }
}

/** A type that is not fully known, such as `Int`, allows anything. */
type OrUntyped<K> = [K] extends [never] ? Untyped : K;

export type ArrowKind<T> = IfTyped<
  T,
  T extends Arrow.Dictionary<infer Values>
    ? ArrowKind<Values>
    : T extends Arrow.LargeUtf8
      ? 'string'
      : OrUntyped<KindNamed<T>>
>;

export type RowOfTypes<T> = IfTyped<
  T,
  { readonly [K in keyof T]: Expression<ArrowKind<T[K]>, Nulls> },
  Readonly<Record<string, Expression<Untyped, Nulls>>>
>;

export type RowOfVectors<V> = RowOfTypes<{
  [K in keyof V as V[K] extends Arrow.Vector | null ? K : never]: V[K] extends { type: infer T }
    ? T
    : never;
}>;
