// Sums and extremes. Nulls take no part in any of them.

import { toChoice, toOptions, typeError } from '../core/arguments';
import { attach, toColumn, type Column } from '../runtime/columns';
import type { CallSite } from '../core/call-site';
import {
  FACTS,
  FLOATS,
  INTEGERS,
  type ElementType,
  type FloatType,
  type IntegerType,
  type Value,
} from '../core/element-types';
import { failureAt, outOfRange } from '../core/failures';
import { READ, WRITTEN } from '../runtime/binding';
import { builtinKernel } from '../runtime/pack/load';
import { beginCall, explainOperands, OPERAND_NAMES } from './call';
import { reductionTiling } from './geometry';
import { exactTotal, extreme, floatTotal, foldBytes, nearestQuotient, type Fold } from './totals';
import type { CommonOptions, TypeOf } from './types';

export type Total<T extends ElementType> = T extends FloatType ? number : bigint;

export interface SumOptions<T extends ElementType = ElementType> extends CommonOptions {
  /** A type that the total must fit. By default integers have no limit, and floats their own type. */
  type?: T extends FloatType ? FloatType : IntegerType;
}

interface Reduced {
  type: ElementType;
  /** The elements that are not null. */
  count: number;
  fold: Uint8Array;
  site: CallSite;
}

async function reduce(
  where: string,
  fold: Fold,
  operands: unknown[],
  options: object,
): Promise<Reduced> {
  const names = OPERAND_NAMES[operands.length - 1];
  const columns = operands.map((operand, i) => toColumn(`${where}: ${names[i]}`, operand));
  const [{ type }, other] = columns;
  if (other && other.type !== type)
    throw typeError(`${where}: types differ (left ${type}, right ${other.type})`);
  const { job, length, validity } = beginCall(where, columns, options);

  // The kernel puts the number of nulls before the fold.
  const state = new Uint8Array(8 + foldBytes(fold, type));
  const { groups, lanes } = reductionTiling(job.channel.device, type, length);
  const total = job.region(state, state.length, WRITTEN);
  const partials = groups === 1 ? total : job.scratch(groups * state.length);
  const arrays = columns.map((column) => attach(job, column, READ));
  const kernel = builtinKernel(`${fold}_${type}`);
  const shared = (lanes * state.length) / 8;
  const { absent } = job;

  job.launch(kernel, [BigInt(length), ...arrays, validity, absent, partials, shared], {
    range: [groups * lanes],
    group: [lanes],
    explain: FACTS[type].float
      ? explainOperands(
          job,
          columns.map(() => type),
          (x) => x.join(' * '),
        )
      : undefined,
  });
  if (groups > 1) {
    const args = [0n, ...arrays.map(() => absent), absent, partials, total, shared];
    job.launch(kernel, args, { range: [lanes], group: [lanes] });
  }
  await job.run();
  const nulls = Number(new DataView(state.buffer).getBigUint64(0, true));
  return { type, count: length - nulls, fold: state.subarray(8), site: job.site };
}

async function total(fold: 'sum' | 'dot', operands: unknown[], options: unknown): Promise<never> {
  const given = toOptions(fold, options, ['queue', 'validity', 'type']);
  const own = toColumn(`${fold}: ${OPERAND_NAMES[operands.length - 1][0]}`, operands[0]).type;
  const { float } = FACTS[own];
  const limit =
    given.type === undefined
      ? own
      : toChoice<ElementType>(`${fold}: type`, given.type, float ? FLOATS : INTEGERS);
  const reduced = await reduce(fold, fold, operands, given);

  const exact = float ? floatTotal(own, reduced.fold) : exactTotal(reduced.fold);
  const value = limit === 'f32' ? Math.fround(exact as number) : exact;
  const { min, max } = FACTS[limit];
  if (float ? Number.isFinite(value) : given.type === undefined || (value >= min && value <= max)) {
    return value as never;
  }
  throw failureAt(reduced.site, {
    ...outOfRange(value, `${limit} ${fold}`),
    index: -1,
    note: `the total is ${exact}`,
  });
}

/**
 * For integers the exact total, as a bigint. For floats a compensated sum, the same on every run on
 * a device. With no elements, zero.
 *
 *     await sum(BigInt64Array.of(2n, 2n ** 63n - 1n)); // 9223372036854775809n
 */
export function sum<A extends Column>(
  a: A,
  options?: SumOptions<TypeOf<A>>,
): Promise<Total<TypeOf<A>>> {
  return total('sum', [a], options);
}

/** The sum of the products, as `sum` would give it. For integers no product has to fit. */
export function dot<A extends Column>(
  a: A,
  b: Column<TypeOf<A>>,
  options?: SumOptions<TypeOf<A>>,
): Promise<Total<TypeOf<A>>> {
  return total('dot', [a, b], options);
}

/** The mean, which for integers is correctly rounded. With no elements, null. */
export async function mean(a: Column, options?: CommonOptions): Promise<number | null> {
  const { type, count, fold } = await reduce(
    'mean',
    'sum',
    [a],
    toOptions('mean', options, ['queue', 'validity']),
  );
  if (count === 0) return null;
  return FACTS[type].float
    ? floatTotal(type, fold, count)
    : nearestQuotient(exactTotal(fold), count);
}

async function extremeOf(where: 'min' | 'max', a: unknown, options: unknown): Promise<never> {
  const { type, count, fold } = await reduce(
    where,
    'extremes',
    [a],
    toOptions(where, options, ['queue', 'validity']),
  );
  return (count === 0 ? null : extreme(type, fold, where === 'max')) as never;
}

/** The least element. A NaN is a DomainError, and -0 is below 0. With no elements, null. */
export function min<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null> {
  return extremeOf('min', a, options);
}

/** The greatest element. A NaN is a DomainError, and 0 is above -0. With no elements, null. */
export function max<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null> {
  return extremeOf('max', a, options);
}
