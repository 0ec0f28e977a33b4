// Converts between JavaScript's numbers and the bits of an element, refusing any that does not fit.

import { expected, rangeError } from './arguments';
import { FACTS, type ElementType, type Value } from './element-types';

/** A single number that is used for every element. It must fit the element type. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- names the type in declarations
export type Scalar<T extends ElementType = ElementType> = number | bigint;

const scratch = new DataView(new ArrayBuffer(16));

/** Inclusive limits, as `toElement` gives them. */
export type Bounds = [min: number | bigint, max: number | bigint];

export function isScalar(value: unknown): value is Scalar {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** The value as an element of `type`: a bigint for any integer type, a number for a float. */
export function toElement(what: string, type: ElementType, value: unknown): number | bigint {
  if (!isScalar(value)) throw expected(what, 'a number or a bigint', value);
  return FACTS[type].float ? toFloat(what, type, value) : toInteger(what, type, value);
}

export function toInteger(what: string, type: ElementType, value: Scalar): bigint {
  if (typeof value === 'number' && !Number.isInteger(value)) {
    throw rangeError(`${what} must be a whole number for ${type} (got ${value})`);
  }
  const { min, max } = FACTS[type];
  if (value < min || value > max) {
    throw rangeError(`${what} must be from ${min} to ${max} for ${type} (got ${value})`);
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw rangeError(
      `${what} is beyond 2^53 and may be rounded already; pass a bigint (got ${value})`,
    );
  }
  return BigInt(value);
}

// A number may be rounded to f32, unless that makes it zero or infinite. A bigint is an exact value,
// so it is refused unless the float holds it exactly.
function toFloat(what: string, type: ElementType, value: Scalar): number {
  const rounded = type === 'f32' ? Math.fround(Number(value)) : Number(value);
  const kept =
    typeof value === 'bigint'
      ? Number.isFinite(rounded) && BigInt(rounded) === value
      : Number.isFinite(rounded) === Number.isFinite(value) && (rounded === 0) === (value === 0);
  if (kept) return rounded;
  throw rangeError(`${what} does not fit ${type} (got ${value})`);
}

export function toBounds(what: string, type: ElementType, value: unknown): Bounds {
  if (!Array.isArray(value) || value.length !== 2) throw expected(what, '[min, max]', value);
  const min = toElement(`${what}: min`, type, value[0]);
  const max = toElement(`${what}: max`, type, value[1]);
  if (min <= max) return [min, max];
  throw rangeError(`${what} must be in order and not NaN (got ${min} to ${max})`);
}

/** The bits of a value that `toElement` gave, as the binding takes them. */
export function bitsOf(type: ElementType, element: number | bigint): bigint {
  if (typeof element === 'bigint') return BigInt.asUintN(FACTS[type].bytes * 8, element);
  if (type === 'f64') {
    scratch.setFloat64(0, element);
    return scratch.getBigUint64(0);
  }
  scratch.setFloat32(0, element);
  return BigInt(scratch.getUint32(0));
}

/** Reads the little-endian element at the start of `bytes`. */
export function readElement<T extends ElementType>(type: T, bytes: Uint8Array): Value<T> {
  const { bytes: size, signed, float } = FACTS[type];
  for (let i = 0; i < size; i++) scratch.setUint8(i, bytes[i]);
  if (float) {
    return (size === 4 ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true)) as Value<T>;
  }
  if (size <= 4) {
    const unused = 32 - size * 8;
    const top = scratch.getInt32(0, true) << unused;
    return (signed ? top >> unused : top >>> unused) as Value<T>;
  }
  const at = size - 8;
  const high = signed ? scratch.getBigInt64(at, true) : scratch.getBigUint64(at, true);
  return (size === 8 ? high : (high << 64n) | scratch.getBigUint64(0, true)) as Value<T>;
}
