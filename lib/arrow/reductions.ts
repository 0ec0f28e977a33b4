// Sums and extremes over every chunk. A decimal comes back unscaled, and a time as its integer.

import type { Decimal, Duration, Vector } from 'apache-arrow';
import { limitOf as elementLimit, statisticOf, sumOf, type Folding } from '../api/folds';
import { expected, refuseExtra, toOptions, typeError } from '../core/arguments';
import { isDecimalType, MAX_PRECISION } from '../core/decimal-type';
import type { IntegerType } from '../core/element-types';
import type { ScaleOptions } from '../program/expression-types';
import { optionsOf } from '../program/typing/arithmetic';
import { toValueType } from '../program/typing/casts';
import { powerOfTen } from '../program/typing/literals';
import { isDuration } from '../program/typing/time';
import * as totals from '../program/typing/totals';
import { isDecimal, isElement, isExact, isTime } from '../core/value-types';
import { COMMON_OPTIONS, VectorCall } from './call';
import { decimalWidth, isDataType, nameOf, precisionOf } from './data-types';
import { asUnscaled, isDecimal128 } from './decimals';
import type { ArrowType, CommonOptions, SumOptions, Time, Total, ValueOf } from './types';

function foldingOf(call: VectorCall): Folding {
  const operands = call.terms.map((term) =>
    call.formula.lowering.value((term as NonNullable<typeof term>).stored),
  );
  call.begin();
  return { call, operands };
}

/** The digits that a total of decimals may have, from its `type` option. */
function digitsOf(where: string, scale: number, option: unknown): number {
  if (option === undefined) return MAX_PRECISION;
  if (isDecimalType(option) && option.scale === scale) return option.precision;
  const wanted = `a Decimal128 of scale ${scale}`;
  if (!isDataType(option)) throw expected(`${where}: type`, wanted, option);
  if (decimalWidth(option) === 128 && (option as Decimal).scale === scale)
    return precisionOf(where, option as Decimal);
  throw typeError(`${where}: type must be ${wanted} (got ${nameOf(option)})`);
}

/** `scale` is the total's. */
async function judged(
  call: VectorCall,
  scale: number,
  option: unknown,
  start: () => Promise<bigint>,
): Promise<bigint> {
  const digits = digitsOf(call.where, scale, option);
  const max = powerOfTen(digits) - 1n;
  return call.judge(await start(), -max, max, `Decimal128(${digits}, ${scale})`);
}

async function total(name: 'sum' | 'dot', args: unknown[]): Promise<never> {
  const operands = name === 'sum' ? [args[0]] : [args[0], args[1]];
  const options = args[operands.length];
  refuseExtra(name, args, operands.length + 1);
  const given = toOptions(name, options, [...COMMON_OPTIONS, 'type', ...optionsOf(name)]);
  const [first] = operands;
  if (name === 'sum' && isDecimal128(first)) {
    precisionOf(name, first.type);
    const call = new VectorCall(name, [asUnscaled(first)], given);
    return judged(call, first.type.scale, given.type, () =>
      call.exactSum(call.operands()[0].node),
    ) as Promise<never>;
  }
  const call = new VectorCall(name, operands, given);
  const terms = call.operands();
  if (
    terms.some(({ type }) => isDecimal(type)) ||
    given.scale !== undefined ||
    given.rounding !== undefined
  ) {
    call.require(isExact, 'decimals and integers together');
    const { scale, start } = call.decimalSum(terms, given);
    return judged(call, scale, given.type, start) as Promise<never>;
  }
  call.require(
    (type) => isElement(type) || (name === 'sum' && isDuration(type)),
    name === 'sum' ? 'numbers and durations' : 'numbers',
  );
  const option = given.type === undefined ? undefined : toValueType(`${name}: type`, given.type);
  const limit = elementLimit(
    name,
    terms.map(({ node }) => node),
    option,
  );
  return sumOf(name, foldingOf(call), limit) as Promise<never>;
}

/**
 * For integers and durations the exact total, as a bigint, and for floats that total rounded once. For
 * decimals the unscaled total, which must fit 38 digits or those of `type`. With no elements, zero.
 */
export function sum<T extends ArrowType | Decimal | Duration>(
  a: Vector<T>,
  options?: SumOptions<NoInfer<T>>,
): Promise<Total<T>>;
export function sum(...args: unknown[]): Promise<unknown> {
  return total('sum', args);
}

type Exact = Vector<Decimal | ArrowType<IntegerType>>;
type DotOptions = SumOptions<Decimal> & Partial<ScaleOptions>;

/** The unscaled sum of the products, whose scales add. With `{ scale, rounding }`, it is rounded once. */
export function dot(
  ...args:
    | [a: Vector<Decimal>, b: Exact, options?: DotOptions]
    | [a: Exact, b: Vector<Decimal>, options?: DotOptions]
): Promise<bigint>;
/** The sum of the products where neither is null. For integers no product has to fit. */
export function dot<T extends ArrowType>(
  a: Vector<T>,
  b: Vector<NoInfer<T>>,
  options?: SumOptions<NoInfer<T>>,
): Promise<Total<T>>;
export function dot(...args: unknown[]): Promise<unknown> {
  return total('dot', args);
}

/** The exact mean, rounded once to `scale`, and unscaled. With no elements, null. */
export function mean(a: Exact, options: CommonOptions & ScaleOptions): Promise<bigint | null>;
/** The nearest number to the exact mean. With no elements, null. */
export function mean(a: Vector<ArrowType>, options?: CommonOptions): Promise<number | null>;
export async function mean(a: unknown, options?: unknown): Promise<unknown> {
  refuseExtra('mean', arguments, 2);
  const given = toOptions('mean', options, [...COMMON_OPTIONS, ...optionsOf('mean')]);
  const { scale, rounding } = given;
  const call = new VectorCall('mean', [a], given);
  call.require((type) => isElement(type) || isDecimal(type), 'numbers');
  if (call.isPlain && scale === undefined && rounding === undefined)
    return statisticOf('mean', foldingOf(call));
  return call.total(totals.mean(call.invocation, call.operands()[0], { scale, rounding }));
}

async function extremeOf(where: 'min' | 'max', args: unknown[]): Promise<never> {
  refuseExtra(where, args, 2);
  const [a, options] = args;
  const call = new VectorCall(
    where,
    [isDecimal128(a) ? asUnscaled(a) : a],
    toOptions(where, options, COMMON_OPTIONS),
  );
  call.require((type) => isElement(type) || isDecimal(type) || isTime(type), 'numbers and times');
  const found = await statisticOf(where, foldingOf(call));
  return (found !== null && isDecimal(call.operands()[0].type) ? BigInt(found) : found) as never;
}

/** The least element. With no elements, null. */
export function min<T extends ArrowType | Decimal | Time>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<ValueOf<T> | null>;
export function min(...args: unknown[]): Promise<unknown> {
  return extremeOf('min', args);
}

/** The greatest element. With no elements, null. */
export function max<T extends ArrowType | Decimal | Time>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<ValueOf<T> | null>;
export function max(...args: unknown[]): Promise<unknown> {
  return extremeOf('max', args);
}
