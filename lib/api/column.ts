// Columns from the strings, numbers and bigints that files, forms and databases give.

import { expected, refuseExtra, shown, toChoice, toOptions, typeError } from '../core/arguments';
import { CallSite, withStackLimit } from '../core/call-site';
import { decimalParts, type DecimalArray } from '../columns/decimal-array';
import { isDecimalType, type DecimalType } from '../core/decimal-type';
import { ELEMENT_TYPES, isElementType, type ElementType } from '../core/element-types';
import { DomainError } from '../core/errors';
import { newHostArray, type HostArray } from '../columns/host-arrays';
import { ROUNDINGS, type Rounding } from '../core/operations';
import { withNulls, type Nullable } from '../columns/nullable';
import { writerFor } from '../columns/writers';
import { NO_LOCALE, toNotation } from '../text/notation';

export interface ColumnOptions {
  /** A language tag such as `'de-DE'`, which gives the separators and digits of strings. */
  locale?: string;
  /** Allows more decimal places than the type has. */
  rounding?: Rounding;
  /** Gives `{ values, validity }`, in which `null`, `undefined` and blank text are null. */
  nullable?: boolean;
  /** With `nullable`, hears of each bad value in turn, which then becomes null. */
  onError?: (error: DomainError) => void;
}

type Target = ElementType | DecimalType;
type ArrayOf<T extends Target> = T extends ElementType ? HostArray<T> : DecimalArray;
/** A string is an iterable of strings too, but is not an object. */
type Values<Missing = never> = Iterable<string | number | bigint | Missing> & object;

function toList(values: unknown): readonly unknown[] {
  if (Array.isArray(values)) return values;
  const iterable = typeof values === 'object' && values !== null && Symbol.iterator in values;
  if (iterable && !(values instanceof String)) return Array.from(values as Iterable<unknown>);
  throw expected('column: the values', 'an array or another iterable', values);
}

function toTarget(type: unknown): Target {
  if (isElementType(type) || isDecimalType(type)) return type;
  const wanted = `decimal(precision, scale) or one of '${ELEMENT_TYPES.join("', '")}'`;
  throw expected('column: the type', wanted, type);
}

function toRounding(given: unknown, type: Target): Rounding | undefined {
  if (given === undefined) return undefined;
  const rounding = toChoice('column: rounding', given, ROUNDINGS);
  if ((type === 'f32' || type === 'f64') && rounding !== 'half_to_even') {
    throw typeError(`column: to ${type} there is only half_to_even rounding`);
  }
  return rounding;
}

function whyMissing(value: unknown): string {
  const cause = typeof value === 'string' ? 'it is blank' : 'it is missing';
  return `${cause}; give \`nullable: true\` to read it as null`;
}

function badValue(
  site: CallSite,
  index: number,
  value: unknown,
  type: Target,
  cause: string,
): DomainError {
  const text =
    typeof value === 'bigint' ? shown(value).replace(/(?<=.{45}).+/, '...') : shown(value);
  const expression = `cannot read ${text} at index ${index} as ${String(type)}: ${cause}`;
  const details = { index, expression, ...site.line() };
  return site.claim(withStackLimit(0, () => new DomainError(`column: ${expression}`, details)));
}

/**
 * Makes a typed array or a DecimalArray. A bigint is whole units, and a number is the decimal that
 * it prints as. A value that is malformed, or would be wrapped or rounded, is a DomainError.
 *
 *     column(['1.234,50', '(7)'], decimal(15, 2), { locale: 'de-DE' }); // '1234.50', '-7.00'
 */
export function column<T extends Target>(
  values: Values<null | undefined>,
  type: T,
  options: ColumnOptions & { nullable: true },
): Nullable<ArrayOf<T>>;
export function column<T extends Target>(
  values: Values,
  type: T,
  options?: ColumnOptions & { nullable?: false; onError?: undefined },
): ArrayOf<T>;
export function column<T extends Target, Options extends ColumnOptions>(
  values: Values,
  type: T,
  options: Options & ('nullable' extends keyof Options ? unknown : never),
): ArrayOf<T> | Nullable<ArrayOf<T>>;
export function column(values: unknown, type: unknown, options?: unknown): unknown {
  refuseExtra('column', arguments, 3);
  const target = toTarget(type);
  const given = toOptions('column', options, ['locale', 'rounding', 'nullable', 'onError']);
  const { nullable = false, onError } = given;
  if (typeof nullable !== 'boolean') throw expected('column: nullable', 'true or false', nullable);
  if (onError !== undefined) {
    if (typeof onError !== 'function') throw expected('column: onError', 'a function', onError);
    if (!nullable)
      throw typeError('column: onError needs `nullable: true`, as bad values become null');
  }
  const report = onError as ColumnOptions['onError'];
  const rounding = toRounding(given.rounding, target);
  const local = toNotation('column: locale', given.locale);
  // A DecimalArray gives strings, but they are in nobody's locale.
  const notation = decimalParts(values) ? NO_LOCALE : local;
  const list = toList(values);
  const { length } = list;

  const writer = writerFor(target, { where: 'column', length, notation, rounding });
  const validity = nullable ? newHostArray('column', 'u8', Math.ceil(length / 8)) : undefined;
  let site: CallSite | undefined;
  for (let index = 0; index < length; index++) {
    const value = list[index];
    const outcome = writer.write(index, value);
    if (outcome === true) {
      if (validity) validity[index >>> 3] |= 1 << (index & 7);
    } else if (outcome !== null || !validity) {
      site ??= new CallSite();
      const error = badValue(site, index, value, target, outcome ?? whyMissing(value));
      if (!report) throw error;
      report(error);
    }
  }
  return validity ? withNulls(writer.array, validity) : writer.array;
}
