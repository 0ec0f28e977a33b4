// A string key comes out of a program as its rank, which is its place in the order of the strings.

import { NO_STRINGS, type StringTable } from '../../columns/string-table';
import { pieceOf } from '../../columns/strings';
import type { Numbering } from './numbering';
import { numberNow } from './unnumbered';

export interface Ranks {
  /** By rank. */
  readonly strings: StringTable;
  /** By rank: the string's number in the call. */
  readonly order: Uint32Array;
}

const NO_NUMBERS: Uint32Array = new Uint32Array(0);

/** Of all a call's strings. It owns the input that orders the keys, and is empty until the last job. */
export class StringRanks implements Ranks {
  strings = NO_STRINGS;
  order = NO_NUMBERS;
}

/** Of strings that ascend. Only a result that computes with the key needs their numbers. */
export const ranksOf = (strings: StringTable, numbering: Numbering): Ranks => ({
  strings,
  get order() {
    const pieces = [pieceOf(strings.texts, 'wtf8')];
    return numberNow(numbering, numbering.where, { pieces }, strings.length);
  },
});
