// Sums and extremes over every chunk. How a vector is chunked never changes the answer.

import type { Decimal, Vector } from 'apache-arrow';
import { toChoice, toOptions } from '../core/arguments';
import { CallSite } from '../core/call-site';
import { FACTS, INTEGERS, type ElementType } from '../core/element-types';
import * as plain from '../api/reductions';
import { nearestQuotient } from './totals';
import type { Scalar } from '../core/scalars';
import { isDecimal, nameOf, toNamedType } from './data-types';
import { limitOf, totalDecimal } from './decimals';
import { OPERAND_NAMES } from '../api/call';
import { toInput, type Input } from './inputs';
import { failureAt, outOfRange } from '../core/failures';
import { runEach } from './run';
import { join, split, type Segment } from './segments';
import type { ArrowType, CommonOptions, SumOptions, Total, ValueOf } from './types';

interface Limits {
  name: string;
  min: bigint;
  max: bigint;
}

/** Exact totals add up. Float totals do not: one chunk's may be rounded, or infinite, on its own. */
function segmentsToSum(where: string, inputs: Input[]): Segment[] {
  const segments = split(where, inputs);
  const isJoined = segments.length > 1 && inputs.every(({ type }) => FACTS[type].float);
  return isJoined ? [join(where, inputs, segments)] : segments;
}

const addUp = (parts: Scalar[]): bigint => parts.reduce<bigint>((a, b) => a + BigInt(b), 0n);

/** What an exact total must fit, if anything. */
function limitsOf(where: string, { vector }: Input, option: unknown): Limits | undefined {
  if (isDecimal(vector.type)) {
    const type = totalDecimal(vector.type, option);
    const max = limitOf(where, type);
    return { name: nameOf(type), min: -max, max };
  }
  if (option === undefined) return undefined;
  const what = `${where}: type`;
  const name = toChoice<ElementType>(what, toNamedType(what, option), INTEGERS);
  return { name, ...FACTS[name] };
}

async function total(where: 'sum' | 'dot', operands: unknown[], options: unknown): Promise<never> {
  const site = new CallSite();
  const { queue, type } = toOptions(where, options, ['queue', 'type']);
  const names = OPERAND_NAMES[operands.length - 1];
  const inputs = operands.map((operand, i) => toInput(where, names[i], operand, where === 'sum'));
  const { float } = FACTS[inputs[0].type];
  const limits = float ? undefined : limitsOf(where, inputs[0], type);
  const floatType = float && type !== undefined ? toNamedType(`${where}: type`, type) : undefined;

  const fold = plain[where] as (...args: unknown[]) => Promise<Scalar>;
  const parts = await runEach(site, segmentsToSum(where, inputs), ({ columns, validity }) =>
    fold(...columns, { queue, validity, type: floatType }),
  );
  if (float) return parts[0] as never;
  const exact = addUp(parts);
  if (!limits || (exact >= limits.min && exact <= limits.max)) return exact as never;
  const failure = outOfRange(exact, `${limits.name} ${where}`);
  throw failureAt(site, { ...failure, index: -1, note: `the total is ${exact}` });
}

/**
 * For integers the exact total, as a bigint, and for floats a compensated sum. For decimals the
 * unscaled total, which must fit their precision or that of `type`. With no elements, zero.
 */
export function sum<T extends ArrowType | Decimal>(
  a: Vector<T>,
  options?: SumOptions<NoInfer<T>>,
): Promise<Total<T>> {
  return total('sum', [a], options);
}

/** The sum of the products where neither is null. For integers no product has to fit. */
export function dot<T extends ArrowType>(
  a: Vector<T>,
  b: Vector<NoInfer<T>>,
  options?: SumOptions<NoInfer<T>>,
): Promise<Total<T>> {
  return total('dot', [a, b], options);
}

/** The mean, which for integers is correctly rounded. With no elements, null. */
export async function mean(a: Vector<ArrowType>, options?: CommonOptions): Promise<number | null> {
  const site = new CallSite();
  const given = toOptions('mean', options, ['queue']) as CommonOptions;
  const input = toInput('mean', 'the operand', a);
  const segments = segmentsToSum('mean', [input]);
  if (FACTS[input.type].float || segments.length === 1) {
    const [only] = await runEach(site, segments, ({ columns, validity }) =>
      plain.mean(columns[0], { ...given, validity }),
    );
    return only;
  }
  const count = a.length - a.nullCount;
  const parts = await runEach(site, segments, ({ columns, validity }) =>
    plain.sum(columns[0], { ...given, validity }),
  );
  return count === 0 ? null : nearestQuotient(addUp(parts), count);
}

async function extremeOf(where: 'min' | 'max', a: unknown, options: unknown): Promise<never> {
  const given = toOptions(where, options, ['queue']) as CommonOptions;
  const segments = split(where, [toInput(where, 'the operand', a, true)]);
  const parts = await runEach(new CallSite(), segments, ({ columns, validity }) =>
    plain[where](columns[0], { ...given, validity }),
  );
  return parts.reduce((best, part) => {
    if (best === null || part === null) return best ?? part;
    // Unlike a comparison, Math.min and Math.max put -0 below 0.
    if (typeof best === 'number') return Math[where](best, part as number);
    return (where === 'min' ? part < best : part > best) ? part : best;
  }) as never;
}

/** The least element, which for decimals is unscaled. With no elements, null. */
export function min<T extends ArrowType | Decimal>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<ValueOf<T> | null> {
  return extremeOf('min', a, options);
}

/** The greatest element, which for decimals is unscaled. With no elements, null. */
export function max<T extends ArrowType | Decimal>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<ValueOf<T> | null> {
  return extremeOf('max', a, options);
}
