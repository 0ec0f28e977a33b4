// Filling a new host array with values that people supplied. Nothing is wrapped or rounded unasked.

import { DecimalArray } from './decimal-array';
import { formatDecimal } from '../text/decimal-text';
import { isDecimalType, unscaledTypeOf, type DecimalType } from '../core/decimal-type';
import { FACTS, type ElementType, type FloatType, type IntegerType } from '../core/element-types';
import { newHostArray, type HostArray } from './host-arrays';
import { NO_LOCALE, type Notation } from '../text/notation';
import { nearestFloat, settlesF32, toUnscaled } from '../text/numeral-rounding';
import { readNumeral, type Numeral } from '../text/numerals';
import type { Rounding } from '../core/operations';
import { ShortReader } from '../text/short-numerals';

/** True if the value was written, null if there was none, or the cause of its refusal. */
export type Outcome = true | null | string;

export interface ColumnWriter {
  readonly array: HostArray | DecimalArray;
  write(index: number, value: unknown): Outcome;
}

interface Settings {
  where: string;
  length: number;
  notation: Notation;
  rounding: Rounding | undefined;
}

const NO_LOCALE_READER = new ShortReader(NO_LOCALE);

function numeralOf(value: unknown, notation: Notation): Numeral | null | string {
  if (typeof value === 'string') return readNumeral(value, notation);
  if (typeof value === 'number' || typeof value === 'bigint')
    return readNumeral(String(value), NO_LOCALE);
  return value === null || value === undefined ? null : 'it is not a string, a number or a bigint';
}

/** Any decimal of this many significant digits prints as itself once it is a double. */
const SURE_DIGITS = 15;

/** For integers and decimals. An integer is a decimal with no places. */
class ExactWriter implements ColumnWriter {
  readonly array: HostArray | DecimalArray;
  private readonly view: DataView;
  private readonly bytes: number;
  private readonly scale: number;
  private readonly reader: ShortReader;
  private readonly min: bigint;
  private readonly max: bigint;
  /** The limits as doubles. They are exact wherever a safe integer could pass them. */
  private readonly low: number;
  private readonly high: number;
  /** From this size on, doubles lie further apart than the type's unit. */
  private readonly sparseFrom: number;

  constructor(
    type: IntegerType | DecimalType,
    private readonly settings: Settings,
  ) {
    if (isDecimalType(type)) {
      const unscaled = newHostArray(settings.where, unscaledTypeOf(type), settings.length);
      this.array = new DecimalArray(unscaled, type);
      this.view = new DataView(unscaled.buffer);
      this.bytes = unscaled.BYTES_PER_ELEMENT;
      this.scale = type.scale;
      this.max = 10n ** BigInt(type.precision) - 1n;
      this.min = -this.max;
    } else {
      this.array = newHostArray(settings.where, type, settings.length);
      this.view = new DataView(this.array.buffer);
      this.scale = 0;
      ({ bytes: this.bytes, min: this.min, max: this.max } = FACTS[type]);
    }
    this.low = Number(this.min);
    this.high = Number(this.max);
    this.sparseFrom = 2 ** Math.floor(53 - this.scale * Math.log2(10));
    this.reader = new ShortReader(settings.notation);
  }

  write(index: number, value: unknown): Outcome {
    let short = NaN;
    if (typeof value === 'string') short = this.reader.unscaled(value, this.scale);
    else if (typeof value === 'number' && Math.abs(value) < this.sparseFrom)
      short = NO_LOCALE_READER.unscaled(String(value), this.scale);
    if (!(short >= this.low && short <= this.high)) return this.writeAny(index, value);
    this.storeShort(index, short);
    return true;
  }

  private writeAny(index: number, value: unknown): Outcome {
    const numeral = numeralOf(value, this.settings.notation);
    if (numeral === null || typeof numeral === 'string') return numeral;
    const { scale, min, max, view } = this;
    const unscaled = toUnscaled(numeral, scale, this.settings.rounding);
    if (unscaled === undefined) {
      const excess = scale
        ? `more than ${scale} decimal place${scale > 1 ? 's' : ''}`
        : 'a fraction';
      return `it has ${excess}; give the \`rounding\` option to round it`;
    }
    if (unscaled > max) return `it is above the maximum, ${formatDecimal(max, scale)}`;
    if (unscaled < min) return `it is below the minimum, ${formatDecimal(min, scale)}`;
    const size = typeof value === 'number' ? Math.abs(value) : 0;
    if (size > Number.MAX_SAFE_INTEGER) {
      return 'it is beyond 2^53 and may be rounded already; pass a string or a bigint';
    }
    if (size >= this.sparseFrom && numeral.digits.length > SURE_DIGITS && !this.settings.rounding) {
      return `it has over ${SURE_DIGITS} digits and may be rounded already; pass a string, or give the \`rounding\` option to take it as it prints`;
    }
    if (this.bytes < 8) this.storeShort(index, Number(unscaled));
    else view.setBigInt64(index * this.bytes, unscaled, true);
    if (this.bytes === 16) view.setBigInt64(index * 16 + 8, unscaled >> 64n, true);
    return true;
  }

  /** Stores a safe integer in 32-bit pieces, because making a bigint would cost more than reading the text did. */
  private storeShort(index: number, value: number): void {
    const { view, bytes } = this;
    const at = index * bytes;
    if (bytes === 1) view.setInt8(at, value);
    else if (bytes === 2) view.setInt16(at, value, true);
    else view.setInt32(at, value, true);
    if (bytes >= 8) view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
    if (bytes === 16 && value < 0) view.setBigInt64(at + 8, -1n);
  }
}

class FloatWriter implements ColumnWriter {
  readonly array: Float32Array | Float64Array;
  private readonly reader: ShortReader;

  constructor(
    private readonly type: FloatType,
    private readonly settings: Settings,
  ) {
    this.array = newHostArray(settings.where, type, settings.length);
    this.reader = new ShortReader(settings.notation);
  }

  write(index: number, value: unknown): Outcome {
    let double = NaN;
    if (typeof value === 'string') double = this.reader.double(value);
    else if (typeof value === 'number') double = value;
    const float = this.type === 'f32' ? Math.fround(double) : double;
    const settled = float === double || (float !== 0 && settlesF32(double));
    if (!settled || !Number.isFinite(float)) return this.writeAny(index, value);
    this.array[index] = float;
    return true;
  }

  private writeAny(index: number, value: unknown): Outcome {
    const numeral = numeralOf(value, this.settings.notation);
    if (numeral === null || typeof numeral === 'string') return numeral;
    const float = nearestFloat(numeral, this.type);
    if (!Number.isFinite(float)) return 'it is too large, and would become infinite';
    if (!this.settings.rounding) {
      const remedy = "give `rounding: 'half_to_even'` to allow that";
      if (float === 0 && numeral.digits) return `it is too small, and would become 0; ${remedy}`;
      if (typeof value === 'bigint' && BigInt(float) !== value) {
        return `it would become ${BigInt(float)}; ${remedy}`;
      }
    }
    this.array[index] = float;
    return true;
  }
}

export function writerFor(type: ElementType | DecimalType, settings: Settings): ColumnWriter {
  return type === 'f32' || type === 'f64'
    ? new FloatWriter(type, settings)
    : new ExactWriter(type, settings);
}
