// A vector's chunks as a program's inputs. Arrow checks none of a chunk's buffers, and one that
// lied would have other memory read as its values.

import type { Data, DataType } from 'apache-arrow';
import { placeOf, whole } from '../api/formula/format';
import { rangeError, typeError } from '../core/arguments';
import { bitAt, bitmapOf, bytesFor, joinBits, type Bits } from '../columns/bitmaps';
import { FACTS, type ElementType } from '../core/element-types';
import { hostFacts, newHostArray, type HostArray } from '../columns/host-arrays';
import { elementTypeOf, type ValueType } from '../core/value-types';
import type { Input, Place } from '../runtime/execution';
import { decimalWidth } from './data-types';
import { heldStrings, type Numbering } from './strings';

/** How the values of a type that is not a dictionary are stored, and loaded. */
export interface Layout {
  type: ValueType;
  op: 'load' | 'load_bits' | 'load_wide';
  /** What the load gives. */
  element: ElementType;
  /** The typed array that Arrow has them in, and how many of its elements make one value. */
  array: ElementType;
  stride: number;
}

/** Rows that lie end to end. */
export interface Piece {
  values: Input;
  validity: Input | undefined;
  dictionary: Data['dictionary'];
}

/** A chunk below this many rows costs less to copy than to hand over. */
const SMALL = 128;
const MOST_JOINED = 2 ** 16;

export function layoutOf(dataType: DataType, type: ValueType): Layout {
  const bits = decimalWidth(dataType);
  if (bits) {
    const element = `i${Math.min(bits, 128)}` as ElementType;
    return {
      type,
      op: bits > 128 ? 'load_wide' : 'load',
      element,
      array: 'u32',
      stride: bits / 32,
    };
  }
  const element = elementTypeOf(type);
  return { type, op: type === 'bool' ? 'load_bits' : 'load', element, array: element, stride: 1 };
}

export const hasNulls = (chunk: Data): boolean => chunk.length > 0 && chunk.nullCount > 0;

const notHeld = (what: string, element: ElementType): TypeError =>
  typeError(`${what} has a chunk that does not hold ${element}`);

function placeIn(what: string, buffer: unknown, array: ElementType, type: ElementType): Place {
  const facts = hostFacts(what, buffer);
  if (facts?.type !== array) throw notHeld(what, type);
  const length = Math.floor((facts.length * FACTS[array].bytes) / FACTS[type].bytes);
  return {
    what,
    type,
    length,
    memory: facts.memory,
    resizable: facts.resizable,
    jobQueue: undefined,
  };
}

/** How many values a chunk has room for, which may be more or fewer than its rows. */
function heldBy(chunk: Data, { type, op, stride }: Layout): number {
  if (type === 'string') return heldStrings(chunk);
  const length = (chunk.values as HostArray | undefined)?.length ?? 0;
  return op === 'load_bits' ? Math.max(length * 8 - chunk.offset, 0) : Math.floor(length / stride);
}

const tooFew = (what: string, { length }: Data, count: number, noun: string): RangeError =>
  rangeError(`${what} has a chunk of length ${length} with ${Math.max(count, 0)} ${noun}`);

/** Slicing a chunk narrows its values but not its bitmaps, to which alone `offset` applies. */
function validityOf(what: string, chunk: Data, held: number): Bits {
  const { length, offset: start, nullBitmap: bitmap } = chunk;
  const nulls = length > 0 ? chunk.nullCount : 0;
  // With no bitmap, Arrow reads every value as present, whatever the count says.
  if (held >= length && (nulls <= 0 || !bitmap?.length))
    return { bitmap: undefined, start: 0, length };
  if (nulls >= length) return { bitmap: new Uint8Array(bytesFor(length)), start: 0, length };
  if (nulls <= 0) {
    // A buffer that was transferred away has a plainer error of its own.
    hostFacts(what, chunk.values);
    throw tooFew(what, chunk, held, 'values');
  }
  const bits = placeIn(what, bitmap, 'u8', 'u8').length * 8 - start;
  if (bits < length) throw tooFew(what, chunk, bits, 'validity bits');
  if (held >= length) return { bitmap, start, length };

  // Arrow pads a short column with nulls that have no values beneath them.
  let present = 0;
  for (let i = 0; i < held; i++) present += bitAt(bitmap, start + i);
  if (length - present > nulls) throw tooFew(what, chunk, held, 'values');
  return {
    bitmap: bitmapOf(length, (i) => i < held && bitAt(bitmap, start + i)),
    start: 0,
    length,
  };
}

function inPlace(what: string, chunk: Data, held: number, layout: Layout): Piece {
  const { length, offset, dictionary } = chunk;
  const column = placeIn(what, chunk.values, layout.array, layout.element);
  const { bitmap, start } = validityOf(what, chunk, held);
  return {
    values: { column, start: layout.op === 'load_bits' ? offset : 0, length },
    validity: bitmap && { column: placeIn(what, bitmap, 'u8', 'u8'), start, length },
    dictionary,
  };
}

/** Where a chunk has no values, the copy has zeros. */
function copied(
  what: string,
  run: Data[],
  rows: number,
  layout: Layout,
  numbering?: Numbering,
): Piece {
  const { op, array, element, stride } = layout;
  const packed = op === 'load_bits';
  const joined = newHostArray(what, array, packed ? 0 : rows * stride);
  const [validities, bits]: Bits[][] = [[], []];
  let at = 0;
  for (const chunk of run) {
    const { length, offset } = chunk;
    const values = chunk.values as Uint8Array;
    const held = Math.min(heldBy(chunk, layout), length);
    validities.push(validityOf(what, chunk, held));
    if (numbering) {
      numbering.fill(what, chunk, held, joined as Uint32Array, at);
    } else if (
      held > 0 &&
      values[Symbol.toStringTag] !== (joined as Uint8Array)[Symbol.toStringTag]
    ) {
      throw notHeld(what, element);
    } else if (packed) {
      bits.push({ bitmap: values, start: offset, length: held });
      bits.push({ bitmap: undefined, start: 0, length: length - held });
    } else if (held > 0) {
      const own = values.length === held * stride ? values : values.subarray(0, held * stride);
      (joined as Uint8Array).set(own, at * stride);
    }
    at += length;
  }
  const hasBitmap = validities.some(({ bitmap }) => bitmap);
  return {
    values: whole(placeIn(what, packed ? joinBits(bits) : joined, array, element), rows),
    validity: hasBitmap ? whole(placeOf(joinBits(validities)), rows) : undefined,
    dictionary: run[0]?.dictionary,
  };
}

/**
 * At least one. A chunk is read where it lies unless it is one of a run of small ones, lacks values,
 * or holds strings, which come with a `numbering`.
 */
export function piecesOf(
  what: string,
  chunks: readonly Data[],
  layout: Layout,
  numbering?: Numbering,
): Piece[] {
  const pieces: Piece[] = [];
  for (let first = 0, end = 0; first < chunks.length; first = end) {
    const chunk = chunks[end++];
    let rows = chunk.length;
    while (chunk.length < SMALL && rows < MOST_JOINED && end < chunks.length) {
      const { length, dictionary } = chunks[end];
      if (length >= SMALL || dictionary !== chunk.dictionary) break;
      rows += length;
      end++;
    }
    const held = heldBy(chunk, layout);
    if (end === first + 1 && !numbering && held >= rows && rows > 0) {
      pieces.push(inPlace(what, chunk, held, layout));
    } else if (rows > 0) {
      pieces.push(copied(what, chunks.slice(first, end), rows, layout, numbering));
    }
  }
  return pieces.length > 0 ? pieces : [copied(what, [], 0, layout)];
}
