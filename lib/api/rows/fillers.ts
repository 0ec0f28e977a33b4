// One column of a slice of rows, made from JavaScript's values a block at a time.

import { columnOf, FLAT, flatShape, spanOver, type Chunk, type Column } from '../../columns/column';
import { pieceOf, stringsOfList, type Strings } from '../../columns/strings';
import { encodeTexts } from '../../columns/texts';
import type { Declared } from '../../core/schema';
import { isFloat } from '../../core/value-types';
import { ColumnFiller, type OnBadValue } from '../../runtime/values/filler';
import { valueReader, type ValueReader } from '../../runtime/values/reader';
import { StringFiller } from '../../runtime/values/string-filler';
import { Verdict } from '../../text/codes';
import type { ReadSettings } from '../../text/reading';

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

/** As `toRows` writes them. The numbers themselves stay bad, since a failed conversion gives those. */
const NOT_FINITE: unknown[] = ['NaN', 'Infinity', '-Infinity'];

/** The most UTF-16 units that are encoded in one go. */
const MOST_ENCODED = 2 ** 18;

function valueFiller(
  reader: ValueReader,
  nullable: boolean,
  room: number,
  onBad: OnBadValue,
): Filler {
  const filler = new ColumnFiller('fromRows', reader, room, nullable);
  const { values, validity } = filler;
  const orNotFinite: OnBadValue = (row, verdict, value) => {
    if (!isFloat(reader.type) || !NOT_FINITE.includes(value)) return onBad(row, verdict, value);
    (values as Float64Array)[row] = Number(value);
    if (validity) validity[row >>> 3] |= 1 << (row & 7);
  };
  return {
    append: (block, count) => filler.append(block, 0, count, orNotFinite),
    finish: (rows) =>
      columnOf(flatShape(reader.type), {
        rows,
        values: spanOver(values, rows),
        validity: validity && spanOver(validity, rows),
      }),
  };
}

/** A block is encoded while its strings are still in the cache. Long ones are left to the job, which takes a few at a time. */
function stringsOf(list: string[]): Strings {
  let units = 0;
  for (const text of list) units += text.length;
  return units > MOST_ENCODED
    ? stringsOfList(list)
    : { pieces: [pieceOf(encodeTexts(list), 'wtf8')] };
}

function stringFiller({ nulls }: ReadSettings, nullable: boolean, onBad: OnBadValue): Filler {
  const chunks: Chunk[] = [];
  let first = 0;
  return {
    append(block, rows) {
      const filler = new StringFiller('fromRows', nulls, rows, nullable);
      filler.append(block, 0, rows, (row, verdict, value) => onBad(first + row, verdict, value));
      const validity = filler.validity && spanOver(filler.validity, rows);
      chunks.push({ rows, values: stringsOf(filler.values), validity });
      first += rows;
    },
    finish: (length) => ({ type: 'string', encoding: FLAT.u32, nullable, length, chunks }),
  };
}

export function fillerOf({ type, nullable }: Declared, { settings, room, onBad }: Filling): Filler {
  const reader = valueReader('fromRows', type, settings);
  const tell: OnBadValue = (row, verdict, value) => {
    const remedy =
      verdict === Verdict.null ? '; make its type nullable(...) to read it as null' : '';
    onBad(row, value, () => reader.why(verdict, value) + remedy);
  };
  return type === 'string'
    ? stringFiller(settings, nullable, tell)
    : valueFiller(reader, nullable, room, tell);
}
