// The declarations of the eager operations on decimals.

import type { DecimalArray } from '../columns/decimal-array';
import type { DecimalType } from '../core/decimal-type';
import type { IntegerType } from '../core/element-types';
import type { Rounding } from '../core/operations';
import type { ScaleOptions } from '../program/expression-types';
import type { Column, DecimalColumn } from '../runtime/columns';
import type { DeviceArray } from '../runtime/device-array';
import type { CommonOptions, OutOptions, Placed } from './types';

/** Text such as `'0.05'`, or a whole number. */
export type DecimalScalar = string | number;
export type ExactColumn = DecimalColumn | Column<IntegerType>;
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

type Options = OutOptions<DecimalColumn>;

/** The result is `out` if that is given, so that decides where it is. */
type Place<Operands, O> = O extends { out: infer Out extends DecimalColumn } ? Out : Operands;

type Result<Policy, Operands> = Promise<
  Policy extends 'checked'
    ? { values: PlacedDecimals<Operands>; validity: Placed<Operands, 'u8'> }
    : PlacedDecimals<Operands>
>;

type Unary = <A extends DecimalColumn, O extends Options>(
  a: A,
  options?: O,
) => Result<'throwing', Place<A, O>>;

interface Binary<Policy> {
  <A extends DecimalColumn, B extends Exact, O extends Options>(
    a: A,
    b: B,
    options?: O,
  ): Result<Policy, Place<A | B, O>>;
  <A extends Exact, B extends DecimalColumn, O extends Options>(
    a: A,
    b: B,
    options?: O,
  ): Result<Policy, Place<A | B, O>>;
}

type Rounded<Policy> = <A extends Exact, B extends Exact, O extends Options & ScaleOptions>(
  a: A,
  b: B,
  options: O,
) => Result<Policy, Place<A | B, O>>;

interface Comparison {
  <A extends ExactColumn, B extends ExactColumn>(
    a: A,
    b: B,
    options?: CommonOptions,
  ): Promise<Placed<A | B, 'u8'>>;
  <A extends DecimalColumn>(
    a: A,
    b: DecimalScalar,
    options?: CommonOptions,
  ): Promise<Placed<A, 'u8'>>;
  <B extends DecimalColumn>(
    a: DecimalScalar,
    b: B,
    options?: CommonOptions,
  ): Promise<Placed<B, 'u8'>>;
}

/** By operation: what it takes besides arrays of one element type. */
export interface DecimalForms<Policy> extends Record<
  'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge',
  Comparison
> {
  add: Binary<Policy>;
  sub: Binary<Policy>;
  mul: Rounded<Policy> & Binary<Policy>;
  div: Rounded<Policy>;
  mod: Binary<Policy>;
  neg: Unary;
  abs: Unary;
  mulDiv: <A extends Exact, B extends Exact, C extends Exact, O extends Options & ScaleOptions>(
    a: A,
    b: B,
    c: C,
    options: O,
  ) => Result<Policy, Place<A | B | C, O>>;
  round: <A extends DecimalColumn, O extends Options>(
    a: A,
    scale: number,
    rounding: Rounding,
    options?: O,
  ) => Result<Policy, Place<A, O>>;
}
