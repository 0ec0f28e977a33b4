// Arrow's strings, which are UTF-8, to the numbers of a dictionary and back.

import type { Data } from 'apache-arrow';
import { bitAt } from '../columns/bitmaps';
import type { NumberOf, Texts } from '../columns/column';
import { INVALID_TEXT } from '../columns/dictionary';
import { hostFacts, newHostArray } from '../columns/host-arrays';
import { rangeError, shown, typeError } from '../core/arguments';
import { typeIdOf, TYPE_ID } from './data-types';

const VIEW_BYTES = 16;
/** A view holds a string of up to this many bytes itself. */
const INLINE_BYTES = 12;
const SLOT_BITS = 10;
/** A slot has a byte for the length of its string, and then the string. */
const SLOT_BYTES = 48;
const NO_BYTES = new Uint8Array(0);

const isView = ({ type }: Data): boolean => typeIdOf(type) === TYPE_ID.utf8View;

function toBytes(what: string, bytes: unknown): Uint8Array {
  if (hostFacts(what, bytes)?.type === 'u8') return bytes as Uint8Array;
  throw typeError(`${what} has a chunk that does not hold text`);
}

export function heldStrings(chunk: Data): number {
  const { values, valueOffsets } = chunk as Partial<
    Record<'values' | 'valueOffsets', ArrayLike<unknown>>
  >;
  return isView(chunk)
    ? Math.floor((values?.length ?? 0) / VIEW_BYTES)
    : Math.max((valueOffsets?.length ?? 0) - 1, 0);
}

/**
 * Gives strings their numbers. Decoding takes many times as long as comparing bytes, and flags,
 * codes and names repeat, so it remembers the latest string for each hash.
 */
class Numbering {
  private readonly slots = new Uint8Array(SLOT_BYTES << SLOT_BITS);
  private readonly numbers = new Uint32Array(1 << SLOT_BITS);
  /** For strings of one byte, which need no hash. 0 until one has been seen. */
  private readonly letters = new Uint32Array(256);
  private readonly decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

  constructor(private readonly ofText: NumberOf) {}

  /** Writes the numbers of a chunk's first `rows` strings from `at` on, and passes over nulls. */
  fill(what: string, chunk: Data, rows: number, to: Uint32Array, at: number): void {
    if (rows === 0) return;
    const bytes = toBytes(what, chunk.values);
    const nulls = chunk.nullCount > 0 && chunk.nullBitmap?.length ? chunk.nullBitmap : undefined;
    const { offset } = chunk;
    if (isView(chunk)) {
      const others = chunk.variadicBuffers.map((each) => toBytes(what, each));
      const views = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      for (let i = 0, view = 0; i < rows; i++, view += VIEW_BYTES) {
        if (nulls && !bitAt(nulls, offset + i)) continue;
        const length = views.getInt32(view, true);
        const isInline = length <= INLINE_BYTES;
        const source = isInline ? bytes : (others[views.getInt32(view + 8, true)] ?? NO_BYTES);
        const start = isInline ? view + 4 : views.getInt32(view + 12, true);
        to[at + i] = this.numberOf(what, source, start, start + length);
      }
      return;
    }
    const { letters } = this;
    const given = chunk.valueOffsets as Int32Array | BigInt64Array;
    const offsets =
      typeof given[0] === 'bigint'
        ? Float64Array.from(given.subarray(0, rows + 1) as BigInt64Array, Number)
        : (given as Int32Array);
    for (let i = 0; i < rows; i++) {
      if (nulls && !bitAt(nulls, offset + i)) continue;
      const start = offsets[i];
      const end = offsets[i + 1];
      const known = end - start === 1 ? letters[bytes[start]] : 0;
      to[at + i] = known || this.numberOf(what, bytes, start, end);
    }
  }

  private numberOf(what: string, bytes: Uint8Array, start: number, end: number): number {
    if (!(start >= 0 && start <= end && end <= bytes.length)) {
      throw rangeError(`${what} has a chunk with a string outside its text`);
    }
    const length = end - start;
    if (length >= SLOT_BYTES) return this.decoded(bytes, start, end);
    let hash = 0;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ bytes[i], 0x9e3779b1);
    // An unused slot reads as the empty string, whose number is 0.
    const slot = hash >>> (32 - SLOT_BITS);
    const { slots, numbers } = this;
    const first = slot * SLOT_BYTES + 1;
    let same = 0;
    while (same < length && slots[first + same] === bytes[start + same]) same++;
    if (same === length && slots[first - 1] === length) return numbers[slot];
    slots[first - 1] = length;
    for (let i = same; i < length; i++) slots[first + i] = bytes[start + i];
    numbers[slot] = this.decoded(bytes, start, end);
    if (length === 1) this.letters[bytes[start]] = numbers[slot];
    return numbers[slot];
  }

  private decoded(bytes: Uint8Array, start: number, end: number): number {
    let text: string;
    try {
      text = this.decoder.decode(bytes.subarray(start, end));
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
      return INVALID_TEXT;
    }
    return this.ofText(text);
  }
}

/** What each call has numbered so far, by the function that it numbers with. */
const numberings = new WeakMap<NumberOf, Numbering>();

/** The strings of some Data end to end, which have `rows` together. Each holds `held` of its own. */
export const textsOf =
  (what: string, run: Data[], held: number[], rows: number): Texts =>
  (numberOf) => {
    if (!numberings.has(numberOf)) numberings.set(numberOf, new Numbering(numberOf));
    const numbering = numberings.get(numberOf) as Numbering;
    const numbers = newHostArray(what, 'u32', rows);
    let at = 0;
    run.forEach((data, i) => {
      numbering.fill(what, data, held[i], numbers, at);
      at += data.length;
    });
    return numbers;
  };

/** The offsets and the bytes of a Utf8 chunk, whose `numbers` are positions in `strings`. */
export function textBuffers(
  where: string,
  numbers: Uint32Array,
  strings: readonly string[],
): [Int32Array, Uint8Array] {
  const rows = numbers.length;
  const offsets = newHostArray(where, 'i32', rows + 1);
  for (let i = 0, end = 0; i < rows; i++) {
    const text = strings[numbers[i]];
    const bytes = Buffer.byteLength(text);
    if (bytes !== text.length && /\p{Surrogate}/u.test(text))
      throw rangeError(
        `${where}: ${shown(text)} has half of a surrogate pair, which UTF-8 cannot hold`,
      );
    end += bytes;
    if (end >= 2 ** 31)
      throw rangeError(`${where}: a Utf8 result cannot hold 2 GiB; use a stream of batches`);
    offsets[i + 1] = end;
  }
  const bytes = newHostArray(where, 'u8', offsets[rows]);
  const text = Buffer.from(bytes.buffer);
  numbers.forEach((number, i) => number && text.write(strings[number], offsets[i]));
  return [offsets, bytes];
}
