// Decimal types. There is one object for each precision and scale, so `===` compares them.

import { inspect } from 'node:util';
import { expected, rangeError } from './arguments';

export const MAX_PRECISION = 38;

/** Made by `decimal`. */
export class DecimalType {
  /** The number of digits, on both sides of the point. */
  readonly precision: number;
  /** The number of digits after the point. */
  readonly scale: number;
  readonly #text: string;

  constructor(precision: number, scale: number) {
    this.precision = precision;
    this.scale = scale;
    this.#text = `decimal(${precision}, ${scale})`;
    Object.freeze(this);
  }

  toString(): string {
    return this.#text;
  }

  [inspect.custom](): string {
    return String(this);
  }
}

const byKey = new Map<number, DecimalType>();
const made = new Set<unknown>();

function toDigits(name: string, value: unknown, least: number, most: number): number {
  if (typeof value !== 'number') throw expected(`decimal: the ${name}`, 'a number', value);
  if (Number.isInteger(value) && value >= least && value <= most) return value + 0;
  throw rangeError(
    `decimal: the ${name} must be a whole number from ${least} to ${most} (got ${value})`,
  );
}

/**
 * The type of exact numbers with `precision` digits, of which `scale` follow the point.
 *
 *     const money = decimal(15, 2); // Up to 9999999999999.99
 */
export function decimal(precision: number, scale: number): DecimalType {
  const digits = toDigits('precision', precision, 1, MAX_PRECISION);
  const places = toDigits('scale', scale, 0, digits);
  const key = digits * (MAX_PRECISION + 1) + places;
  let type = byKey.get(key);
  if (!type) {
    type = new DecimalType(digits, places);
    byKey.set(key, type);
    made.add(type);
  }
  return type;
}

export function isDecimalType(value: unknown): value is DecimalType {
  return made.has(value);
}

/** The narrowest integer type that holds every unscaled value. */
export function unscaledTypeOf(type: DecimalType): 'i64' | 'i128' {
  return type.precision <= 18 ? 'i64' : 'i128';
}
