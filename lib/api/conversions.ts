// The element-wise operations whose arguments or results do not fit a row of the table.

import { expected, toChoice, toElementType, toOptions, typeError } from '../core/arguments';
import { toColumn, type Column } from '../runtime/columns';
import { FACTS, type ElementType, type UnsignedType } from '../core/element-types';
import type { Scalar } from '../core/scalars';
import { COMMON_OPTIONS } from './call';
import { apply, operationFor } from './elementwise';
import { castRow, ROUNDINGS, ruleOf, TABLE } from '../core/operations';
import type { CommonOptions, OutOptions, Placed, RoundingOptions, TypeOf, Values } from './types';

/**
 * Converts to another element type, and refuses a value that does not fit. From a float to an
 * integer it also refuses NaN, and a fraction unless `rounding` is given. To a float it rounds to
 * nearest.
 *
 *     await cast(Float64Array.of(2.5), 'i32', { rounding: 'half_to_even' }); // Int32Array [ 2 ]
 */
export async function cast<A extends Column, T extends ElementType, Out extends Column<T> = never>(
  a: A,
  type: T,
  options?: RoundingOptions<Out>,
): Promise<Values<A, T, NoInfer<Out>>> {
  const given = toOptions('cast', options, [...COMMON_OPTIONS, 'out', 'bounds', 'rounding']);
  const from = toColumn('cast: the operand', a).type;
  const to = toElementType('cast: the type', type);
  const rounds = given.rounding !== undefined;
  if (rounds && FACTS[to].float) {
    const rounding = toChoice('cast: rounding', given.rounding, ROUNDINGS);
    if (rounding !== 'half_to_even')
      throw typeError(`cast: to ${to} there is only half_to_even rounding`);
  }
  const row =
    from === to ? TABLE.identity : castRow(to, rounds && FACTS[from].float && !FACTS[to].float);
  const operation = {
    where: 'cast',
    rule: ruleOf('identity', row),
    row,
    policy: 'throwing',
  } as const;
  return apply(operation, [a], given) as Promise<never>;
}

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export async function checkBounds<A extends Column, Out extends Column<TypeOf<A>> = never>(
  a: A,
  bounds: readonly [min: Scalar, max: Scalar],
  options?: OutOptions<Out>,
): Promise<[Out] extends [never] ? A : NoInfer<Out>> {
  if (bounds === undefined) throw expected('checkBounds: bounds', '[min, max]', bounds);
  const given = { ...toOptions('checkBounds', options, [...COMMON_OPTIONS, 'out']), bounds };
  return apply(
    operationFor('identity', 'throwing', 'checkBounds'),
    [a],
    given,
    true,
  ) as Promise<never>;
}

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export async function removeTrailingZeros<A extends Column<UnsignedType>>(
  a: A,
  options?: CommonOptions,
): Promise<{ trimmedNumber: Placed<A, TypeOf<A>>; numberOfRemovedZeros: Placed<A, 'i32'> }> {
  const where = 'removeTrailingZeros';
  const given = toOptions(where, options, COMMON_OPTIONS);
  const [trimmedNumber, numberOfRemovedZeros] = await Promise.all(
    (['trimmedNumber', 'numberOfRemovedZeros'] as const).map((name) =>
      apply(operationFor(name, 'throwing', where), [a], given),
    ),
  );
  return { trimmedNumber, numberOfRemovedZeros } as never;
}
