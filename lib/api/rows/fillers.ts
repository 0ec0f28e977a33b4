// One column of a slice of rows, made from JavaScript's values a block at a time.

import { bitmapOf } from '../../columns/bitmaps';
import { columnOf, flatShape, spanOver, type Column } from '../../columns/column';
import { stringsOfList } from '../../columns/strings';
import type { Declared } from '../../core/schema';
import { isFloat } from '../../core/value-types';
import { ColumnFiller } from '../../runtime/values/filler';
import { valueReader } from '../../runtime/values/reader';
import type { ReadSettings } from '../../text/reading';
import { Verdict } from '../../text/codes';

export interface Filler {
  /** Takes the first `count` values as the next rows. */
  append(values: unknown[], count: number): void;
  finish(rows: number): Column;
}

export interface Filling {
  settings: ReadSettings;
  /** The most rows that there will be. */
  room: number;
  /** Hears of a bad value. Its cause is put in words only if the row's error is wanted. */
  onBad: (row: number, value: unknown, cause: () => string) => void;
}

const MAKE_NULLABLE = '; make its type nullable(...) to read it as null';

/** As `toRows` writes them. The numbers themselves stay bad, since a failed conversion gives those. */
const NOT_FINITE: unknown[] = ['NaN', 'Infinity', '-Infinity'];

function valueFiller({ type, nullable }: Declared, { settings, room, onBad }: Filling): Filler {
  const reader = valueReader('fromRows', type, settings);
  const filler = new ColumnFiller('fromRows', reader, room, nullable);
  const tell = (row: number, verdict: number, value: unknown): void => {
    if (isFloat(type) && NOT_FINITE.includes(value)) {
      (filler.values as Float64Array)[row] = Number(value);
      if (filler.validity) filler.validity[row >> 3] |= 1 << (row & 7);
      return;
    }
    const remedy = verdict === Verdict.null ? MAKE_NULLABLE : '';
    onBad(row, value, () => reader.why(verdict, value) + remedy);
  };
  return {
    append: (values, count) => filler.append(values, 0, count, tell),
    finish(rows) {
      const validity = filler.validity && spanOver(filler.validity, rows);
      return columnOf(flatShape(type), { rows, values: spanOver(filler.values, rows), validity });
    },
  };
}

function stringFiller({ nullable }: Declared, { settings, room, onBad }: Filling): Filler {
  const { nulls } = settings;
  const list = new Array<string>(room);
  const isNull = nullable ? new Uint8Array(room) : undefined;
  let next = 0;

  function standIn(row: number, value: unknown): string {
    const isText = typeof value === 'string';
    if (!isText && value !== null && value !== undefined)
      onBad(row, value, () => 'it is no string');
    else if (isNull) isNull[row] = 1;
    else
      onBad(row, value, () => `it is ${isText ? 'one of the `nulls`' : 'missing'}${MAKE_NULLABLE}`);
    return '';
  }

  return {
    append(values, count) {
      const first = next;
      for (let i = 0; i < count; i++) {
        const value = values[i];
        const isGood = typeof value === 'string' && !(nulls.length > 0 && nulls.includes(value));
        list[first + i] = isGood ? value : standIn(first + i, value);
      }
      next += count;
    },
    finish(rows) {
      list.length = rows;
      const validity =
        isNull &&
        spanOver(
          bitmapOf(rows, (row) => !isNull[row]),
          rows,
        );
      return columnOf(flatShape('string'), { rows, values: stringsOfList(list), validity });
    },
  };
}

export const fillerOf = (declared: Declared, filling: Filling): Filler =>
  (declared.type === 'string' ? stringFiller : valueFiller)(declared, filling);
