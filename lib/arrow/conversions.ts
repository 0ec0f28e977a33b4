// The operations on one vector whose arguments or results do not fit a row of the table.

import type { Int32, Vector } from 'apache-arrow';
import { toOptions, typeError } from '../core/arguments';
import type { HostArray } from '../core/host-arrays';
import { CallSite } from '../core/call-site';
import { FACTS, type UnsignedType } from '../core/element-types';
import * as plain from '../api/conversions';
import type { Scalar } from '../core/scalars';
import { toNamedType } from './data-types';
import { toInput } from './inputs';
import { vectorOf } from './results';
import { runEach } from './run';
import { split } from './segments';
import type { ArrowType, CommonOptions, Named, RoundingOptions, TypeName } from './types';

/**
 * Converts to another integer or float type, and refuses a value that does not fit.
 *
 *     await cast(delay, new Int32()); // or: cast(delay, 'i32')
 */
export async function cast<To extends ArrowType | TypeName>(
  a: Vector<ArrowType>,
  type: To,
  options?: RoundingOptions,
): Promise<Vector<Named<To>>> {
  const given = toOptions('cast', options, ['queue', 'bounds', 'rounding']) as RoundingOptions;
  const input = toInput('cast', 'the operand', a);
  const to = toNamedType('cast: the type', type);
  if (FACTS[to].bytes === 16) {
    throw typeError(`cast: ${to} is not supported (Arrow has no 128-bit integers)`);
  }
  const chunks = await runEach(new CallSite(), split('cast', [input]), async (segment) => {
    const { columns, validity } = segment;
    return { ...segment, values: await plain.cast(columns[0], to, { ...given, validity }) };
  });
  return vectorOf(input, to, chunks) as Promise<never>;
}

/** Rejects with a DomainError for the first element outside [min, max]. Resolves to `a` itself. */
export async function checkBounds<T extends ArrowType>(
  a: Vector<T>,
  bounds: readonly [min: Scalar, max: Scalar],
  options?: CommonOptions,
): Promise<Vector<T>> {
  const where = 'checkBounds';
  const given = toOptions(where, options, ['queue']) as CommonOptions;
  const segments = split(where, [toInput(where, 'the operand', a)]);
  await runEach(new CallSite(), segments, ({ columns, validity }) =>
    plain.checkBounds(columns[0], bounds, { ...given, validity }),
  );
  return a;
}

/** Strips decimal zeros: 1200 gives 12 and 2, and 0 gives 0 and 0. */
export async function removeTrailingZeros<T extends ArrowType<UnsignedType>>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<{ trimmedNumber: Vector<T>; numberOfRemovedZeros: Vector<Int32> }> {
  const where = 'removeTrailingZeros';
  const given = toOptions(where, options, ['queue']) as CommonOptions;
  const input = toInput(where, 'the operand', a);
  const segments = split(where, [input]);
  const results = await runEach(new CallSite(), segments, ({ columns, validity }) =>
    plain.removeTrailingZeros(columns[0] as HostArray<UnsignedType>, { ...given, validity }),
  );
  const chunksOf = (key: keyof (typeof results)[number]) =>
    segments.map(({ length, validity }, i) => ({
      length,
      values: results[i][key],
      validity: validity?.slice(),
    }));
  const trimmedNumber = await vectorOf(input, input.type, chunksOf('trimmedNumber'));
  const numberOfRemovedZeros = await vectorOf(input, 'i32', chunksOf('numberOfRemovedZeros'));
  return {
    trimmedNumber: trimmedNumber as never,
    numberOfRemovedZeros: numberOfRemovedZeros as never,
  };
}
