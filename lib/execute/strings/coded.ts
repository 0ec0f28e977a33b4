// Columns that hold each different string once, and a code for each row: a StringArray, and the strings
// of an uploaded table. A call then numbers only those strings, however many rows there are.

import { columnOf, encodingOf, spanOver, type Chunk, type Column } from '../../columns/column';
import { newHostArray } from '../../columns/host-arrays';
import { newStringArray, type StringArray, type StringParts } from '../../columns/string-array';
import type { StringTable } from '../../columns/string-table';
import { INVALID_TEXT, pieceOf, stringsOfList, type Strings } from '../../columns/strings';
import type { Texts } from '../../columns/texts';
import { Numbering, tableOf } from './numbering';
import { numberNow } from './unnumbered';

/** It stands for all text that is not UTF-8, which fails the rows that a formula reads it in. */
const NOT_UTF8 = pieceOf(
  { count: 1, bytes: Uint8Array.of(0xff), bounds: Uint32Array.of(0, 1), step: 1 },
  'utf8',
);

/** The table ascends. Text that is not UTF-8 gets the code after its last. */
function coded(what: string, numbersIn: (numbering: Numbering) => Uint32Array): StringParts {
  const numbering = new Numbering(what);
  try {
    const wide = numbersIn(numbering);
    const table = tableOf(numbering.rankRows(wide).runNow(what));
    if (table.length >= 2 ** 16) return { codes: wide, table };
    const codes = newHostArray(what, table.length < 2 ** 8 ? 'u8' : 'u16', wide.length);
    codes.set(wide);
    return { codes, table };
  } finally {
    numbering.close();
  }
}

export const codedStrings = (what: string, strings: Strings, rows: number): StringParts =>
  coded(what, (numbering) => numberNow(numbering, what, strings, rows));

export const toStringArray = (what: string, list: readonly string[]): StringArray =>
  newStringArray(codedStrings(what, stringsOfList(list), list.length));

/** A result's strings, without those of the call's other columns. It overwrites `numbers`. */
export function codedResult(what: string, numbers: Uint32Array, all: Texts): StringParts {
  const places = new Uint32Array(all.count);
  const bounds = [0, 0];
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number === INVALID_TEXT) continue;
    places[number] ||= bounds.push(all.bounds[number], all.bounds[number + 1]) / 2 - 1;
    numbers[i] = places[number];
  }
  const own = { ...all, count: bounds.length / 2, bounds: Uint32Array.from(bounds), step: 2 };
  return coded(what, (numbering) => {
    numbering.numberRepeated(numbers, true, own).runNow(what);
    return numbers;
  });
}

/** A stream whose batches have the same dictionary numbers it only once. */
const dictionaries = new WeakMap<StringTable, Chunk[]>();

function dictionaryOf(table: StringTable, hasInvalid: boolean): Chunk[] {
  const known = dictionaries.get(table);
  if (known) return known;
  const piece = pieceOf(table.texts, 'wtf8');
  const values = hasInvalid ? { pieces: [piece, NOT_UTF8] } : { pieces: [piece], sorted: table };
  const dictionary = [{ rows: table.length + Number(hasInvalid), values, validity: undefined }];
  dictionaries.set(table, dictionary);
  return dictionary;
}

export function codedColumn({ codes, table }: StringParts, hasInvalid = false): Column {
  const values = spanOver(codes);
  const encoding = encodingOf({ element: 'u32', index: values.storage.type, utf8: hasInvalid });
  const dictionary = dictionaryOf(table, hasInvalid);
  return columnOf(
    { type: 'string', encoding },
    { rows: codes.length, values, validity: undefined, dictionary },
  );
}
