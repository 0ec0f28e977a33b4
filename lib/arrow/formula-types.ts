// Arrow's types as the kinds of expressions, and back.

import type * as Arrow from 'apache-arrow';
import type { CellOf, FloatCell } from '../api/rows/row-types';
import type { ColumnKind, ResultKind, TableColumn } from '../api/tables/table-types';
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

declare module '../api/tables/table-types' {
  interface ResultTables<E> {
    arrow: Arrow.Table<{ -readonly [K in keyof E & string]: TypeOfKind<ResultKind<E[K]>> }>;
  }
  interface DataRows<C> {
    arrow: C extends Arrow.Table<infer T> | Arrow.RecordBatch<infer T>
      ? RowOfTypes<T>
      : RowOfVectors<C>;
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

/** The kind of a vector, or of one of this package's columns. */
type KindOfColumn<C> =
  C extends Arrow.Vector<infer T> ? ArrowKind<T> : C extends TableColumn ? ColumnKind<C> : never;

type Readable = Arrow.Vector | TableColumn | null;

export type RowOfVectors<V> = IfTyped<
  V,
  {
    readonly [K in keyof V as V[K] extends Readable ? K : never]: Expression<
      KindOfColumn<V[K]>,
      Nulls
    >;
  },
  RowOfTypes<Untyped>
>;

export type TableOfColumns<C> = Arrow.Table<{
  -readonly [K in keyof C & string]: TypeOfKind<KindOfColumn<C[K]>>;
}>;

type CellOfKind<K> = IfTyped<
  K,
  K extends 'bool'
    ? boolean
    : K extends 'f32' | 'f64'
      ? FloatCell
      : K extends `${'i' | 'u'}${8 | 16 | 32}`
        ? number
        : string
>;

export type CellOfType<T> = CellOfKind<ArrowKind<T>> | null;

export type RowsOfVectors<C> = {
  -readonly [K in keyof C]: C[K] extends Arrow.Vector<infer T> ? CellOfType<T> : CellOf<C[K]>;
}[];
