// Gathers the strings of a column, as ColumnFiller does values of other types.

import { bytesFor } from '../../columns/bitmaps';
import { newHostArray } from '../../columns/host-arrays';
import { Verdict } from '../../text/codes';
import type { OnBadValue } from './filler';

export class StringFiller {
  /** It has empty strings under nulls and bad values. */
  readonly values: string[];
  /** A bitmap whose bits are clear for nulls and bad values, if the column is nullable. */
  readonly validity: Uint8Array | undefined;
  private rows = 0;

  constructor(
    where: string,
    private readonly nulls: readonly string[],
    length: number,
    nullable: boolean,
  ) {
    this.values = new Array<string>(length);
    this.validity = nullable ? newHostArray(where, 'u8', bytesFor(length)) : undefined;
  }

  /** Like that of ColumnFiller. A blank string is a string here, and not a null. */
  append(list: ArrayLike<unknown>, start: number, end: number, onBad: OnBadValue): void {
    const { values, validity, nulls } = this;
    for (let i = start, row = this.rows; i < end; i++, row++) {
      const value = list[i];
      if (typeof value === 'string' && !(nulls.length > 0 && nulls.includes(value))) {
        values[row] = value;
        if (validity) validity[row >>> 3] |= 1 << (row & 7);
        continue;
      }
      values[row] = '';
      const isNull = typeof value === 'string' || value === null || value === undefined;
      if (!isNull || !validity) onBad(row, isNull ? Verdict.null : Verdict.wrong_kind, value);
    }
    this.rows += end - start;
  }
}
