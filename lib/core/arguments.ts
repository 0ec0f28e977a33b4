// Refusing bad arguments. Each message says where, what was wanted and what came.

import { inspect, types } from 'node:util';
import { withDeepStack } from './call-site';
import { ELEMENT_TYPES, isElementType, type ElementType } from './element-types';

/** Cuts short any enormous number or word that a message quotes. */
export function abridged(message: string): string {
  return message.replace(
    /\w{100,}/g,
    (word) => `${word.slice(0, 20)}... (${word.length} characters)`,
  );
}

export function typeError(message: string): TypeError {
  const error = withDeepStack(() => new TypeError(abridged(message)));
  return Object.assign(error, { code: 'ERR_INVALID_ARG_TYPE' });
}

export function rangeError(message: string): RangeError {
  const error = withDeepStack(() => new RangeError(abridged(message)));
  return Object.assign(error, { code: 'ERR_OUT_OF_RANGE' });
}

/** Describes a value for an error's message, briefly however large it is. */
export function shown(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return inspect(value, { maxStringLength: 40 });
  if (types.isProxy(value)) return 'a Proxy';
  if (Array.isArray(value)) return `an Array of ${value.length}`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  const maker: unknown = value.constructor;
  const name = (tag === 'Object' && typeof maker === 'function' && maker.name) || tag;
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** Names as an error lists them. */
export const listed = (names: readonly string[]): string =>
  names.slice(0, 20).join(', ') + (names.length > 20 ? ', ...' : '') || 'none';

export function expected(what: string, wanted: string, value: unknown): TypeError {
  return typeError(`${what} must be ${wanted} (got ${shown(value)})`);
}

/** Whether a value is an object of named fields, and not an array, a stream, a Map or a promise. */
export function isRecord(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (Symbol.iterator in value || Symbol.asyncIterator in value) return false;
  return !(Symbol.toStringTag in value && value[Symbol.toStringTag] !== 'Module');
}

/** Recognises an Arrow vector, table, batch or reader by its methods, so as not to load Arrow. */
export function isArrow(value: unknown): boolean {
  const members = Object(value) as Record<string, unknown>;
  return ['getChildAt', 'isSync'].some(
    (name) => name in members && typeof members[name] === 'function',
  );
}

export const hasValuesAndValidity = (
  value: unknown,
): value is { values: unknown; validity: unknown } =>
  typeof value === 'object' && value !== null && 'validity' in value && 'values' in value;

/** Like `expected`, for a column or a table. It adds a remedy for a value that is nearly one. */
export function expectedArray(what: string, wanted: string, value: unknown): TypeError {
  if (types.isUint8ClampedArray(value)) {
    const view = 'new Uint8Array(a.buffer, a.byteOffset, a.length)';
    return typeError(
      `${what} is a Uint8ClampedArray, which is not supported; view it with ${view}`,
    );
  }
  let remedy = '';
  if (isArrow(value)) remedy = "; for Arrow data, use the functions of 'safe-sycl/arrow'";
  else if (hasValuesAndValidity(value)) remedy = '; pass its values, and its validity as an option';
  return typeError(expected(what, wanted, value).message + remedy);
}

/** Refuses extra arguments, since options in the wrong position would otherwise be ignored. */
export function refuseExtra(where: string, args: ArrayLike<unknown>, most: number): void {
  for (let i = most; i < args.length; i++) {
    if (args[i] === undefined) continue;
    throw typeError(`${where}: too many arguments (it takes ${most}, and got ${args.length})`);
  }
}

export function toChoice<T extends string>(what: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw expected(what, `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`, value);
}

export function toElementType(what: string, value: unknown): ElementType {
  return isElementType(value) ? value : toChoice(what, value, ELEMENT_TYPES);
}

export function toCount(what: string, value: unknown, least = 0): number {
  if (typeof value !== 'number') throw expected(what, 'a number', value);
  if (Number.isSafeInteger(value) && value >= least) return value + 0;
  throw rangeError(`${what} must be a whole number, ${least} or more (got ${value})`);
}

/** Recognises a signal by its members, since a test runner or a polyfill may have its own class. */
export function toListener(
  what: string,
  value: unknown,
): ((value: unknown) => unknown) | undefined {
  if (value === undefined || typeof value === 'function') return value as never;
  throw expected(what, 'a function', value);
}

export function toSignal(where: string, value: unknown): AbortSignal | undefined {
  if (value === undefined) return undefined;
  const { aborted, addEventListener, removeEventListener } = Object(value) as Partial<AbortSignal>;
  const listens =
    typeof addEventListener === 'function' && typeof removeEventListener === 'function';
  if (typeof aborted === 'boolean' && listens) {
    return value as AbortSignal;
  }
  throw expected(`${where}: signal`, 'an AbortSignal', value);
}

/** An empty prototype for options. An object with a null prototype is slower to fill and to read. */
const NOTHING = Object.freeze(Object.create(null) as object);

/**
 * Reads each option once, so that a getter cannot change anything after it has been checked, and
 * refuses one that is misspelt, which would otherwise switch a check off in silence.
 */
export function toOptions<Name extends string>(
  where: string,
  value: unknown,
  names: readonly Name[],
  noun = 'option',
): Partial<Record<Name, unknown>> {
  const options: Partial<Record<Name, unknown>> = Object.create(NOTHING) as object;
  if (value === undefined) return options;
  if (typeof value !== 'object' || value === null || Symbol.iterator in value) {
    throw expected(`${where}: the ${noun}s`, 'an object', value);
  }
  // A queue, a device array, a promise or an expression has no keys, and would pass for no options.
  const { dispose, then } = value as Record<string, unknown>;
  if (typeof dispose === 'function' || typeof then === 'function' || Symbol.toPrimitive in value) {
    throw expected(`${where}: the ${noun}s`, 'a plain object', value);
  }
  for (const name of Object.keys(value)) {
    if (names.includes(name as Name) || (value as Record<string, unknown>)[name] === undefined)
      continue;
    throw typeError(`${where}: unknown ${noun} '${name}' (it takes ${names.join(', ') || 'none'})`);
  }
  for (const name of names) {
    const option = (value as Record<Name, unknown>)[name];
    if (option !== undefined) options[name] = option;
  }
  return options;
}
