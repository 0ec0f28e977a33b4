// The element-wise operations whose arguments or results do not fit a row of the table.

import { expected } from '../core/arguments';
import type { DecimalType } from '../core/decimal-type';
import type { ElementType, IntegerType, UnsignedType } from '../core/element-types';
import type { Rounding } from '../core/operations';
import type { Scalar } from '../core/scalars';
import type { TimeKindOf, TimeTypeName } from '../core/time-type';
import { isElement } from '../core/value-types';
import type { NoFraction } from '../program/kinds';
import type { Term } from '../program/terms';
import { operate } from '../program/typing/arithmetic';
import { bounded, identity } from '../program/typing/bounds';
import * as casts from '../program/typing/casts';
import * as checks from '../program/typing/checks';
import { isLiteral, literal } from '../program/typing/literals';

import type { DecimalColumn, NumberArray, TimeColumn } from '../runtime/arrays';
import type { DecimalScalar, PlacedDecimals } from './decimal-types';
import { eager } from './eager';
import { firstResult, type Planning } from './planning';
import type { PlacedTimes } from './time-types';
import type { CommonOptions, OutOptions, Placed, RoundingOptions, TypeOf, Values } from './types';

/**
 * Converts to another element type, and refuses a value that does not fit. From a float to an
 * integer it also refuses NaN, and a fraction unless `rounding` is given. To a float it rounds to
 * nearest. To or from a decimal, it refuses to lose a digit unless `rounding` is given.
 *
 *     await cast(Float64Array.of(2.5), 'i32', { rounding: 'half_to_even' }); // Int32Array [ 2 ]
 */
export const cast: {
  <A extends NumberArray | DecimalColumn>(
    a: A,
    type: DecimalType,
    options?: OutOptions<DecimalColumn> & { rounding?: Rounding },
  ): Promise<PlacedDecimals<A>>;
  <A extends NumberArray<IntegerType> | TimeColumn, T extends TimeTypeName>(
    a: A,
    type: T,
    options?: OutOptions<TimeColumn> & { rounding?: Rounding },
  ): Promise<PlacedTimes<A, TimeKindOf<T>>>;
  <
    A extends NumberArray | DecimalColumn | TimeColumn,
    T extends ElementType,
    Out extends NumberArray<T> = never,
  >(
    a: A,
    type: T,
    options?: RoundingOptions<Out>,
  ): Promise<Values<A, T, NoInfer<Out>>>;
} = eager({
  name: 'cast',
  operands: 1,
  parameters: () => 1,
  options: ['bounds', 'rounding'],
  takesOut: true,
  plan(planning) {
    const { call, operands, names, parameters, options } = planning;
    const [x] = operands;
    const to = casts.toValueType('cast: the type', parameters[0]);
    let result = casts.cast(call, x, to, options.rounding);
    if (result.node === x.node && isElement(to)) result = identity(result);
    if (options.bounds !== undefined)
      result = bounded(call, result, operands, names, options.bounds);
    planning.store(result);
    return firstResult;
  },
});

function withinBounds({ call, operands, names, parameters: [bounds] }: Planning): Term {
  const [x] = operands;
  if (isElement(x.type))
    return { ...bounded(call, identity(x), operands, names, bounds), isMask: x.isMask };
  if (!Array.isArray(bounds) || bounds.length !== 2 || !bounds.every(isLiteral))
    throw expected('checkBounds: bounds', '[min, max]', bounds);
  return checks.checkBounds(call, x, literal(bounds[0]), literal(bounds[1]));
}

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export const checkBounds: {
  <A extends DecimalColumn, Min extends DecimalScalar, Max extends DecimalScalar>(
    a: A,
    bounds: readonly [min: NoFraction<Min>, max: NoFraction<Max>],
    options?: CommonOptions,
  ): Promise<A>;
  <A extends TimeColumn>(
    a: A,
    bounds: readonly [min: Date | string | Scalar, max: Date | string | Scalar],
    options?: CommonOptions,
  ): Promise<A>;
  <A extends NumberArray, Out extends NumberArray<TypeOf<A>> = never>(
    a: A,
    bounds: readonly [min: Scalar, max: Scalar],
    options?: OutOptions<Out>,
  ): Promise<[Out] extends [never] ? A : NoInfer<Out>>;
} = eager({
  name: 'checkBounds',
  operands: 1,
  parameters: () => 1,
  options: [],
  takesOut: true,
  plan(planning) {
    const checked = withinBounds(planning);
    if (planning.hasOut) {
      planning.store(checked);
      return firstResult;
    }
    planning.formula.lowering.sink('check', checked.node);
    return ({ args }) => args[0];
  },
});

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export const removeTrailingZeros: <A extends NumberArray<UnsignedType>>(
  a: A,
  options?: CommonOptions,
) => Promise<{ trimmedNumber: Placed<A, TypeOf<A>>; numberOfRemovedZeros: Placed<A, 'i32'> }> =
  eager({
    name: 'removeTrailingZeros',
    operands: 1,
    options: [],
    plan(planning) {
      for (const name of ['trimmedNumber', 'numberOfRemovedZeros'] as const)
        planning.store(operate(planning.call, name, 'throwing', planning.operands));
      return ({ results }) => ({ trimmedNumber: results[0], numberOfRemovedZeros: results[1] });
    },
  });
