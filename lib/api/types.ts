// The declarations of operations. A result's type follows from the operands', and operands of
// different element types do not compile.

import type { NumberArray, TypeOf } from '../runtime/arrays';
import type { DeviceArray, DeviceArrayType } from '../runtime/device-array';
import type { BoolArray } from '../columns/bool-array';
import type { Nullable } from '../columns/nullable';
import type { HostArray } from '../columns/host-arrays';
import type { ElementType } from '../core/element-types';
import type { Queue } from '../runtime/queue';
import type { Scalar } from '../core/scalars';
import type { Rounding, Role } from '../core/operations';

export type { TypeOf };

export type Operand<T extends ElementType = ElementType> = NumberArray<T> | Scalar<T>;

export interface CommonOptions {
  /** By default the queue of the device arrays. With none, the call runs on the host. */
  queue?: Queue;
  /** Drops the call if it is still waiting, and stops it if it is running on the host. */
  signal?: AbortSignal;
  /** A bitmap, in which a clear bit marks a null, or a BoolArray, in which a 0 does. */
  validity?: NumberArray<'u8'> | null;
}

export interface OutOptions<Out> extends CommonOptions {
  /** Where to write the result, which may be one of the operands. */
  out?: Out;
}

export interface OperationOptions<Out = NumberArray> extends OutOptions<Out> {
  /** Inclusive limits for the result, and for the operands of its type. */
  bounds?: readonly [min: Scalar, max: Scalar];
}

export interface RoundingOptions<Out = NumberArray> extends OperationOptions<Out> {
  rounding?: Rounding;
}

interface Wider {
  u8: 'u16';
  u16: 'u32';
  u32: 'u64';
  u64: 'u128';
  i8: 'i16';
  i16: 'i32';
  i32: 'i64';
  i64: 'i128';
}

type Resolve<S extends Role, T extends ElementType> = S extends 'T'
  ? T
  : S extends 'wide'
    ? Wider[T & keyof Wider]
    : S;

/** An array that can be the `out` of a result of type `T`. */
type OutFor<T extends ElementType | 'bool'> = NumberArray<T extends 'bool' ? 'u8' : T>;

/** On the device if any of the operands is. */
export type Placed<Operands, T extends ElementType | 'bool'> = [
  Extract<Operands, DeviceArray<DeviceArrayType>>,
] extends [never]
  ? T extends ElementType
    ? HostArray<T>
    : BoolArray
  : DeviceArray<T extends ElementType ? T : 'u8'>;

export type Values<Operands, T extends ElementType | 'bool', Out> = [Out] extends [never]
  ? Placed<Operands, T>
  : Out;

/** What `checked` gives. Only on the host can it be read as a list. */
export type WithValidity<V> = [Placed<V, 'u8'>] extends [Uint8Array]
  ? Nullable<V>
  : { values: V; validity: DeviceArray<'u8'> };

/** `bounded` takes `bounds`, `policy` does not, and the rest name the bitmap that they also give. */
export type Style =
  'bounded' | 'rounding' | 'policy' | 'overflowed' | 'validity' | 'rounding_validity';

/** A predicate has no bounds. */
type OptionsFor<S extends Style, Out, R extends Role = 'T'> = R extends 'bool'
  ? OutOptions<Out>
  : S extends 'bounded'
    ? OperationOptions<Out>
    : S extends 'rounding'
      ? RoundingOptions<Out>
      : S extends 'rounding_validity'
        ? OutOptions<Out> & { rounding?: Rounding }
        : OutOptions<Out>;

type Result<S extends Style, Operands, T extends ElementType | 'bool', Out> = Promise<
  S extends 'overflowed'
    ? { values: Values<Operands, T, Out>; overflowed: Placed<Values<Operands, T, Out>, 'u8'> }
    : S extends `${string}validity`
      ? WithValidity<Values<Operands, T, Out>>
      : Values<Operands, T, Out>
>;

declare const shape: unique symbol;

/** Lets lib/arrow declare the same operation for vectors. It has no value. */
export interface Shaped<Shape> {
  readonly [shape]?: Shape;
}

export interface Unary<Types extends ElementType, R extends Role = 'T'> extends Shaped<
  ['unary', Types, R]
> {
  <A extends NumberArray<Types>, Out extends OutFor<Resolve<R, TypeOf<A>>> = never>(
    a: A,
    options?: OptionsFor<'bounded', Out, R>,
  ): Result<'bounded', A, Resolve<R, TypeOf<A>>, NoInfer<Out>>;
}

/** The second operand has a type of its own, as a count does. */
export interface Counted<Types extends ElementType, Count extends ElementType> extends Shaped<
  ['counted', Types, Count]
> {
  <
    A extends NumberArray<Types>,
    B extends Operand<Count>,
    Out extends NumberArray<TypeOf<A>> = never,
  >(
    a: A,
    b: B,
    options?: OperationOptions<Out>,
  ): Result<'bounded', A | B, TypeOf<A>, NoInfer<Out>>;
}

export interface Binary<
  Types extends ElementType,
  R extends Role = 'T',
  S extends Style = 'bounded',
> extends Shaped<['binary', Types, R, S]> {
  <B extends NumberArray<Types>, Out extends OutFor<Resolve<R, TypeOf<B>>> = never>(
    a: Scalar,
    b: B,
    options?: OptionsFor<S, Out, R>,
  ): Result<S, B, Resolve<R, TypeOf<B>>, NoInfer<Out>>;
  <
    A extends NumberArray<Types>,
    B extends Operand<TypeOf<A>>,
    Out extends OutFor<Resolve<R, TypeOf<A>>> = never,
  >(
    a: A,
    b: B,
    options?: OptionsFor<S, Out, R>,
  ): Result<S, A | B, Resolve<R, TypeOf<A>>, NoInfer<Out>>;
}

export interface Ternary<Types extends ElementType, S extends Style = 'bounded'> extends Shaped<
  ['ternary', Types, S]
> {
  <C extends NumberArray<Types>, Out extends NumberArray<TypeOf<C>> = never>(
    a: Scalar,
    b: Scalar,
    c: C,
    options?: OptionsFor<S, Out>,
  ): Result<S, C, TypeOf<C>, NoInfer<Out>>;
  <
    B extends NumberArray<Types>,
    C extends Operand<TypeOf<B>>,
    Out extends NumberArray<TypeOf<B>> = never,
  >(
    a: Scalar,
    b: B,
    c: C,
    options?: OptionsFor<S, Out>,
  ): Result<S, B | C, TypeOf<B>, NoInfer<Out>>;
  <
    A extends NumberArray<Types>,
    B extends Operand<TypeOf<A>>,
    C extends Operand<TypeOf<A>>,
    Out extends NumberArray<TypeOf<A>> = never,
  >(
    a: A,
    b: B,
    c: C,
    options?: OptionsFor<S, Out>,
  ): Result<S, A | B | C, TypeOf<A>, NoInfer<Out>>;
}
