// The strings of a chunk as they came. A program sees only the numbers that a call gives them.

import type { Bits } from './bitmaps';
import type { StringTable } from './string-table';
import type { Texts } from './texts';

/** The number of bytes that are not valid UTF-8. A program fails the rows that have it. */
export const INVALID_TEXT = 0xfffffffe;

/** Where some strings lie. The last two are Arrow's LargeUtf8 and Utf8View. */
export type StringBytes =
  | { form: 'wtf8' | 'utf8'; texts: Texts }
  | { form: 'large'; bytes: Uint8Array; offsets: BigInt64Array }
  | { form: 'views'; views: Uint8Array; buffers: Uint8Array[] };

/** Rows whose strings lie together. Those past the first `held`, and any nulls, are empty. */
export interface Piece {
  rows: number;
  held: number;
  strings: StringBytes;
  validity: Bits | undefined;
}

export interface ListedStrings {
  list: readonly unknown[];
  /** Is asked about an element that is no string. Unless it throws, that counts as an empty one. */
  onOther: (row: number, value: unknown) => void;
}

export interface EncodedStrings {
  pieces: readonly Piece[];
  /** Set if they are just these, which ascend. A row's place among them then serves as its key. */
  sorted?: StringTable;
}

export type Strings = ListedStrings | EncodedStrings;

export const pieceOf = (texts: Texts, form: 'wtf8' | 'utf8'): Piece => ({
  rows: texts.count,
  held: texts.count,
  strings: { form, texts },
  validity: undefined,
});

/** For bytes from outside, which may not be valid UTF-8. */
export const stringsOfTexts = (texts: Texts): Strings => ({ pieces: [pieceOf(texts, 'utf8')] });

function changed(row: number): never {
  throw new TypeError(`string ${row} of a batch was changed before the call had settled`);
}

export const stringsOfList = (list: readonly string[]): Strings => ({ list, onOther: changed });
