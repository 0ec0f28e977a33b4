// `table.upload`: every column becomes one array on the device, with its validity beside it.

import { hasClearBit } from '../../columns/bitmaps';
import {
  columnOf,
  encodingOf,
  isSpan,
  type Chunk,
  type Column,
  type Result,
  type Span,
  type Storage,
} from '../../columns/column';
import { wholeOf } from '../../columns/joining';
import type { StringParts } from '../../columns/string-array';
import { termOf } from '../../program/expression';
import type { Term } from '../../program/terms';
import { storageOf } from '../../runtime/arrays';
import type { DeviceArray } from '../../runtime/device-array';
import type { Job } from '../../runtime/job';
import type { Batch } from '../feeds/batch';
import { Sending } from './device-columns';
import type { Planner } from '../query';
import { codedColumn, codedResult, codedStrings } from '../strings/coded';
import { isReadable, type HeldColumns } from './uploaded-table';

/** A device gets a code for each row of a column of strings, in place of its one chunk's values. */
function withCodes(column: Column, parts: StringParts): Column {
  const { encoding, chunks } = codedColumn(parts, parts.codes.includes(parts.table.length));
  return {
    ...column,
    encoding: encodingOf({ ...encoding, masked: column.encoding.masked }),
    chunks: [{ ...chunks[0], validity: column.chunks[0].validity }],
  };
}

/** The columns of a batch in which each is one chunk that starts where its arrays do. */
export function columnsIn(batch: Batch): HeldColumns {
  const columns: HeldColumns = new Map();
  for (const name of batch.names()) {
    try {
      const what = `upload: column '${name}'`;
      const column = batch.column(what, name);
      const { rows, values } = column.chunks[0];
      columns.set(
        name,
        isSpan(values) ? column : withCodes(column, codedStrings(what, values, rows)),
      );
    } catch (error) {
      // Running out of memory is no fault of the column's.
      if ((error as { code?: string }).code === 'ERR_OUT_OF_MEMORY') throw error;
      columns.set(name, { error });
    }
  }
  return columns;
}

function asOneChunk(result: Result, { isMask }: Term): Column {
  const { rows, values, validity } = wholeOf('upload', result);
  const hasNulls = validity && hasClearBit(validity.storage.array as Uint8Array, rows);
  const column = columnOf(
    { type: result.type, encoding: encodingOf({ ...result.encoding, countsAsU8: isMask }) },
    { rows, values, validity: hasNulls || result.nullable ? validity : undefined },
  );
  if (result.type !== 'string') return column;
  const numbers = values.storage.array as Uint32Array;
  return withCodes(column, codedResult('upload', numbers, result.strings.texts));
}

/** Selects every column that can be read, which joins the chunks and batches of any source.
 * With no batch, there are no types, and so no columns. */
export const selectingAll: Planner<HeldColumns | undefined> = (plan) => {
  const [{ row, mayGainNulls }, { formula }] = [plan, plan.loop];
  const columns: HeldColumns = new Map();
  const stored: [name: string, term: Term][] = [];
  formula.checksText = false;
  for (const name of Object.keys(row)) {
    try {
      // The term of a column that cannot be read throws when it is copied.
      stored.push([name, { ...(termOf(row[name]) as Term) }]);
      // This keeps the column's place in the order until the rows have been read.
      columns.set(name, { error: undefined });
    } catch (error) {
      columns.set(name, { error });
    }
  }
  for (const [name, term] of stored) formula.store(name, term, term.nullable || mayGainNulls);
  return ({ results }) => {
    stored.forEach(([name, term], i) => columns.set(name, asOneChunk(results[i], term)));
    return plan.feed.types && columns;
  };
};

/** An array that is on the device already is shared, and not copied. */
export function sendColumns(job: Job, columns: HeldColumns): Promise<HeldColumns> {
  const sending = new Sending(job, (storage, length) => {
    // This refuses an array of another queue.
    job.attach(storage, 0);
    return storageOf(storage.what, (storage.array as DeviceArray).subarray(0, length)) as Storage;
  });
  const sent = (column: Column): Column => {
    const [chunk] = column.chunks;
    const moved = sending.send(chunk as Chunk<Span>, column.encoding);
    return { ...column, chunks: [{ ...chunk, ...moved }], validityCheck: undefined };
  };
  return sending.run(
    (): HeldColumns =>
      new Map([...columns].map(([name, held]) => [name, isReadable(held) ? sent(held) : held])),
    [...columns.values()].filter(isReadable).map(({ validityCheck }) => validityCheck),
  );
}
