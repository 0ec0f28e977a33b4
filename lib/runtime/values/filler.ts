// Fills a new array with JavaScript values, a slice at a time. `column` and `fromRows` share it.

import { bytesFor } from '../../columns/bitmaps';
import { bytesOf, newHostArray, type HostArray } from '../../columns/host-arrays';
import { Verdict } from '../../text/codes';
import { storageOf } from '../../text/reading';
import { Task } from '../task';
import { Cells } from './cells';
import type { ValueReader } from './reader';

export type OnBadValue = (row: number, verdict: number, value: unknown) => void;

/** It is taken while in use, because a getter or a listener may start to fill another column. */
let spareCells: Cells | undefined;

export class ColumnFiller {
  /** It has zeros under nulls and bad values. */
  readonly values: HostArray;
  /** A bitmap whose bits are clear for nulls and bad values, if the column is nullable. */
  readonly validity: Uint8Array | undefined;
  private readonly bytes: Uint8Array;
  private rows = 0;

  constructor(
    private readonly where: string,
    private readonly reader: ValueReader,
    length: number,
    nullable: boolean,
  ) {
    this.values = newHostArray(where, storageOf(reader.type), length);
    this.bytes = bytesOf(this.values);
    this.validity = nullable ? newHostArray(where, 'u8', bytesFor(length)) : undefined;
  }

  /**
   * Reads some of a list as the next rows. `onBad` hears in turn of each bad value, and of each null
   * unless the column is nullable.
   */
  append(list: ArrayLike<unknown>, start: number, end: number, onBad: OnBadValue): void {
    const cells = spareCells ?? new Cells();
    spareCells = undefined;
    try {
      for (let from = start; from < end; from += cells.count) {
        cells.gather(list, from, end, this.reader.type);
        new Task('readValues')
          .read(this.reader.description)
          .texts(cells)
          .read(cells.forms)
          .read(cells.words)
          .write(cells.verdicts)
          .write(this.bytes)
          .number(this.rows)
          .runNow(this.where);
        this.takeVerdicts(cells, list, from, onBad);
        this.rows += cells.count;
      }
    } finally {
      spareCells = cells;
    }
  }

  private takeVerdicts(
    cells: Cells,
    list: ArrayLike<unknown>,
    from: number,
    onBad: OnBadValue,
  ): void {
    const { validity, rows } = this;
    if (!validity && cells.areAllValues()) return;
    const { verdicts, count } = cells;
    for (let i = 0; i < count; i++) {
      const verdict = verdicts[i];
      const row = rows + i;
      if (verdict === Verdict.value) {
        if (validity) validity[row >>> 3] |= 1 << (row & 7);
      } else if (verdict !== Verdict.null || !validity) {
        onBad(row, verdict, list[from + i]);
      }
    }
  }
}
