// Columns that hold each different string once, and a code for each row: a StringArray, and the strings
// of an uploaded table. A call then numbers only those strings, however many rows there are.

import { columnOf, encodingOf, spanOver, type Column } from '../../columns/column';
import { newHostArray } from '../../columns/host-arrays';
import { newStringArray, type StringArray, type StringParts } from '../../columns/string-array';
import { INVALID_TEXT, pieceOf, stringsOfList, type Piece } from '../../columns/strings';
import type { Texts } from '../../columns/texts';
import { Numbering } from './numbering';
import { numberNow } from './unnumbered';

/** `count` is how many different codes there are. */
function narrowed(what: string, codes: Uint32Array, count: number): StringParts['codes'] {
  if (count > 2 ** 16) return codes;
  const narrow = newHostArray(what, count > 2 ** 8 ? 'u16' : 'u8', codes.length);
  narrow.set(codes);
  return narrow;
}

function codedColumn(codes: StringParts['codes'], pieces: Piece[]): Column {
  const values = spanOver(codes);
  const rows = pieces.reduce((sum, piece) => sum + piece.rows, 0);
  const dictionary = [{ rows, values: { pieces }, validity: undefined }];
  const utf8 = pieces.some(({ strings }) => strings.form === 'utf8');
  const encoding = encodingOf({ element: 'u32', index: values.storage.type, utf8 });
  const chunk = { rows: codes.length, values, validity: undefined, dictionary };
  return columnOf({ type: 'string', encoding }, chunk);
}

/** A stream whose batches share a dictionary numbers it only once. */
const dictionaries = new WeakMap<object, Column['chunks']>();

export function columnOfStringArray({ codes, table }: StringParts): Column {
  const column = codedColumn(codes, [pieceOf(table.texts, 'wtf8')]);
  const [chunk] = column.chunks;
  if (dictionaries.has(table)) chunk.dictionary = dictionaries.get(table);
  else dictionaries.set(table, chunk.dictionary as Column['chunks']);
  return column;
}

export function toStringArray(what: string, list: readonly string[]): StringArray {
  const numbering = new Numbering(what);
  try {
    const numbers = numberNow(numbering, what, stringsOfList(list), list.length);
    const table = numbering.table();
    return newStringArray({ codes: narrowed(what, numbers, table.length), table });
  } finally {
    numbering.close();
  }
}

/** It stands for all text that is not UTF-8, which fails the rows that a formula reads it in. */
const NOT_UTF8: Texts = { count: 1, bytes: Uint8Array.of(0xff), bounds: Uint32Array.of(0, 1), step: 1 };

/** The one chunk of `column` with a dictionary of just its own strings. It overwrites `numbers`. */
export function withOwnDictionary(column: Column, numbers: Uint32Array, all: Texts): Column {
  const codeOf = new Uint32Array(all.count);
  const bounds = [0, 0];
  let hasInvalid = false;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number === INVALID_TEXT) hasInvalid = true;
    else if (number !== 0)
      numbers[i] = codeOf[number] ||= bounds.push(all.bounds[number], all.bounds[number + 1]) / 2 - 1;
  }
  const count = bounds.length / 2;
  const own = { count, bytes: all.bytes, bounds: Uint32Array.from(bounds), step: 2 };
  const pieces = [pieceOf(own, 'wtf8')];
  if (hasInvalid) pieces.push(pieceOf(NOT_UTF8, 'utf8'));
  const codes = hasInvalid ? numbers.map((code) => Math.min(code, count)) : numbers;
  const coded = codedColumn(narrowed('upload', codes, count + Number(hasInvalid)), pieces);
  const { validity } = column.chunks[0];
  return {
    ...column,
    encoding: encodingOf({ ...coded.encoding, masked: column.encoding.masked }),
    chunks: [{ ...coded.chunks[0], validity }],
  };
}
