// What a formula needs to know of the tables that it reads and makes. There is one format for this
// package's own arrays, and one for Arrow.

import type { DecimalType } from '../../core/decimal-type';
import type { HostArray } from '../../columns/host-arrays';
import type { Dictionary } from '../../columns/dictionary';
import { decimalColumn, term, type Node, type Slot, type Term } from '../../program/terms';
import { isDecimal, type ValueType } from '../../core/value-types';
import { storedFacts } from '../../runtime/columns';
import type { Input, Place, Segment } from '../../runtime/execution';

/** One column, in every batch. It is the owner of the slots in its term. */
export interface Reader {
  readonly term: Term;
  /**
   * The column's runs of contiguous rows in one batch, of which there is at least one. Their inputs
   * go by `Slot.part`, and only the `wanted` parts need be there.
   */
  read(what: string, column: unknown, wanted: boolean[], strings: Dictionary): Segment[];
}

/** The owner of slots whose inputs are the same in every segment. */
export abstract class Fixed {
  /** By `Slot.part`. */
  abstract inputs(strings: Dictionary): (Input | undefined)[];
}

/** Some rows of a result. */
export interface Part {
  rows: number;
  /** Unscaled decimals, the numbers of strings, or a bitmap if the format packs conditions. */
  values: HostArray;
  validity: Uint8Array | undefined;
}

export interface Result {
  name: string;
  type: ValueType;
  /** The formula says that it can hold nulls. */
  nullable: boolean;
  /** At least one. */
  parts: Part[];
}

export interface Format {
  /** What a table is, for errors. */
  readonly tables: string;
  /** Conditions are stored as a bit for each row, rather than a byte. */
  readonly packs: boolean;
  /** The type of the column that a result becomes. */
  resultType(type: ValueType): ValueType;
  storageOf(type: DecimalType): 'i64' | 'i128';

  isBatch(value: unknown): value is object;
  /** It has neither rows nor types, like the result of a stream with no batches. It is passed over. */
  isBlank?(batch: object): boolean;
  /** Whether a stream's batches stay as they are once it has moved on, so that several can share a job. */
  isStable(stream: object): boolean;
  names(batch: object): string[];
  /** Undefined if there is none of that name. */
  column(batch: object, name: string): unknown;
  /** For a formula that uses no column. */
  rows(where: string, batch: object): number;
  /** In a stream, a later batch may have nulls where the first has none. */
  open(what: string, column: unknown, streamed: boolean): Reader;

  /** `model` is a batch of the input, if it had any. It may give a promise. */
  table(where: string, results: Result[], strings: Dictionary, model: object | undefined): unknown;
}

export const whole = (column: Place, length = column.length): Input => ({
  column,
  start: 0,
  length,
});

export const placeOf = (array: HostArray): Place => storedFacts('an array', array) as Place;

/**
 * Strings have two inputs. Telling them apart makes the dictionary grow, so `matches`, which tells
 * them only from literals, is used where it will do.
 */
export const PART = { values: 0, validity: 1, matches: 2 } as const;

export const slotOf = (owner: object, part: number, perRow = true): Slot => ({
  owner,
  part,
  perRow,
});

/** `load` makes the node that reads a part, at the width in which it is stored. */
export function columnTerm(type: ValueType, nullable: boolean, load: (part: number) => Node): Term {
  const node = load(PART.values);
  if (isDecimal(type)) return decimalColumn(type, node, nullable);
  return term(type, node, nullable, undefined, type === 'string' ? load(PART.matches) : node);
}

/**
 * A column that cannot be read is refused when its term is first used, so that a callback can name it
 * to leave it out, as in `({ tags, ...rest }) => rest`.
 */
export function refusing(error: unknown): Reader {
  const refuse = (): never => {
    throw error;
  };
  return { term: new Proxy({} as Term, { get: refuse, ownKeys: refuse }), read: refuse };
}
