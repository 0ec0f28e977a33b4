// A vector's Data as the chunks of a column. Arrow checks none of a Data's buffers, and one that lied
// would have other memory read as its values.

import type { Data, DataType } from 'apache-arrow';
import { bitAt, bitmapOf, bytesFor, joinBits, type Bits } from '../columns/bitmaps';
import {
  hostStorage,
  spanOf,
  spanOver,
  type Chunk,
  type Encoding,
  type Span,
  type Storage,
} from '../columns/column';
import { hostFacts, newHostArray, type HostArray } from '../columns/host-arrays';
import { rangeError, typeError } from '../core/arguments';
import { FACTS, type ElementType } from '../core/element-types';
import { elementTypeOf, type ValueType } from '../core/value-types';
import { decimalWidth } from './data-types';
import { heldStrings, pieceOfData } from './strings';

/** How Arrow stores the values of a type that is not a dictionary. */
export interface Layout extends Pick<Encoding, 'load' | 'element' | 'utf8'> {
  /** The typed array that Arrow has them in, and how many of its elements make one value. */
  array: ElementType;
  stride: number;
}

/** Gives the chunks of a Data's dictionary. */
export type DictionaryOf = (data: Data) => readonly Chunk[];

/** A chunk below this many rows costs less to copy than to hand over. */
const SMALL = 128;
const MOST_JOINED = 2 ** 16;

export function layoutOf(dataType: DataType, type: ValueType): Layout {
  const bits = decimalWidth(dataType);
  if (bits) {
    const element = `i${Math.min(bits, 128)}` as ElementType;
    const load = bits > 128 ? 'load_wide' : 'load';
    return { load, element, utf8: false, array: 'u32', stride: bits / 32 };
  }
  const element = elementTypeOf(type);
  const load = type === 'bool' ? 'load_bits' : 'load';
  return { load, element, utf8: type === 'string', array: element, stride: 1 };
}

const notHeld = (what: string, element: ElementType): TypeError =>
  typeError(`${what} has a chunk that does not hold ${element}`);

/** A buffer that must be a typed array of `array`, as elements of `type`. */
function storageIn(what: string, buffer: unknown, array: ElementType, type: ElementType): Storage {
  const storage = hostStorage(what, buffer);
  if (storage?.type !== array) throw notHeld(what, type);
  if (type === array) return storage;
  storage.length = Math.floor((storage.length * FACTS[array].bytes) / FACTS[type].bytes);
  storage.type = type;
  return storage;
}

/** How many values a chunk has room for, which may be more or fewer than its rows. */
function heldBy(chunk: Data, { utf8, load, stride }: Layout): number {
  if (utf8) return heldStrings(chunk);
  const length = (chunk.values as HostArray | undefined)?.length ?? 0;
  return load === 'load_bits'
    ? Math.max(length * 8 - chunk.offset, 0)
    : Math.floor(length / stride);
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
  const bits = storageIn(what, bitmap, 'u8', 'u8').length * 8 - start;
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

function inPlace(what: string, data: Data, held: number, layout: Layout): Chunk {
  const { length, offset } = data;
  const storage = storageIn(what, data.values, layout.array, layout.element);
  const { bitmap, start } = validityOf(what, data, held);
  return {
    rows: length,
    values: { storage, start: layout.load === 'load_bits' ? offset : 0, length },
    validity: bitmap && { storage: storageIn(what, bitmap, 'u8', 'u8'), start, length },
  };
}

/** `held` says how many values each Data has. Where it has none, the copy has zeros. */
function joinedValues(
  what: string,
  run: Data[],
  held: number[],
  rows: number,
  layout: Layout,
): Span {
  const { load, array, element, stride } = layout;
  const packed = load === 'load_bits';
  const joined = newHostArray(what, array, packed ? 0 : rows * stride) as Uint8Array;
  const bits: Bits[] = [];
  let at = 0;
  run.forEach(({ length, offset, values: given }, i) => {
    const [values, count] = [given as Uint8Array, held[i]];
    if (count > 0 && values[Symbol.toStringTag] !== joined[Symbol.toStringTag])
      throw notHeld(what, element);
    if (packed) {
      bits.push({ bitmap: values, start: offset, length: count });
      bits.push({ bitmap: undefined, start: 0, length: length - count });
    } else if (count > 0) {
      const own = values.length === count * stride ? values : values.subarray(0, count * stride);
      joined.set(own, at * stride);
    }
    at += length;
  });
  return spanOf(storageIn(what, packed ? joinBits(bits) : joined, array, element), rows);
}

function copied(what: string, run: Data[], rows: number, layout: Layout): Chunk {
  const held = run.map((data) => Math.min(heldBy(data, layout), data.length));
  const validities = run.map((data, i) => validityOf(what, data, held[i]));
  const hasBitmap = validities.some(({ bitmap }) => bitmap);
  return {
    rows,
    values: layout.utf8
      ? { pieces: run.map((data, i) => pieceOfData(what, data, held[i], validities[i])) }
      : joinedValues(what, run, held, rows, layout),
    validity: hasBitmap ? spanOver(joinBits(validities), rows) : undefined,
  };
}

/**
 * At least one. A Data is read where it lies unless it is one of a run of small ones, lacks values, or
 * holds strings. With `dictionaryOf`, its values are the indices of a dictionary.
 */
export function chunksOf(
  what: string,
  all: readonly Data[],
  layout: Layout,
  dictionaryOf?: DictionaryOf,
): Chunk[] {
  const chunks: Chunk[] = [];
  for (let first = 0, end = 0; first < all.length; first = end) {
    const data = all[end++];
    let rows = data.length;
    while (data.length < SMALL && rows < MOST_JOINED && end < all.length) {
      const { length, dictionary } = all[end];
      if (length >= SMALL || dictionary !== data.dictionary) break;
      rows += length;
      end++;
    }
    if (!(rows > 0)) continue;
    const held = heldBy(data, layout);
    const chunk =
      end === first + 1 && !layout.utf8 && held >= rows
        ? inPlace(what, data, held, layout)
        : copied(what, all.slice(first, end), rows, layout);
    chunks.push(dictionaryOf ? { dictionary: dictionaryOf(data), ...chunk } : chunk);
  }
  if (chunks.length > 0) return chunks;
  return [{ ...copied(what, [], 0, layout), dictionary: dictionaryOf && [] }];
}
