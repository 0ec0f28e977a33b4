// The operations on one vector whose arguments or results do not fit a row of the table.

import type { Decimal, Duration, Int32, Vector } from 'apache-arrow';
import { conversion, operationFor } from '../api/application';
import { expected, refuseExtra, toOptions, typeError } from '../core/arguments';
import type { DecimalType } from '../core/decimal-type';
import type { UnsignedType } from '../core/element-types';
import type { Scalar } from '../core/scalars';
import * as casts from '../program/typing/casts';
import { isLiteral } from '../program/typing/literals';
import * as checks from '../program/typing/checks';
import { isDuration } from '../program/typing/time';
import * as totals from '../program/typing/totals';
import { isDecimal, isElement, isTime } from '../core/value-types';
import { COMMON_OPTIONS, VectorCall } from './call';
import { refuseBounds } from './decimals';
import type {
  ArrowType,
  Castable,
  CommonOptions,
  Named,
  RoundingOptions,
  Time,
  TypeName,
} from './types';

/**
 * Converts to another type, and refuses a value that does not fit.
 *
 *     await cast(delay, new Int32()); // or: cast(delay, 'i32')
 */
export async function cast<To extends Castable | TypeName | DecimalType>(
  a: Vector<Castable>,
  type: To,
  options?: RoundingOptions,
): Promise<Vector<Named<To>>> {
  refuseExtra('cast', arguments, 3);
  const given = toOptions('cast', options, [...COMMON_OPTIONS, 'bounds', 'rounding']);
  const call = new VectorCall('cast', [a], given);
  call.require((own) => own !== 'string', 'numbers, Bool and times');
  const [x] = call.operands();
  const to = casts.toValueType('cast: the type', type);
  if (to === 'i128' || to === 'u128')
    throw typeError(`cast: ${to} is not supported (Arrow has no 128-bit integers)`);
  if (isElement(x.type) && isElement(to))
    return call.apply(conversion(x.type, to, given.rounding), given) as Promise<never>;
  refuseBounds('cast', given);
  return call.store(casts.cast(call.invocation, x, to, given.rounding)) as Promise<never>;
}

type Limit<T> = T extends Decimal | Time ? Scalar | string | Date : Scalar;

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export async function checkBounds<T extends ArrowType | Decimal | Time>(
  a: Vector<T>,
  bounds: readonly [min: Limit<NoInfer<T>>, max: Limit<NoInfer<T>>],
  options?: CommonOptions,
): Promise<Vector<T>> {
  const where = 'checkBounds';
  refuseExtra(where, arguments, 3);
  const call = new VectorCall(where, [a], toOptions(where, options, COMMON_OPTIONS));
  call.require((type) => isElement(type) || isDecimal(type) || isTime(type), 'numbers and times');
  if (call.isPlain && bounds !== undefined) {
    await call.apply(operationFor('identity', 'throwing', where), { bounds }, { checkOnly: true });
    return a;
  }
  const limits: unknown = bounds;
  if (!Array.isArray(limits) || limits.length !== 2 || !limits.every(isLiteral)) {
    throw expected(`${where}: bounds`, '[min, max]', bounds);
  }
  const [min, max] = limits.map((limit) => call.literal(limit));
  call.formula.lowering.sink(
    'check',
    checks.checkBounds(call.invocation, call.operands()[0], min, max).node,
  );
  await call.fill();
  return a;
}

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export async function removeTrailingZeros<T extends ArrowType<UnsignedType>>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<{ trimmedNumber: Vector<T>; numberOfRemovedZeros: Vector<Int32> }> {
  const where = 'removeTrailingZeros';
  refuseExtra(where, arguments, 2);
  const given = toOptions(where, options, COMMON_OPTIONS);
  const [trimmedNumber, numberOfRemovedZeros] = await Promise.all(
    (['trimmedNumber', 'numberOfRemovedZeros'] as const).map((name) => {
      const call = new VectorCall(where, [a], given);
      call.require(isElement, 'unsigned integers');
      return call.apply(operationFor(name, 'throwing', where), {});
    }),
  );
  return { trimmedNumber, numberOfRemovedZeros } as never;
}

/**
 * The running sums, in the operand's type, or for decimals with 38 digits. It fails at the first that
 * does not fit. A null adds nothing, and stays null.
 */
export async function cumsum<T extends ArrowType | Decimal | Duration>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<Vector<T>> {
  refuseExtra('cumsum', arguments, 2);
  const call = new VectorCall('cumsum', [a], toOptions('cumsum', options, COMMON_OPTIONS));
  call.require(
    (type) => isElement(type) || isDecimal(type) || isDuration(type),
    'numbers and durations',
  );
  return call.store(totals.cumsum(call.invocation, call.operands()[0]), true) as Promise<never>;
}
