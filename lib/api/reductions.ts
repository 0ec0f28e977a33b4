// Sums and extremes. Nulls take no part in any of them.

import { refuseExtra, toOptions } from '../core/arguments';
import type { ElementType, FloatType, IntegerType, Value } from '../core/element-types';
import type { ScaleOptions } from '../program/expression-types';
import {
  decimalTypeOf,
  toColumn,
  type Column,
  type ColumnFacts,
  type DecimalColumn,
} from '../runtime/columns';
import { Call, COMMON_OPTIONS, hasScale, OPERAND_NAMES, type CallOptions } from './call';
import type { DecimalSumOptions, ExactColumn } from './decimal-types';
import { limitOf, statisticOf, sumOf, type Folding } from './folds';
import { decimals } from './late';
import type { CommonOptions, TypeOf } from './types';

export type Total<T extends ElementType> = T extends FloatType ? number : bigint;

export interface SumOptions<T extends ElementType = ElementType> extends CommonOptions {
  /** A type that the total must fit. By default integers have no limit, and floats their own type. */
  type?: T extends FloatType ? FloatType : IntegerType;
}

function readOperands(where: string, operands: unknown[]): ColumnFacts[] {
  const names = OPERAND_NAMES[operands.length - 1];
  return operands.map((operand, i) => toColumn(`${where}: ${names[i]}`, operand));
}

function foldingOf(where: string, columns: ColumnFacts[], options: CallOptions): Folding {
  const call = new Call(where, columns, options);
  return { call, operands: columns.map((column) => call.load(column)) };
}

async function total(name: 'sum' | 'dot', args: unknown[]): Promise<unknown> {
  const operands = name === 'sum' ? [args[0]] : [args[0], args[1]];
  const options = args[operands.length];
  refuseExtra(name, args, operands.length + 1);
  if (operands.some(decimalTypeOf)) return decimals().sumDecimals(name, operands, options);
  const given = toOptions(name, options, [...COMMON_OPTIONS, 'type']);
  const columns = readOperands(name, operands);
  const limit = limitOf(name, columns, given.type);
  return sumOf(name, foldingOf(name, columns, given), limit);
}

async function statistic(name: 'mean' | 'min' | 'max', args: unknown[]): Promise<unknown> {
  refuseExtra(name, args, 2);
  const [a, options] = args;
  if (decimalTypeOf(a) || (name === 'mean' && hasScale(options)))
    return decimals().decimalStatistic(name, a, options);
  const given: CallOptions = toOptions(name, options, COMMON_OPTIONS);
  return statisticOf(name, foldingOf(name, readOperands(name, [a]), given));
}

/** The exact total of decimals, which must fit 38 digits. With no elements, zero. */
export function sum(a: DecimalColumn, options?: DecimalSumOptions): Promise<string>;
/**
 * For integers the exact total, as a bigint. For floats the exact total rounded once, which is the
 * same on every device. With no elements, zero.
 *
 *     await sum(BigInt64Array.of(2n, 2n ** 63n - 1n)); // 9223372036854775809n
 */
export function sum<A extends Column>(
  a: A,
  options?: SumOptions<TypeOf<A>>,
): Promise<Total<TypeOf<A>>>;
export function sum(...args: unknown[]): Promise<unknown> {
  return total('sum', args);
}

/** The exact sum of the products, whose scales add. With `{ scale, rounding }`, it is rounded once. */
export function dot(
  ...args:
    | [a: DecimalColumn, b: ExactColumn, options?: DecimalSumOptions & Partial<ScaleOptions>]
    | [a: ExactColumn, b: DecimalColumn, options?: DecimalSumOptions & Partial<ScaleOptions>]
): Promise<string>;
/** The sum of the products, as `sum` would give it. For integers no product has to fit. */
export function dot<A extends Column>(
  a: A,
  b: Column<TypeOf<A>>,
  options?: SumOptions<TypeOf<A>>,
): Promise<Total<TypeOf<A>>>;
export function dot(...args: unknown[]): Promise<unknown> {
  return total('dot', args);
}

/** The exact mean, rounded once to a decimal. With no elements, null. */
export function mean(a: ExactColumn, options: CommonOptions & ScaleOptions): Promise<string | null>;
/** The nearest number to the exact mean. With no elements, null. */
export function mean(a: Column, options?: CommonOptions): Promise<number | null>;
export function mean(...args: unknown[]): Promise<unknown> {
  return statistic('mean', args);
}

/** The least element. A NaN is a DomainError, and -0 is below 0. With no elements, null. */
export function min(a: DecimalColumn, options?: CommonOptions): Promise<string | null>;
export function min<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null>;
export function min(...args: unknown[]): Promise<unknown> {
  return statistic('min', args);
}

/** The greatest element. A NaN is a DomainError, and 0 is above -0. With no elements, null. */
export function max(a: DecimalColumn, options?: CommonOptions): Promise<string | null>;
export function max<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null>;
export function max(...args: unknown[]): Promise<unknown> {
  return statistic('max', args);
}
