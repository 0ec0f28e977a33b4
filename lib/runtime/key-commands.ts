// The two commands that work on whole columns of keys: a sort and an index. Their arrays may be on the
// host or on the job's device, and an output need not be cleared beforehand.

import type { Span, Storage } from '../columns/column';
import { ELEMENT_TYPES, FACTS, type ElementType } from '../core/element-types';
import * as format from '../program/format';
import type { Message } from './message';

const { Access, NONE } = format;

export interface KeyColumn {
  /** Elements of the storage's own type. */
  values: Span;
  /** A bitmap. */
  validity: Span | undefined;
  descending?: boolean;
}

interface KeyCommand {
  /** At most MOST_KEYED_ROWS. */
  rows: number;
  /** At least one. */
  keys: readonly KeyColumn[];
  /** Gives the job's ending its `stages`. */
  timed?: boolean;
}

/** A stable sort. Nulls come last in either direction, -0 ties with 0, and NaN is the greatest float. */
export interface SortCommand extends KeyCommand {
  /** Gets the position of each row in sorted order, as u32, or of only as many as it has room for. */
  order?: Storage;
  /** Gets a u32 for each row: how many rows with the same first key sort before it. */
  ranks?: Storage;
}

/** Numbers the different keys from 0, in the order of their first rows. Null is a key, and so is NaN. */
export interface IndexCommand extends KeyCommand {
  /** Gets the number of each row's key, as u32. */
  numbers?: Storage;
  /** Gets a u8 for each row, which is 1 for the first row of each key and otherwise 0. */
  firsts?: Storage;
  /** Ascending i64s. Row i's flag then goes to `firsts[positions[i] - firstRow]`, and the others are 0. */
  positions?: Span;
  firstRow?: number;
  /**
   * Gets what the opcode `find` probes, as `indexTableLength` u64s. The keys are an integer, or a u32 and an
   * integer, and have no validity.
   */
  table?: Storage;
  /** From `JobQueue.openCarry`, to remember keys from job to job. Only `firsts` can then be asked for. */
  carry?: number;
}

/** The size of the table in native/engine/index_table.hpp, in u64s. */
export function indexTableLength(rows: number, keyTypes: readonly ElementType[]): number {
  const slots = Math.min(format.INDEX_SLOTS_PER_KEY * rows + format.INDEX_SPARE_SLOTS, 2 ** 32 - 1);
  const isWide = FACTS[keyTypes[keyTypes.length - 1]].bytes === 16;
  return format.INDEX_HEADER_WORDS + slots * (isWide ? 3 : 2);
}

const input = (message: Message, span: Span | undefined): number =>
  span ? message.attach(span.storage, Access.read) : NONE;

const output = (message: Message, storage: Storage | undefined): number =>
  storage ? message.attach(storage, Access.written | Access.fresh) : NONE;

/** The keys' records, after room for one of `size` numbers. */
function keyRecords(message: Message, keys: readonly KeyColumn[], size: number): Float64Array {
  const numbers = new Float64Array(size + keys.length * format.KEY_RECORD_SIZE);
  let at = size;
  for (const { values, validity, descending } of keys) {
    at = format.writeKeyRecord(numbers, at, {
      type: ELEMENT_TYPES.indexOf(values.storage.type),
      descending: descending ? 1 : 0,
      region: input(message, values),
      start: values.start,
      validity: input(message, validity),
      validityStart: validity?.start ?? 0,
    });
  }
  return numbers;
}

/** Attaches the command's arrays to the message, and gives its numbers. */
export function sortRecord(message: Message, command: SortCommand): Float64Array {
  const numbers = keyRecords(message, command.keys, format.SORT_RECORD_SIZE);
  format.writeSortRecord(numbers, 0, {
    rows: command.rows,
    keys: command.keys.length,
    order: output(message, command.order),
    ranks: output(message, command.ranks),
    timed: command.timed ? 1 : 0,
  });
  return numbers;
}

/** As sortRecord. */
export function indexRecord(message: Message, command: IndexCommand): Float64Array {
  const numbers = keyRecords(message, command.keys, format.INDEX_RECORD_SIZE);
  format.writeIndexRecord(numbers, 0, {
    rows: command.rows,
    keys: command.keys.length,
    numbers: output(message, command.numbers),
    firsts: output(message, command.firsts),
    positions: input(message, command.positions),
    positionsStart: command.positions?.start ?? 0,
    firstRow: command.firstRow ?? 0,
    table: output(message, command.table),
    carry: command.carry ?? NONE,
    timed: command.timed ? 1 : 0,
  });
  return numbers;
}
