// A slice of JavaScript values, laid out for native code. Each has a form, and is a text or a word of
// eight bytes. No value is judged here, beyond what kind of thing it is.

import type { Texts } from '../../columns/texts';
import { isTime, type TimeType } from '../../core/value-types';
import { Form, LONGEST_VALUE } from '../../text/codes';
import type { ReadType } from '../../text/reading';
import {
  clockTimeOf,
  isDecimalObject,
  isInterval,
  midnightOf,
  millisecondsOf,
} from '../../text/value-shapes';

/** A slice is small enough to stay in the processor's cache until native code has read it. */
const MOST_CELLS = 4096;
const BYTES = 2 ** 17;
/** The longest text still fits while no more than this is used. */
const FULL = BYTES - 3 * LONGEST_VALUE;

/** Writes a text's UTF-8 from `at` on, and gives where it ends. */
function writeWide(text: string, bytes: Buffer, at: number): number {
  let end = at;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      bytes[end++] = unit;
      continue;
    }
    // Half of a pair becomes a replacement character, which no grammar takes.
    if (unit >= 0xd800 && unit < 0xe000) return at + bytes.write(text, at);
    if (unit >= 0x800) bytes[end++] = 0xe0 | (unit >> 12);
    bytes[end++] = unit >= 0x800 ? 0x80 | ((unit >> 6) & 0x3f) : 0xc0 | (unit >> 6);
    bytes[end++] = 0x80 | (unit & 0x3f);
  }
  return end;
}

/** For texts as short as values are, this loop is quicker than joining them or a call into Node. */
function writeText(text: string, bytes: Buffer, at: number): number {
  const { length } = text;
  let all = 0;
  for (let i = 0; i < length; i++) {
    const unit = text.charCodeAt(i);
    bytes[at + i] = unit;
    all |= unit;
  }
  return all < 0x80 ? at + length : writeWide(text, bytes, at);
}

/** The milliseconds that a Date stands for in a column of this type, or NaN if it does not say. */
function timeOf(date: object, type: TimeType): number {
  const time = millisecondsOf(date);
  if (type.zone) return time;
  return type.kind === 'date' ? midnightOf(time) : clockTimeOf(time);
}

export class Cells implements Texts {
  count = 0;
  readonly step = 1;
  readonly bytes = Buffer.alloc(BYTES);
  readonly bounds = new Uint32Array(MOST_CELLS + 1);
  readonly forms = new Uint8Array(MOST_CELLS);
  readonly words = new Float64Array(MOST_CELLS);
  readonly verdicts = new Uint8Array(MOST_CELLS);
  private readonly bigints = new BigInt64Array(this.words.buffer);

  /** Takes as many values from `start` on as there is room for, and sets `count`. */
  gather(list: ArrayLike<unknown>, start: number, end: number, type: ReadType): void {
    const { bytes, bounds, forms, words } = this;
    const most = Math.min(end - start, MOST_CELLS);
    let i = 0;
    for (let at = 0; i < most && at <= FULL; i++) {
      const value = list[start + i];
      if (typeof value === 'string' && value.length <= LONGEST_VALUE) {
        forms[i] = Form.text;
        at = writeText(value, bytes, at);
      } else if (typeof value === 'number') {
        forms[i] = Form.number;
        words[i] = value;
      } else {
        const text = this.putOther(i, value, type);
        if (text.length > LONGEST_VALUE) forms[i] = Form.too_long;
        else at = writeText(text, bytes, at);
      }
      bounds[i + 1] = at;
    }
    this.count = i;
  }

  /** Sets the cell's form and word, and gives its text. */
  private putOther(i: number, value: unknown, type: ReadType): string {
    const { forms, words } = this;
    forms[i] = Form.other;
    if (value === null || value === undefined) {
      forms[i] = Form.missing;
    } else if (typeof value === 'string') {
      return value;
    } else if (typeof value === 'bigint') {
      this.bigints[i] = value;
      const fits = this.bigints[i] === value;
      forms[i] = fits ? Form.bigint : Form.printed_bigint;
      if (!fits) return String(value);
    } else if (typeof value === 'boolean') {
      forms[i] = Form.condition;
      words[i] = Number(value);
    } else if (typeof value === 'object') {
      return this.putObject(i, value, type);
    }
    return '';
  }

  private putObject(i: number, value: object, type: ReadType): string {
    if (isTime(type) && type.kind !== 'duration') {
      this.forms[i] = Form.instant;
      this.words[i] = timeOf(value, type);
    } else if (isDecimalObject(value)) {
      this.forms[i] = Form.printed;
      return String(value);
    } else if (isTime(type) && isInterval(value)) {
      this.forms[i] = Form.printed;
      return String(value.toISOString() as unknown);
    }
    return '';
  }
}
