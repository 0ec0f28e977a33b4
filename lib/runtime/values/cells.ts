// A slice of JavaScript values, laid out for native code. Each has a form, and is a text or a word of
// eight bytes. No value is judged here, beyond what kind of thing it is.

import type { Texts } from '../../columns/texts';
import { isTime, type TimeType } from '../../core/value-types';
import { Form, LONGEST_VALUE, Verdict } from '../../text/codes';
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
const MOST_UNITS = 2 ** 16;
/** The longest text still fits while the others have no more UTF-16 units than this. */
const FULL = MOST_UNITS - LONGEST_VALUE;

const ALL_VALUES = Buffer.alloc(MOST_CELLS, Verdict.value);

/** By a byte of UTF-8, the UTF-16 units of the character that it starts. */
const UNITS = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0xf0 ? 2 : Number(byte >> 6 !== 0b10),
);

/** The milliseconds that a Date stands for in a column of this type, or NaN if it does not say. */
function timeOf(date: object, type: TimeType): number {
  const time = millisecondsOf(date);
  if (type.zone) return time;
  return type.kind === 'date' ? midnightOf(time) : clockTimeOf(time);
}

export class Cells implements Texts {
  count = 0;
  readonly step = 1;
  readonly bytes = Buffer.alloc(3 * MOST_UNITS);
  readonly bounds = new Uint32Array(MOST_CELLS + 1);
  readonly forms = new Uint8Array(MOST_CELLS);
  readonly words = new Float64Array(MOST_CELLS);
  readonly verdicts = Buffer.alloc(MOST_CELLS);
  private readonly bigints = new BigInt64Array(this.words.buffer);
  private unitEnds: Uint32Array | undefined;

  /** Takes as many values from `start` on as there is room for, and sets `count`. */
  gather(list: ArrayLike<unknown>, start: number, end: number, type: ReadType): void {
    const { bounds, forms, words } = this;
    const most = Math.min(end - start, MOST_CELLS);
    // Encoding all the texts as one costs far less than a call, or a loop, for each.
    let joined = '';
    let units = 0;
    let i = 0;
    for (; i < most && units <= FULL; i++) {
      const value = list[start + i];
      if (typeof value === 'number') {
        forms[i] = Form.number;
        words[i] = value;
      } else {
        forms[i] = Form.text;
        const text = typeof value === 'string' ? value : this.putOther(i, value, type);
        const { length } = text;
        if (length > LONGEST_VALUE) {
          forms[i] = Form.too_long;
        } else if (length > 0) {
          joined += text;
          units += length;
        }
      }
      bounds[i + 1] = units;
    }
    this.count = i;
    const written = units > 0 ? this.bytes.write(joined) : 0;
    if (written !== units) this.countInBytes(written);
  }

  /** Whether native code has found no null and no bad value among them. */
  areAllValues(): boolean {
    return this.verdicts.compare(ALL_VALUES, 0, this.count, 0, this.count) === 0;
  }

  /** Turns bounds that count UTF-16 units into ones that count bytes. */
  private countInBytes(written: number): void {
    const { bytes, bounds, count } = this;
    const ends = (this.unitEnds ??= new Uint32Array(MOST_UNITS + 2));
    for (let at = 0, unit = 0; at < written; at++) {
      // If two texts each have half of a surrogate pair, this cuts its bytes, and both are refused.
      ends[unit + 1] = at + 1;
      unit += UNITS[bytes[at]];
      ends[unit] = at + 1;
    }
    for (let i = 1; i <= count; i++) bounds[i] = ends[bounds[i]];
  }

  /** Sets the cell's form and word, and gives its text. */
  private putOther(i: number, value: unknown, type: ReadType): string {
    const { forms, words } = this;
    forms[i] = Form.other;
    if (value === null || value === undefined) {
      forms[i] = Form.missing;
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
      return String(value.toISOString());
    }
    return '';
  }
}
