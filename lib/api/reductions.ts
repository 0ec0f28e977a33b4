// Sums and extremes. Nulls take no part in any of them.

import type { ElementType, FloatType, IntegerType, Value } from '../core/element-types';
import type { ScaleOptions } from '../program/expression-types';
import type { DecimalColumn, NumberArray, TimeColumn } from '../runtime/arrays';
import type { DecimalSumOptions, ExactColumn } from './decimal-types';
import { eager } from './eager';
import { planStatistic, planSum } from './reduction-plans';
import type { CommonOptions, TypeOf } from './types';

export type Total<T extends ElementType> = T extends FloatType ? number : bigint;

export interface SumOptions<T extends ElementType = ElementType> extends CommonOptions {
  /** A type that the total must fit. By default integers have no limit, and floats their own type. */
  type?: T extends FloatType ? FloatType : IntegerType;
}

export const sum: {
  /** The exact total of decimals, which must fit 38 digits. With no elements, zero. */
  (a: DecimalColumn, options?: DecimalSumOptions): Promise<string>;
  /** The exact total of durations, as a count of their unit. */
  (a: TimeColumn<'duration'>, options?: SumOptions<'i64'>): Promise<bigint>;
  /**
   * For integers the exact total, as a bigint. For floats the exact total rounded once, which is the
   * same on every device. With no elements, zero.
   *
   *     await sum(BigInt64Array.of(2n, 2n ** 63n - 1n)); // 9223372036854775809n
   */
  <A extends NumberArray>(a: A, options?: SumOptions<TypeOf<A>>): Promise<Total<TypeOf<A>>>;
} = eager({ name: 'sum', operands: 1, options: ['type'], plan: planSum });

export const dot: {
  /** The exact sum of the products, whose scales add. With `{ scale, rounding }`, it is rounded once. */
  (
    ...args:
      | [a: DecimalColumn, b: ExactColumn, options?: DecimalSumOptions & Partial<ScaleOptions>]
      | [a: ExactColumn, b: DecimalColumn, options?: DecimalSumOptions & Partial<ScaleOptions>]
  ): Promise<string>;
  /** The sum of the products, as `sum` would give it. For integers no product has to fit. */
  <A extends NumberArray>(
    a: A,
    b: NumberArray<TypeOf<A>>,
    options?: SumOptions<TypeOf<A>>,
  ): Promise<Total<TypeOf<A>>>;
} = eager({ name: 'dot', operands: 2, options: ['type', 'scale', 'rounding'], plan: planSum });

export const mean: {
  /** The exact mean, rounded once to a decimal. With no elements, null. */
  (a: ExactColumn, options: CommonOptions & ScaleOptions): Promise<string | null>;
  /** The nearest number to the exact mean. With no elements, null. */
  (a: NumberArray, options?: CommonOptions): Promise<number | null>;
} = eager({ name: 'mean', operands: 1, options: ['scale', 'rounding'], plan: planStatistic });

export interface Extreme {
  (a: DecimalColumn | TimeColumn, options?: CommonOptions): Promise<string | null>;
  <A extends NumberArray>(a: A, options?: CommonOptions): Promise<Value<TypeOf<A>> | null>;
}

/** The least element. A NaN is a DomainError, and -0 is below 0. With no elements, null. */
export const min: Extreme = eager({ name: 'min', operands: 1, options: [], plan: planStatistic });

/** The greatest element. A NaN is a DomainError, and 0 is above -0. With no elements, null. */
export const max: Extreme = eager({ name: 'max', operands: 1, options: [], plan: planStatistic });
