// The declarations of the eager operations on decimals, which also take the times of time-types.ts.

import type { DecimalArray } from '../columns/decimal-array';
import type { DecimalType } from '../core/decimal-type';
import type { IntegerType } from '../core/element-types';
import type { Rounding } from '../core/operations';
import type { ScaleOptions } from '../program/expression-types';
import type { AdviceOnFraction, NoFraction } from '../program/kinds';
import type { NumberArray, DecimalColumn, TimeColumn } from '../runtime/arrays';
import type { DeviceArray } from '../runtime/device-array';
import type {
  Durations,
  PlacedTimes,
  TimeOperand,
  TimePairs,
  TimeResults,
  WithTimes,
} from './time-types';
import type { CommonOptions, OutOptions, Placed, WithValidity } from './types';

/** Text such as `'0.05'`, or a whole number. */
export type DecimalScalar = string | number;
export type ExactColumn = DecimalColumn | NumberArray<IntegerType>;
type Exact = ExactColumn | DecimalScalar;

/** On the device if any of the operands is. */
export type PlacedDecimals<Operands> = [
  Extract<Operands, DeviceArray | DeviceArray<DecimalType>>,
] extends [never]
  ? DecimalArray
  : DeviceArray<DecimalType>;

export interface DecimalSumOptions extends CommonOptions {
  /** A type, of the total's scale, that it must fit. By default that has 38 digits. */
  type?: DecimalType;
}

type Options = OutOptions<DecimalColumn | TimeColumn>;

/** The result is `out` if that is given, so that decides where it is. */
type Deciding<Operands, O> = O extends { out: infer Out extends DecimalColumn | TimeColumn }
  ? Out
  : Operands;

type Giving<Policy, Values> = Promise<Policy extends 'checked' ? WithValidity<Values> : Values>;
type Result<Policy, Operands> = Giving<Policy, PlacedDecimals<Operands>>;

/** The forms for times are left out unless there is one, so that they never hide the advice on fractions. */
type TimeArguments<Name extends keyof TimePairs, A, B, O> = [Extract<A | B, TimeColumn>] extends [
  never,
]
  ? never
  : WithTimes<TimePairs[Name], A, B, O>;

/** The result of an operation on `A` and `B`, which may be times or decimals. */
type Either<Policy, Name extends keyof TimeResults<A, B>, A, B, O> = [
  Extract<A | B, TimeColumn>,
] extends [never]
  ? Result<Policy, Deciding<A | B, O>>
  : Giving<Policy, PlacedTimes<Deciding<A | B, O>, TimeResults<A, B>[Name]>>;

type Unary = <A extends DecimalColumn | Durations, O extends Options>(
  a: A,
  options?: O,
) => Either<'throwing', 'mul', A, A, O>;

// The forms of an operation are a union of argument lists, and not overloads. Beyond three overloads
// the compiler explains only the last, which is the one for typed arrays.

/** The union `U`. The compiler's errors then list its members, advice included, and not its name. */
type Spelt<U> = [U][0];

/** The operand `V`, if it is a `Wanted`. Whichever form the compiler explains, a fraction gets advice. */
type Only<V, Wanted> = Spelt<(V & Wanted) | AdviceOnFraction<V>>;

type AsExact<V> = Spelt<(V & (ExactColumn | string)) | AdviceOnFraction<V, number>>;
type Any = Exact | TimeOperand;

/** The arguments of an operation on two operands, of which at least one is a column of decimals. */
type WithDecimals<A, B, O> =
  | [a: Only<A, DecimalColumn>, b: AsExact<B>, options?: O]
  | [a: AsExact<A>, b: Only<B, DecimalColumn>, options?: O];

/** The arguments of an operation whose options give the scale, and so make its result a decimal. */
type WithScale<A, B, O> = [a: AsExact<A>, b: AsExact<B>, options: O & ScaleOptions];

type Binary<Policy> = <A extends Exact, B extends Exact, O extends Options>(
  ...args: WithDecimals<A, B, O>
) => Result<Policy, Deciding<A | B, O>>;

type Sum<Policy, Name extends 'add' | 'sub'> = <A extends Any, B extends Any, O extends Options>(
  ...args: WithDecimals<A, B, O> | TimeArguments<Name, A, B, O>
) => Either<Policy, Name, A, B, O>;

type Product<Policy> = <A extends Any, B extends Any, O extends Options & Partial<ScaleOptions>>(
  ...args: WithDecimals<A, B, O> | WithScale<A, B, O> | TimeArguments<'mul', A, B, O>
) => Either<Policy, 'mul', A, B, O>;

type Quotient<Policy> = <A extends Any, B extends Any, O extends Options & Partial<ScaleOptions>>(
  ...args: WithScale<A, B, O> | TimeArguments<'div', A, B, O>
) => Either<Policy, 'div', A, B, O>;

type Comparison = <A extends Any, B extends Any>(
  ...args:
    | WithDecimals<A, B, CommonOptions>
    | [a: Only<A, ExactColumn>, b: Only<B, ExactColumn>, options?: CommonOptions]
    | TimeArguments<'compare', A, B, CommonOptions>
) => Promise<Placed<A | B, 'bool'>>;

/** For each operation, the calls that it accepts besides those on arrays of one element type. */
export interface DecimalForms<Policy> extends Record<
  'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge',
  Comparison
> {
  add: Sum<Policy, 'add'>;
  sub: Sum<Policy, 'sub'>;
  mul: Product<Policy>;
  div: Quotient<Policy>;
  mod: Binary<Policy>;
  neg: Unary;
  abs: Unary;
  mulDiv: <A extends Exact, B extends Exact, C extends Exact, O extends Options & ScaleOptions>(
    a: NoFraction<A>,
    b: NoFraction<B>,
    c: NoFraction<C>,
    options: O,
  ) => Result<Policy, Deciding<A | B | C, O>>;
  round: <A extends DecimalColumn, O extends Options>(
    a: A,
    scale: number,
    rounding: Rounding,
    options?: O,
  ) => Result<Policy, Deciding<A, O>>;
}
