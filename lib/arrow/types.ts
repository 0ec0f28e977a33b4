// The declarations of operations on vectors. The generated catalogue gives them the same parameters
// as those of lib/api/types.ts.

import type * as Arrow from 'apache-arrow';
import type { Bool, Decimal, Vector } from 'apache-arrow';
import type { ElementType, FloatType, IntegerType } from '../core/element-types';
import type { Rounding, Slot } from '../core/operations';
import type { Style } from '../api/types';
import type { Queue } from '../runtime/queue';
import type { Scalar } from '../core/scalars';

interface ArrowTypes {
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
}

/** The element types that Arrow has. */
export type TypeName = keyof ArrowTypes;
export type ArrowType<T extends ElementType = ElementType> = ArrowTypes[T & TypeName];
export type Named<T extends ArrowType | TypeName> = T extends TypeName ? ArrowTypes[T] : T;
type NameOf<T> = { [N in TypeName]: T extends ArrowTypes[N] ? N : never }[TypeName];

export type Total<T> = T extends ArrowType<FloatType> ? number : bigint;
export type ValueOf<T> = T extends ArrowType<'u64' | 'i64'> | Decimal ? bigint : number;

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
  /** A type that the total must fit. By default integers have no limit, and the rest their own. */
  type?: T extends Decimal
    ? Decimal
    : T extends ArrowType<FloatType>
      ? FloatType | ArrowType<FloatType>
      : IntegerType | ArrowType<IntegerType>;
}

type Resolve<R extends Slot, T extends ArrowType> = R extends 'T'
  ? T
  : R extends 'wide'
    ? Wider[NameOf<T> & keyof Wider]
    : R extends 'bool'
      ? Bool
      : ArrowTypes[R & TypeName];

type Accepted<Types extends ElementType, R extends Slot> = ArrowType<
  R extends 'wide' ? Types & keyof Wider : Types
>;

type OptionsFor<S extends Style, R extends Slot = 'T'> = R extends 'bool'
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

export interface Unary<Types extends ElementType, R extends Slot = 'T'> {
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
  R extends Slot = 'T',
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

/** A scalar is an unscaled value. */
export interface DecimalBinary {
  (a: bigint, b: Vector<Decimal>, options?: CommonOptions): Promise<Vector<Decimal>>;
  (
    a: Vector<Decimal>,
    b: Vector<Decimal> | bigint,
    options?: CommonOptions,
  ): Promise<Vector<Decimal>>;
}
