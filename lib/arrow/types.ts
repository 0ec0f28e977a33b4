// The declarations of operations on vectors. Each follows from that of the main API's operation.

import type * as Arrow from 'apache-arrow';
import type { Bool, Decimal, Vector } from 'apache-arrow';
import type { ElementType, FloatType, IntegerType } from '../core/element-types';
import type { Rounding, Role } from '../core/operations';
import type * as catalogue from '../api/catalogue';
import type { Shaped, Style } from '../api/types';
import type { DecimalType } from '../core/decimal-type';
import type { ScaleOptions } from '../program/expression-types';
import type { NoFraction } from '../program/kinds';
import type { Queue } from '../runtime/queue';
import type { Scalar } from '../core/scalars';

export interface ArrowTypes {
  u8: Arrow.Uint8;
  u16: Arrow.Uint16;
  u32: Arrow.Uint32;
  u64: Arrow.Uint64;
  i8: Arrow.Int8;
  i16: Arrow.Int16;
  i32: Arrow.Int32;
  i64: Arrow.Int64;
  f32: Arrow.Float32;
  f64: Arrow.Float64;
}

interface Wider {
  u8: Arrow.Uint16;
  u16: Arrow.Uint32;
  u32: Arrow.Uint64;
  i8: Arrow.Int16;
  i16: Arrow.Int32;
  i32: Arrow.Int64;
  i64: Decimal;
  u64: Decimal;
}

/** The element types that Arrow has. */
export type TypeName = keyof ArrowTypes;
export type ArrowType<T extends ElementType = ElementType> = ArrowTypes[T & TypeName];
type Instant = Arrow.Timestamp | Arrow.Date_;
export type Time = Instant | Arrow.Duration;
export type Castable = ArrowType | Decimal | Bool | Time;
export type Named<T extends Castable | TypeName | DecimalType> = T extends TypeName
  ? ArrowTypes[T]
  : T extends Castable
    ? T
    : Decimal;
type NameOf<T> = { [N in TypeName]: T extends ArrowTypes[N] ? N : never }[TypeName];

export type Total<T> = T extends Decimal
  ? string
  : T extends ArrowType<FloatType>
    ? number
    : bigint;
export type ValueOf<T> = T extends Decimal
  ? string
  : T extends ArrowType<'u64' | 'i64'> | Arrow.Timestamp | Arrow.Duration | Arrow.DateMillisecond
    ? bigint
    : T extends Arrow.DateDay | ArrowType
      ? number
      : number | bigint;

export interface CommonOptions {
  /** By default the call runs on the host. */
  queue?: Queue;
  /** Drops the call if it is still waiting, and stops it if it is running on the host. */
  signal?: AbortSignal;
}

export interface OperationOptions extends CommonOptions {
  /** Inclusive limits for the result, and for the operands of its type. */
  bounds?: readonly [min: Scalar, max: Scalar];
}

export interface RoundingOptions extends OperationOptions {
  rounding?: Rounding;
}

export interface SumOptions<T> extends CommonOptions {
  /** A type that the total must fit. By default integers have no limit, and decimals 38 digits. */
  type?: T extends Decimal
    ? Decimal | DecimalType
    : T extends ArrowType<FloatType>
      ? FloatType | ArrowType<FloatType>
      : IntegerType | ArrowType<IntegerType>;
}

type Resolve<R extends Role, T extends ArrowType> = R extends 'T'
  ? T
  : R extends 'wide'
    ? Wider[NameOf<T> & keyof Wider]
    : R extends 'bool'
      ? Bool
      : ArrowTypes[R & TypeName];

type Accepted<Types extends ElementType, R extends Role> = ArrowType<
  R extends 'wide' ? Types & keyof Wider : Types
>;

type OptionsFor<S extends Style, R extends Role = 'T'> = R extends 'bool'
  ? CommonOptions
  : S extends 'bounded'
    ? OperationOptions
    : S extends 'rounding'
      ? RoundingOptions
      : S extends 'rounding_validity'
        ? CommonOptions & { rounding?: Rounding }
        : CommonOptions;

type Result<S extends Style, T extends Arrow.DataType> = Promise<
  S extends 'overflowed' ? { values: Vector<T>; overflowed: Vector<Bool> } : Vector<T>
>;

type Like<T extends ArrowType> = Vector<NoInfer<T>> | Scalar;

export interface Unary<Types extends ElementType, R extends Role = 'T'> {
  <T extends ArrowType<Types>>(
    a: Vector<T>,
    options?: OptionsFor<'bounded', R>,
  ): Result<'bounded', Resolve<R, T>>;
}

/** The second operand has a type of its own, as a count does. */
export interface Counted<Types extends ElementType, Count extends ElementType> {
  <T extends ArrowType<Types>>(
    a: Vector<T>,
    b: Vector<ArrowType<Count>> | Scalar,
    options?: OperationOptions,
  ): Result<'bounded', T>;
}

export interface Binary<
  Types extends ElementType,
  R extends Role = 'T',
  S extends Style = 'bounded',
> {
  <T extends Accepted<Types, R>>(
    a: Scalar,
    b: Vector<T>,
    options?: OptionsFor<S, R>,
  ): Result<S, Resolve<R, T>>;
  <T extends Accepted<Types, R>>(
    a: Vector<T>,
    b: Like<T>,
    options?: OptionsFor<S, R>,
  ): Result<S, Resolve<R, T>>;
}

export interface Ternary<Types extends ElementType, S extends Style = 'bounded'> {
  <T extends ArrowType<Types>>(
    a: Scalar,
    b: Scalar,
    c: Vector<T>,
    options?: OptionsFor<S>,
  ): Result<S, T>;
  <T extends ArrowType<Types>>(
    a: Scalar,
    b: Vector<T>,
    c: Like<T>,
    options?: OptionsFor<S>,
  ): Result<S, T>;
  <T extends ArrowType<Types>>(
    a: Vector<T>,
    b: Like<T>,
    c: Like<T>,
    options?: OptionsFor<S>,
  ): Result<S, T>;
}

type Integers = Vector<ArrowType<IntegerType>>;
/** A number must be whole. */
type Exact = Vector<Decimal> | Integers | string | number;
type Gives<T extends Arrow.DataType> = Promise<Vector<T>>;

export interface OnDecimals<Result extends Arrow.DataType = Decimal> {
  <B extends Exact>(a: Vector<Decimal>, b: NoFraction<B>, options?: CommonOptions): Gives<Result>;
  <A extends Exact>(a: NoFraction<A>, b: Vector<Decimal>, options?: CommonOptions): Gives<Result>;
}

type Rounded = <A extends Exact, B extends Exact>(
  a: NoFraction<A>,
  b: NoFraction<B>,
  options: CommonOptions & ScaleOptions,
) => Gives<Decimal>;
type Span = Vector<Arrow.Duration> | string;
type Scaled = (
  a: Vector<Arrow.Duration>,
  b: Integers | Scalar,
  options?: CommonOptions,
) => Gives<Arrow.Duration>;
type Signed = <T extends Decimal | Arrow.Duration>(
  a: Vector<T>,
  options?: CommonOptions,
) => Gives<T>;

export interface Shifted {
  (
    a: Vector<Instant>,
    b: Vector<Arrow.Duration> | `${'' | '-'}P${string}`,
    options?: CommonOptions,
  ): Gives<Arrow.Timestamp>;
  (a: Vector<Arrow.Duration>, b: Span | Scalar, options?: CommonOptions): Gives<Arrow.Duration>;
}

export interface Comparison extends OnDecimals<Bool> {
  (a: Integers, b: Integers, options?: CommonOptions): Gives<Bool>;
  (a: Vector<Instant>, b: Vector<Instant> | Date | string, options?: CommonOptions): Gives<Bool>;
  (a: Vector<Arrow.Duration>, b: Span | Scalar, options?: CommonOptions): Gives<Bool>;
}

type Text = Vector<Arrow.Utf8 | Arrow.Dictionary<Arrow.Utf8>>;
type Equality = Comparison & ((a: Text, b: Text | string, options?: CommonOptions) => Gives<Bool>);

/** By operation: what it takes besides vectors of one element type. */
interface OtherForms
  extends Record<'lt' | 'le' | 'gt' | 'ge', Comparison>, Record<'eq' | 'ne', Equality> {
  add: OnDecimals & Shifted;
  sub: OnDecimals &
    Shifted &
    ((
      a: Vector<Instant>,
      b: Vector<Instant> | Date | string,
      options?: CommonOptions,
    ) => Gives<Arrow.Duration>);
  mul: Rounded & OnDecimals & Scaled;
  div: Rounded & Scaled;
  mod: OnDecimals;
  neg: Signed;
  abs: Signed;
  mulDiv: <A extends Exact, B extends Exact, C extends Exact>(
    a: NoFraction<A>,
    b: NoFraction<B>,
    c: NoFraction<C>,
    options: CommonOptions & ScaleOptions,
  ) => Gives<Decimal>;
  round: (
    a: Vector<Decimal>,
    scale: number,
    rounding: Rounding,
    options?: CommonOptions,
  ) => Gives<Decimal>;
}

type OfShape<Shape> = Shape extends ['unary', infer Types extends ElementType, infer R extends Role]
  ? Unary<Types, R>
  : Shape extends ['counted', infer Types extends ElementType, infer Count extends ElementType]
    ? Counted<Types, Count>
    : Shape extends [
          'binary',
          infer Types extends ElementType,
          infer R extends Role,
          infer S extends Style,
        ]
      ? Binary<Types, R, S>
      : Shape extends ['ternary', infer Types extends ElementType, infer S extends Style]
        ? Ternary<Types, S>
        : never;

/** The forms for one element type come first, so that they are the ones that untyped vectors get. */
type ForVectors<Main, Others> = {
  readonly [Name in keyof Main]: Main[Name] extends ((...args: never[]) => unknown) &
    Shaped<infer Shape>
    ? OfShape<Shape> & (Name extends keyof Others ? Others[Name] : unknown)
    : ForVectors<Main[Name], Name extends 'checked' ? OtherForms : unknown>;
};

export type Operations = ForVectors<typeof catalogue, OtherForms>;
