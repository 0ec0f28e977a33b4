// Sums and extremes. Nulls take no part in any of them.

import { toChoice, toOptions, typeError } from '../core/arguments';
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
import { readElement } from '../core/scalars';
import type { ScaleOptions } from '../program/expression-types';
import { TotalState } from '../program/format';
import {
  decimalTypeOf,
  toColumn,
  type Column,
  type ColumnFacts,
  type DecimalColumn,
} from '../runtime/columns';
import { exactTotal, type TotalColumn } from '../runtime/execution';
import { Call, COMMON_OPTIONS, OPERAND_NAMES, type CallOptions } from './call';
import type { DecimalSumOptions, ExactColumn } from './decimal-types';
import { decimalStatistic, hasScale, sumDecimals } from './decimals';
import type { CommonOptions, TypeOf } from './types';

export type Total<T extends ElementType> = T extends FloatType ? number : bigint;

export interface SumOptions<T extends ElementType = ElementType> extends CommonOptions {
  /** A type that the total must fit. By default integers have no limit, and floats their own type. */
  type?: T extends FloatType ? FloatType : IntegerType;
}

type Fold = 'sum' | 'exact_sum' | 'dot' | 'exact_dot' | 'mean' | 'min' | 'max';

function readOperands(where: string, operands: unknown[]): ColumnFacts[] {
  const names = OPERAND_NAMES[operands.length - 1];
  const columns = operands.map((operand, i) => toColumn(`${where}: ${names[i]}`, operand));
  const [{ type }, other] = columns;
  if (!other || other.type === type) return columns;
  throw typeError(`${where}: types differ (left ${type}, right ${other.type})`);
}

/** One total of the columns for each of `types`. */
async function fold(
  call: Call,
  op: Fold,
  columns: ColumnFacts[],
  types: ElementType[],
): Promise<TotalColumn[]> {
  const [a, b] = columns.map((column) => call.load(column));
  for (const type of types) call.program.emit(op, type, { a, b });
  const operandTypes = columns.map(({ type }) => type);
  return (await call.run(operandTypes, (operands) => operands.join(' * '))).totals;
}

function valueOf<T extends ElementType>(type: T, total: TotalColumn): Value<T> | null {
  if (total.states?.[0] === TotalState.null) return null;
  return readElement(type, new Uint8Array(total.values));
}

/** Infinite if it is too large for its type. */
function floatOf(type: ElementType, total: TotalColumn): number {
  const state = total.states?.[0];
  if (state === TotalState.overflow) return Infinity;
  return state === TotalState.underflow ? -Infinity : Number(valueOf(type, total) ?? 0);
}

async function total(name: 'sum' | 'dot', operands: unknown[], options: unknown): Promise<never> {
  if (operands.some(decimalTypeOf)) return sumDecimals(name, operands, options) as Promise<never>;
  const given = toOptions(name, options, [...COMMON_OPTIONS, 'type']);
  const columns = readOperands(name, operands);
  const [{ type }] = columns;
  const { float } = FACTS[type];
  const limit =
    given.type === undefined
      ? type
      : toChoice<ElementType>(`${name}: type`, given.type, float ? FLOATS : INTEGERS);
  const call = new Call(name, columns, given);
  const site = float || given.type !== undefined ? call.job.site : undefined;

  let exact: number | bigint;
  if (float) {
    // The second total is for the message, if the first does not fit.
    const [rounded, wide] = await fold(call, name, columns, [limit, 'f64']);
    const value = floatOf(limit, rounded);
    if (Number.isFinite(value)) return value as never;
    exact = floatOf('f64', wide);
  } else {
    exact = exactTotal((await fold(call, `exact_${name}`, columns, [type]))[0]);
    const { min, max } = FACTS[limit];
    if (!site || (exact >= min && exact <= max)) return exact as never;
  }
  throw failureAt(site ?? call.job.site, {
    ...outOfRange(exact, `${limit} ${name}`),
    index: -1,
    note: `the total is ${exact}`,
  });
}

async function statistic(
  name: 'mean' | 'min' | 'max',
  a: unknown,
  options: unknown,
): Promise<never> {
  if (decimalTypeOf(a) || (name === 'mean' && hasScale(options))) {
    return decimalStatistic(name, a, options) as Promise<never>;
  }
  const given: CallOptions = toOptions(name, options, COMMON_OPTIONS);
  const columns = readOperands(name, [a]);
  const type = name === 'mean' ? 'f64' : columns[0].type;
  const [result] = await fold(new Call(name, columns, given), name, columns, [type]);
  return valueOf(type, result) as never;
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
export function sum(a: unknown, options?: unknown): Promise<unknown> {
  return total('sum', [a], options);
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
export function dot(a: unknown, b: unknown, options?: unknown): Promise<unknown> {
  return total('dot', [a, b], options);
}

/** The exact mean, rounded once to a decimal. With no elements, null. */
export function mean(a: ExactColumn, options: CommonOptions & ScaleOptions): Promise<string | null>;
/** The nearest number to the exact mean. With no elements, null. */
export function mean(a: Column, options?: CommonOptions): Promise<number | null>;
export function mean(a: unknown, options?: unknown): Promise<unknown> {
  return statistic('mean', a, options);
}

/** The least element. A NaN is a DomainError, and -0 is below 0. With no elements, null. */
export function min(a: DecimalColumn, options?: CommonOptions): Promise<string | null>;
export function min<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null>;
export function min(a: unknown, options?: unknown): Promise<unknown> {
  return statistic('min', a, options);
}

/** The greatest element. A NaN is a DomainError, and 0 is above -0. With no elements, null. */
export function max(a: DecimalColumn, options?: CommonOptions): Promise<string | null>;
export function max<A extends Column>(
  a: A,
  options?: CommonOptions,
): Promise<Value<TypeOf<A>> | null>;
export function max(a: unknown, options?: unknown): Promise<unknown> {
  return statistic('max', a, options);
}
