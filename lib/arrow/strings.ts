// Arrow's strings, which are UTF-8, to the numbers of a dictionary and back.

import type { Data } from 'apache-arrow';
import type { Part } from '../api/formula/format';
import { rangeError, typeError } from '../core/arguments';
import { bitAt } from '../core/bitmaps';
import { hostFacts, newHostArray } from '../core/host-arrays';
import type { Dictionary } from '../program/strings';
import { idOf, TYPE_ID } from './data-types';

const VIEW_BYTES = 16;
/** A view holds a string of up to this many bytes itself. */
const INLINE_BYTES = 12;
/** Up to this many bytes, with their count, make a small integer. */
const SHORT_BYTES = 3;

const isView = ({ type }: Data): boolean => idOf(type) === TYPE_ID.utf8View;

function bufferOf(what: string, bytes: unknown): Buffer {
  if (hostFacts(what, bytes)?.type !== 'u8')
    throw typeError(`${what} has a chunk that does not hold text`);
  const { buffer, byteOffset, length } = bytes as Uint8Array;
  return Buffer.from(buffer, byteOffset, length);
}

export function heldStrings(chunk: Data): number {
  const { values, valueOffsets } = chunk as Partial<
    Record<'values' | 'valueOffsets', ArrayLike<unknown>>
  >;
  return isView(chunk)
    ? Math.floor((values?.length ?? 0) / VIEW_BYTES)
    : Math.max((valueOffsets?.length ?? 0) - 1, 0);
}

/** The number of each of the first `held` strings. The rest, and the nulls, are 0. */
export function numberStrings(
  what: string,
  chunk: Data,
  held: number,
  texts: { strings: Dictionary; adds: boolean },
): Uint32Array {
  const numbers = newHostArray(what, 'u32', chunk.length);
  if (held === 0 || chunk.nullCount >= chunk.length) return numbers;
  const { strings, adds } = texts;
  const short = new Map<number, number>();
  const numberOf = (bytes: Buffer, start: number, end: number): number => {
    if (!(start >= 0 && start <= end && end <= bytes.length)) {
      throw rangeError(`${what} has a chunk with a string outside its text`);
    }
    // Decoding takes many times as long as this, and flags and codes repeat.
    let key = end - start <= SHORT_BYTES ? 1 : 0;
    for (let i = start; key && i < end; i++) key = (key << 8) | bytes[i];
    let number = key ? short.get(key) : undefined;
    if (number !== undefined) return number;
    const text = bytes.toString('utf8', start, end);
    number = adds ? strings.add(text) : strings.find(text);
    if (key) short.set(key, number);
    return number;
  };

  const bytes = bufferOf(what, chunk.values);
  const others = isView(chunk)
    ? chunk.variadicBuffers.map((each) => bufferOf(what, each))
    : undefined;
  const offsets = chunk.valueOffsets as ArrayLike<number | bigint>;
  const validity = chunk.nullCount > 0 ? chunk.nullBitmap : undefined;
  for (let i = 0; i < held; i++) {
    if (validity && !bitAt(validity, chunk.offset + i)) continue;
    if (!others) {
      numbers[i] = numberOf(bytes, Number(offsets[i]), Number(offsets[i + 1]));
      continue;
    }
    const field = (n: number): number => bytes.readInt32LE(i * VIEW_BYTES + n * 4);
    const [source, start] =
      field(0) <= INLINE_BYTES ? [bytes, i * VIEW_BYTES + 4] : [others[field(2)], field(3)];
    numbers[i] = numberOf(source ?? Buffer.alloc(0), start, start + field(0));
  }
  return numbers;
}

/** The offsets and the bytes of a Utf8 chunk. */
export function textBuffers(
  where: string,
  { values, rows }: Part,
  { strings }: Dictionary,
): [Int32Array, Uint8Array] {
  const numbers = values as Uint32Array;
  const offsets = newHostArray(where, 'i32', rows + 1);
  for (let i = 0, end = 0; i < rows; i++) {
    end += Buffer.byteLength(strings[numbers[i]]);
    if (end >= 2 ** 31)
      throw rangeError(`${where}: a Utf8 result cannot hold 2 GiB; use a stream of batches`);
    offsets[i + 1] = end;
  }
  const bytes = newHostArray(where, 'u8', offsets[rows]);
  const text = Buffer.from(bytes.buffer);
  numbers.forEach((number, i) => number && text.write(strings[number], offsets[i]));
  return [offsets, bytes];
}
