// The declarations of tables. Rows follow from the columns, and results from the expressions.

import type { StringArray } from '../../columns/string-array';
import type { BoolArray } from '../../columns/bool-array';
import type { Nullable } from '../../columns/nullable';
import type { FormulaTiming } from '../../execute/timing';
import type { DecimalArray } from '../../columns/decimal-array';
import type { TimeArray } from '../../columns/time-array';
import type { TimeTypeName } from '../../core/time-type';
import type { DecimalType } from '../../core/decimal-type';
import type { ElementType, FloatType, Value } from '../../core/element-types';
import type { DeviceError } from '../../core/errors';
import type { HostArray } from '../../columns/host-arrays';
import type { Expression } from '../../program/expression-types';
import type {
  IfTyped,
  Kind,
  KindOf,
  Nulls,
  NullsOf,
  Of,
  Own,
  UnstatedNulls,
  Untyped,
} from '../../program/kinds';
import type { NumberArray, DecimalColumn, TimeColumn, TypeOf } from '../../runtime/arrays';
import type { DeviceArray } from '../../runtime/device-array';
import type { Queue } from '../../runtime/queue';
import type { CheckedJoin, Derived, Joined, Missing, Pairing } from './step-types';
import type { Descending } from './steps';
import type { CommonOptions } from '../types';

type Values = NumberArray | DecimalColumn | TimeColumn | StringArray | readonly string[];
type StringsWithNulls = readonly (string | null | undefined)[];

export type TableColumn =
  | Values
  | {
      values: Values | StringsWithNulls;
      validity: CommonOptions['validity'];
    };

/** Any object will do, because only the columns that a formula uses are looked at. */
export type Columns = object;

export type ColumnKind<C> = IfTyped<
  C,
  C extends { validity: unknown; values: infer V }
    ? ColumnKind<V>
    : C extends DecimalColumn
      ? 'decimal'
      : C extends TimeColumn<'duration'>
        ? 'duration'
        : C extends TimeColumn
          ? 'instant'
          : C extends readonly unknown[] | StringArray
            ? 'string'
            : TypeOf<C>
>;

export type ColumnNulls<C> = C extends { validity: unknown } ? Nulls : never;

/** An array of strings with nulls is no column. The row holds this text, for the compiler to show. */
type NullAdvice = 'strings with nulls must be given as { values, validity }';

export type RowOf<C> = IfTyped<
  C,
  {
    readonly [K in keyof C as C[K] extends TableColumn | StringsWithNulls ? K : never]: [
      C[K],
    ] extends [TableColumn]
      ? Expression<ColumnKind<C[K]>, ColumnNulls<C[K]>>
      : Record<NullAdvice, never>;
  },
  Readonly<Record<string, Expression<Untyped, never>>>
>;

export interface FormulaOptions extends Pick<CommonOptions, 'queue' | 'signal'> {
  /**
   * Is told of every failing row, in order. The row is then left out, as if filtered. If it returns a
   * promise, that is awaited. If it throws or rejects, the call stops with that error.
   */
  onError?: (error: DeviceError) => unknown;
  /** Is told, once the work has ended, which devices ran it and for how long. */
  onTiming?: (timing: FormulaTiming) => unknown;
}

/** The kind of an expression as a result. */
export type ResultKind<E> = Own<KindOf<E>, 'string'>;

/** Whether an instant is a date or a timestamp can depend on the text of a literal. */
type TimesOf<T> = T extends 'duration' ? T : 'date' | 'timestamp';

type ArrayOf<T> = T extends ElementType
  ? HostArray<T>
  : T extends 'decimal'
    ? DecimalArray
    : T extends 'string'
      ? string[]
      : T extends 'bool'
        ? BoolArray
        : TimeArray<TimesOf<T>>;

/** The kinds of the row's columns that can be null. */
type NullableKinds<Row> = {
  [K in keyof Row]: ByNulls<Row[K], KindOf<Row[K]>, never>;
}[keyof Row];

/**
 * The compiler cannot see which column a helper was given. So the helper's result is taken to be
 * `'perhaps null'` if the row has a nullable column of the kind that the helper accepts.
 */
type NullsIn<N, Row> = N extends Nulls | 'perhaps null'
  ? N
  : N extends UnstatedNulls<infer T>
    ? [T & NullableKinds<Row>] extends [never]
      ? never
      : 'perhaps null'
    : never;

/** The expressions `E` as results of a formula over `Row`. */
type Results<E, Row> = { [K in keyof E]: Of<KindOf<E[K]>, NullsIn<NullsOf<E[K]>, Row>> };

/** The type of the result `E`, which is `WithNulls` if it can hold nulls and otherwise `Plain`. */
type ByNulls<E, WithNulls, Plain> =
  'null' extends NullsOf<E>
    ? WithNulls
    : 'perhaps null' extends NullsOf<E>
      ? WithNulls | Plain
      : Plain;

type ColumnOf<E> = IfTyped<
  KindOf<E>,
  ByNulls<E, Nullable<ArrayOf<ResultKind<E>>>, ArrayOf<ResultKind<E>>>
>;

type DeviceArrayOf<T> = T extends ElementType
  ? DeviceArray<T>
  : T extends 'decimal'
    ? DeviceArray<DecimalType>
    : T extends 'bool'
      ? DeviceArray<'u8'>
      : DeviceArray<TimeTypeName<TimesOf<T>>>;

/** Strings exist only on the host. */
type DeviceColumnOf<E> = IfTyped<
  KindOf<E>,
  ResultKind<E> extends 'string'
    ? ColumnOf<E>
    : ByNulls<
        E,
        { values: DeviceArrayOf<ResultKind<E>>; validity: DeviceArray<'u8'> },
        DeviceArrayOf<ResultKind<E>>
      >
>;

/** Arrow gives a time as its count of units. */
type ScalarOf<T, F> = IfTyped<
  T,
  T extends ElementType
    ? Value<T>
    : T extends 'decimal' | 'string'
      ? string
      : T extends 'bool'
        ? number
        : F extends 'plain'
          ? string
          : T extends 'duration'
            ? bigint
            : bigint | number
>;

export type Scalars<E, F> = {
  -readonly [K in keyof E]:
    ScalarOf<ResultKind<E[K]>, F> | ([NullsOf<E[K]>] extends [never] ? never : null);
} & {};

/** What a table of the expressions `E` is in each format. lib/arrow adds its own. */
export interface ResultTables<E> {
  plain: { -readonly [K in keyof E]: ColumnOf<E[K]> } & {};
  device: { -readonly [K in keyof E]: DeviceColumnOf<E[K]> } & {};
}

/** The row of an object of columns `C`, given to a table of each format. lib/arrow adds its own. */
export interface DataRows<C> {
  plain: RowOf<C>;
  device: RowOf<C>;
}

/** The row of what a table of the format `F` is joined to. */
type RowOfOther<Other, F extends FormatName> = unknown extends Other
  ? RowOf<Untyped>
  : Other extends { filter(condition: (row: infer Row) => never): unknown; groupBy: unknown }
    ? Row
    : DataRows<Other>[F];

type FormatName = keyof ResultTables<object>;
type Named<T = Kind> = Readonly<Record<string, Of<T>>>;
type Key = Exclude<Kind, FloatType>;
/** The names that can be keys. It is a template so that the compiler lists them when it refuses one. */
type KeyNames<Row> =
  `${{ [K in keyof Row]: Row[K] extends Of<Key> ? K : NullAdvice & keyof Row[K] }[keyof Row] & string}`;
type ColumnNames<Row> = `${keyof Row & string}`;
type SortKey<Name extends string> = Name | Descending<Name>;

export interface GroupedTable<Row, Keys, F extends FormatName = 'plain'> {
  /** The keys, ascending with null last, and each group's totals. */
  aggregate<E extends Named>(
    totals: (row: Row) => E,
    options?: FormulaOptions,
  ): Promise<ResultTables<Results<Keys & E, Row>>[F]>;
}

/** `F` is the format of its groups, and `S` that of what `select` gives. */
export interface Table<Row, F extends FormatName = 'plain', S extends FormatName = F> {
  /** The rows where the condition is true. */
  filter(condition: (row: Row) => Of<'bool' | 'u8'>): Table<Row, F, S>;
  /** The table with those columns added or replaced. */
  derive<E extends Named>(columns: (row: Row) => E): Table<Derived<Row, Results<E, Row>>, F, S>;
  /**
   * Each row with the columns of the one row of `other` that has its keys. `other` is a table or an
   * object of columns.
   *
   *     usage.join(prices, { on: ['plan', 'meter'], asOf: { at: 'validFrom' } });
   */
  join<
    Other extends Columns,
    const On extends Pairing<Row> = never,
    const AsOf extends Pairing<Row> = never,
    M extends Missing | undefined = undefined,
  >(
    other: Other,
    options: CheckedJoin<Row, RowOfOther<Other, F>, On, AsOf, M>,
  ): Table<Joined<Row, RowOfOther<Other, F>, M>, F, S>;
  /** The first row of each key. With no names, every column is part of the key. */
  distinct(...names: KeyNames<Row>[]): Table<Row, F, S>;
  /** The rows in that order. Ties keep theirs, and nulls come last. */
  orderBy(...keys: [SortKey<ColumnNames<Row>>, ...SortKey<ColumnNames<Row>>[]]): Table<Row, F, S>;
  /** The first `count` rows. */
  limit(count: number): Table<Row, F, S>;
  /** Every column, in row order. */
  select(options?: FormulaOptions): Promise<ResultTables<Results<Row, Row>>[S]>;
  /** New columns, in row order. */
  select<E extends Named>(
    columns: (row: Row) => E,
    options?: FormulaOptions,
  ): Promise<ResultTables<Results<E, Row>>[S]>;
  /** Totals over all the rows. With no values to fold, any but a count is null. */
  aggregate<E extends Named>(
    totals: (row: Row) => E,
    options?: FormulaOptions,
  ): Promise<Scalars<Results<E, Row>, F>>;
  groupBy<Keys extends Named<Key>>(keys: (row: Row) => Keys): GroupedTable<Row, Keys, F>;
  groupBy<Name extends KeyNames<Row>>(
    ...names: [Name, ...Name[]]
  ): GroupedTable<Row, Pick<Row, Name & keyof Row>, F>;
  /** The table with its columns on the queue's device, where its formulas then run. */
  upload(
    queue: Queue,
    options?: Pick<FormulaOptions, 'signal' | 'onError'>,
  ): Promise<DeviceTable<Row, F>>;
}

/** A table whose columns are on a device, and whose `select` gives device arrays. */
export interface DeviceTable<Row, F extends FormatName = 'plain'> extends Table<Row, F, 'device'> {
  /** Frees the columns, for the tables made from it too. Results stay. Safe to call twice. */
  dispose(): void;
  [Symbol.dispose](): void;
}
