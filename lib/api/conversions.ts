// The element-wise operations whose arguments or results do not fit a row of the table.

import { expected, refuseExtra, toElementType, toOptions } from '../core/arguments';
import { isDecimalType, type DecimalType } from '../core/decimal-type';
import type { NoFraction } from '../program/kinds';
import { decimalTypeOf, toColumn, type Column, type DecimalColumn } from '../runtime/columns';
import type { ElementType, UnsignedType } from '../core/element-types';
import type { Scalar } from '../core/scalars';
import { COMMON_OPTIONS } from './call';
import type { DecimalScalar, PlacedDecimals } from './decimal-types';
import { conversion, operationFor } from './application';
import { apply } from './elementwise';
import { decimals } from './late';
import type { Rounding } from '../core/operations';
import type { CommonOptions, OutOptions, Placed, RoundingOptions, TypeOf, Values } from './types';

/**
 * Converts to another element type, and refuses a value that does not fit. From a float to an
 * integer it also refuses NaN, and a fraction unless `rounding` is given. To a float it rounds to
 * nearest. To or from a decimal, it refuses to lose a digit unless `rounding` is given.
 *
 *     await cast(Float64Array.of(2.5), 'i32', { rounding: 'half_to_even' }); // Int32Array [ 2 ]
 */
export function cast<A extends Column | DecimalColumn>(
  a: A,
  type: DecimalType,
  options?: OutOptions<DecimalColumn> & { rounding?: Rounding },
): Promise<PlacedDecimals<A>>;
export function cast<
  A extends Column | DecimalColumn,
  T extends ElementType,
  Out extends Column<T> = never,
>(a: A, type: T, options?: RoundingOptions<Out>): Promise<Values<A, T, NoInfer<Out>>>;
export async function cast(a: unknown, type: unknown, options?: unknown): Promise<unknown> {
  refuseExtra('cast', arguments, 3);
  if (decimalTypeOf(a) || isDecimalType(type)) return decimals().castDecimals(a, type, options);
  const given = toOptions('cast', options, [...COMMON_OPTIONS, 'out', 'bounds', 'rounding']);
  const from = toColumn('cast: the operand', a).type;
  const to = toElementType('cast: the type', type);
  return apply(conversion(from, to, given.rounding), [a], given);
}

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export function checkBounds<
  A extends DecimalColumn,
  Min extends DecimalScalar,
  Max extends DecimalScalar,
>(
  a: A,
  bounds: readonly [min: NoFraction<Min>, max: NoFraction<Max>],
  options?: CommonOptions,
): Promise<A>;
export function checkBounds<A extends Column, Out extends Column<TypeOf<A>> = never>(
  a: A,
  bounds: readonly [min: Scalar, max: Scalar],
  options?: OutOptions<Out>,
): Promise<[Out] extends [never] ? A : NoInfer<Out>>;
export async function checkBounds(
  a: unknown,
  bounds: unknown,
  options?: unknown,
): Promise<unknown> {
  refuseExtra('checkBounds', arguments, 3);
  if (decimalTypeOf(a)) return decimals().checkDecimals(a, bounds, options);
  if (bounds === undefined) throw expected('checkBounds: bounds', '[min, max]', bounds);
  const given = { ...toOptions('checkBounds', options, [...COMMON_OPTIONS, 'out']), bounds };
  return apply(operationFor('identity', 'throwing', 'checkBounds'), [a], given, true);
}

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export async function removeTrailingZeros<A extends Column<UnsignedType>>(
  a: A,
  options?: CommonOptions,
): Promise<{ trimmedNumber: Placed<A, TypeOf<A>>; numberOfRemovedZeros: Placed<A, 'i32'> }> {
  const where = 'removeTrailingZeros';
  refuseExtra(where, arguments, 2);
  const given = toOptions(where, options, COMMON_OPTIONS);
  const [trimmedNumber, numberOfRemovedZeros] = await Promise.all(
    (['trimmedNumber', 'numberOfRemovedZeros'] as const).map((name) =>
      apply(operationFor(name, 'throwing', where), [a], given),
    ),
  );
  return { trimmedNumber, numberOfRemovedZeros } as never;
}
