// Columns from the values that files, forms and databases give.

import { types } from 'node:util';
import { BoolArray } from '../columns/bool-array';
import { DecimalArray, decimalParts } from '../columns/decimal-array';
import type { HostArray } from '../columns/host-arrays';
import { withNulls, type Nullable } from '../columns/nullable';
import type { StringArray } from '../columns/string-array';
import { TimeArray } from '../columns/time-array';
import {
  expected,
  hasValuesAndValidity,
  refuseExtra,
  toListener,
  toOptions,
  typeError,
} from '../core/arguments';
import { CallSite, withStackLimit } from '../core/call-site';
import type { DecimalType } from '../core/decimal-type';
import type { ElementType } from '../core/element-types';
import { DomainError } from '../core/errors';
import { toDeclared, type ColumnType, type NullableType, type PlainType } from '../core/schema';
import { publicTimeType, type TimeKindOf } from '../core/time-type';
import { isDecimal, isFloat, isTime } from '../core/value-types';
import { toStringArray } from '../execute/strings/coded';
import { ColumnFiller } from '../runtime/values/filler';
import { valueReader } from '../runtime/values/reader';
import { StringFiller } from '../runtime/values/string-filler';
import { shownValue } from '../text/causes';
import { Verdict } from '../text/codes';
import { READ_OPTIONS, toReadSettings, type ReadOptions } from '../text/reading';
import type { DecimalObject, Interval } from '../text/value-shapes';

export interface ColumnOptions extends ReadOptions {
  /** Gives `{ values, validity }`, as a type in `nullable()` does. */
  nullable?: boolean;
  /** In a nullable column, hears of each bad value in turn, which then becomes null. */
  onError?: (error: DomainError) => void;
}

type ArrayOf<T extends PlainType> = T extends ElementType
  ? HostArray<T>
  : T extends DecimalType
    ? DecimalArray
    : T extends 'bool'
      ? BoolArray
      : T extends 'string'
        ? StringArray
        : TimeArray<TimeKindOf<T>>;

type Numeric = number | bigint | DecimalObject;

/** What a value may be, besides text. */
type ValueOf<T extends PlainType> = T extends 'string'
  ? never
  : T extends 'bool'
    ? boolean | number | bigint
    : T extends ElementType | DecimalType
      ? Numeric
      : T extends { kind: 'duration' }
        ? Numeric | Interval
        : Date;

/** A string is an iterable of strings too, but is not an object. */
type Values<T extends PlainType, Missing = never> = Iterable<string | ValueOf<T> | Missing> &
  object;

type Listener = (error: DomainError) => unknown;

const OPTIONS = [...READ_OPTIONS, 'nullable', 'onError'] as const;

function toList(values: unknown): readonly unknown[] {
  if (Array.isArray(values)) return values;
  const iterable = typeof values === 'object' && values !== null && Symbol.iterator in values;
  if (iterable && !(values instanceof String)) return Array.from(values as Iterable<unknown>);
  throw expected('column: the values', 'an array or another iterable', values);
}

function toNullable(given: unknown, byType: boolean): boolean {
  if (given === undefined) return byType;
  if (typeof given !== 'boolean') throw expected('column: nullable', 'true or false', given);
  if (byType && !given) throw typeError('column: the type is nullable, but the option is false');
  return given;
}

const cannotWait = (): TypeError =>
  typeError(
    'column: onError must not be async or return a promise, as column cannot wait for it; ' +
      'collect the errors, and await their handling afterwards',
  );

function toOnError(given: unknown, nullable: boolean): Listener | undefined {
  const listener = toListener('column: onError', given);
  if (!listener) return undefined;
  if (types.isAsyncFunction(listener)) throw cannotWait();
  if (nullable) return listener;
  throw typeError('column: onError needs `nullable: true`, as bad values become null');
}

/** Gives a function that throws the error of a bad value, or passes it to the listener. */
function reporter(type: ColumnType, listener: Listener | undefined) {
  const name = String(isTime(type) ? publicTimeType(type) : type);
  let site: CallSite | undefined;
  return (index: number, verdict: number, value: unknown, cause: string): void => {
    site ??= new CallSite();
    const remedy = verdict === Verdict.null ? '; give `nullable: true` to read it as null' : '';
    const expression = `cannot read ${shownValue(value)} at index ${index} as ${name}: ${cause}${remedy}`;
    const details = { index, expression, ...site.line() };
    const error = site.claim(
      withStackLimit(0, () => new DomainError(`column: ${expression}`, details)),
    );
    if (!listener) throw error;
    const result = listener(error) as Partial<PromiseLike<unknown>> | null | undefined;
    if (typeof result?.then === 'function') throw cannotWait();
  };
}

function arrayOf(type: ColumnType, stored: HostArray | string[]): unknown {
  if (Array.isArray(stored)) return toStringArray('column', stored);
  if (isDecimal(type)) return new DecimalArray(stored as BigInt64Array, type);
  if (isTime(type)) return new TimeArray(stored as BigInt64Array, type);
  return type === 'bool' ? new BoolArray(stored.buffer as ArrayBuffer) : stored;
}

/**
 * Makes a column of any type. A value that is malformed, or that would be wrapped or rounded, is a
 * DomainError. A bigint is whole units, and a number is the decimal that it prints as.
 *
 *     column(['1.234,50', '(7)'], decimal(15, 2), { locale: 'de-DE' }); // '1234.50', '-7.00'
 */
export function column<T extends PlainType>(
  values: Values<T, null | undefined>,
  type: NullableType<T>,
  options?: ColumnOptions & { nullable?: true },
): Nullable<ArrayOf<T>>;
export function column<T extends PlainType>(
  values: Values<T, null | undefined>,
  type: T,
  options: ColumnOptions & { nullable: true },
): Nullable<ArrayOf<T>>;
export function column<T extends PlainType>(
  values: Values<T>,
  type: T,
  options?: ColumnOptions & { nullable?: false; onError?: undefined },
): ArrayOf<T>;
export function column<T extends PlainType, Options extends ColumnOptions>(
  values: Values<T>,
  type: T,
  options: Options & ('nullable' extends keyof Options ? unknown : never),
): ArrayOf<T> | Nullable<ArrayOf<T>>;
export function column(values: unknown, written: unknown, options?: unknown): unknown {
  refuseExtra('column', arguments, 3);
  const { type, nullable: byType } = toDeclared('column: the type', written);
  const given = toOptions('column', options, OPTIONS);
  const nullable = toNullable(given.nullable, byType);
  const report = reporter(type, toOnError(given.onError, nullable));
  let settings = toReadSettings('column', given);
  const { rounding } = settings;
  if (isFloat(type) && rounding && rounding !== 'half_to_even') {
    throw typeError(`column: to ${type} there is only half_to_even rounding`);
  }
  // A DecimalArray gives strings, but they are in nobody's locale.
  if (decimalParts(hasValuesAndValidity(values) ? values.values : values)) {
    settings = toReadSettings('column', { rounding });
  }
  const list = toList(values);

  const reader = valueReader('column', type, settings);
  const { length } = list;
  const filler =
    type === 'string'
      ? new StringFiller('column', settings.nulls, length, nullable)
      : new ColumnFiller('column', reader, length, nullable);
  filler.append(list, 0, length, (index, verdict, value) =>
    report(index, verdict, value, reader.why(verdict, value)),
  );
  const array = arrayOf(type, filler.values);
  return filler.validity ? withNulls(array, filler.validity) : array;
}
