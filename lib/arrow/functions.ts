// The main API's eager functions again, for vectors. Only their declarations are Arrow's own.

import type { Decimal, Duration, Int32, Vector } from 'apache-arrow';
import * as catalogue from '../api/catalogue';
import * as conversions from '../api/conversions';
import { cumsum as plainCumsum } from '../api/cumsum';
import { adapted } from '../api/eager';
import * as reductions from '../api/reductions';
import type { DecimalType } from '../core/decimal-type';
import type { IntegerType, UnsignedType } from '../core/element-types';
import type { Scalar } from '../core/scalars';
import type { ScaleOptions } from '../program/expression-types';
import { ARROW } from './adapter';
import type {
  ArrowType,
  Castable,
  CommonOptions,
  Named,
  Operations,
  RoundingOptions,
  SumOptions,
  Time,
  Total,
  TypeName,
  ValueOf,
} from './types';

/** A function, or an object of them such as `checked`. */
function forVectors(main: object): never {
  if (typeof main === 'function') return adapted(main, ARROW);
  const members = Object.entries(main).map(([name, member]) => [
    name,
    forVectors(member as object),
  ]);
  return Object.freeze(Object.fromEntries(members)) as never;
}

export const OPERATIONS: Operations = forVectors(catalogue);

/**
 * Converts to another type, and refuses a value that does not fit.
 *
 *     await cast(delay, new Int32()); // or: cast(delay, 'i32')
 */
export const cast: <To extends Castable | TypeName | DecimalType>(
  a: Vector<Castable>,
  type: To,
  options?: RoundingOptions,
) => Promise<Vector<Named<To>>> = forVectors(conversions.cast);

type Limit<T> = T extends Decimal
  ? number | string
  : T extends Time
    ? Scalar | string | Date
    : Scalar;

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export const checkBounds: <T extends ArrowType | Decimal | Time>(
  a: Vector<T>,
  bounds: readonly [min: Limit<NoInfer<T>>, max: Limit<NoInfer<T>>],
  options?: CommonOptions,
) => Promise<Vector<T>> = forVectors(conversions.checkBounds);

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export const removeTrailingZeros: <T extends ArrowType<UnsignedType>>(
  a: Vector<T>,
  options?: CommonOptions,
) => Promise<{ trimmedNumber: Vector<T>; numberOfRemovedZeros: Vector<Int32> }> = forVectors(
  conversions.removeTrailingZeros,
);

/**
 * The running sums, in the operand's type, or for decimals with 38 digits. It fails at the first that
 * does not fit. A null adds nothing, and stays null.
 */
export const cumsum: <T extends ArrowType | Decimal | Duration>(
  a: Vector<T>,
  options?: CommonOptions,
) => Promise<Vector<T>> = forVectors(plainCumsum);

/**
 * For integers and durations the exact total, as a bigint, and for floats that total rounded once. For
 * decimals a string, which must fit 38 digits or those of `type`. With no elements, zero.
 */
export const sum: <T extends ArrowType | Decimal | Duration>(
  a: Vector<T>,
  options?: SumOptions<NoInfer<T>>,
) => Promise<Total<T>> = forVectors(reductions.sum);

type Exact = Vector<Decimal | ArrowType<IntegerType>>;
type DotOptions = SumOptions<Decimal> & Partial<ScaleOptions>;

export const dot: {
  /** The exact sum of the products, whose scales add. With `{ scale, rounding }`, it is rounded once. */
  (
    ...args:
      | [a: Vector<Decimal>, b: Exact, options?: DotOptions]
      | [a: Exact, b: Vector<Decimal>, options?: DotOptions]
  ): Promise<string>;
  /** The sum of the products where neither is null. For integers no product has to fit. */
  <T extends ArrowType>(
    a: Vector<T>,
    b: Vector<NoInfer<T>>,
    options?: SumOptions<NoInfer<T>>,
  ): Promise<Total<T>>;
} = forVectors(reductions.dot);

export const mean: {
  /** The exact mean, rounded once to a decimal. With no elements, null. */
  (a: Exact, options: CommonOptions & ScaleOptions): Promise<string | null>;
  /** The nearest number to the exact mean. With no elements, null. */
  (a: Vector<ArrowType>, options?: CommonOptions): Promise<number | null>;
} = forVectors(reductions.mean);

export type Extreme = <T extends ArrowType | Decimal | Time>(
  a: Vector<T>,
  options?: CommonOptions,
) => Promise<ValueOf<T> | null>;

/** The least element. With no elements, null. */
export const min: Extreme = forVectors(reductions.min);

/** The greatest element. With no elements, null. */
export const max: Extreme = forVectors(reductions.max);
