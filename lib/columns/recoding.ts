// Copies a chunk's values into another encoding of their type, on the host. It serves what a program
// cannot read where it lies: tables in several chunks, and the batches of a stream that are
// stored otherwise than the first.

import { rangeError } from '../core/arguments';
import { FACTS, type ElementType } from '../core/element-types';
import { bitAt, bitmapOf } from './bitmaps';
import { FLAT, hostBytes, spanOver, type Chunk, type Encoding, type Span } from './column';
import { arrayOver, newHostArray, snapshot } from './host-arrays';

/** Bytes in a value. */
const widthOf = ({ load, element }: Encoding): number =>
  load === 'load_wide' ? 32 : FACTS[element].bytes;

const newBytes = (what: string, length: number): Uint8Array<ArrayBuffer> =>
  newHostArray(what, 'u8', length) as Uint8Array<ArrayBuffer>;

function packed(span: Span): Span {
  const bytes = hostBytes(span, 'to change between a mask and a bitmap');
  return spanOver(
    bitmapOf(span.length, (i) => bytes[span.start + i]),
    span.length,
  );
}

function unpacked(span: Span): Span {
  const bits = hostBytes(span, 'to change between a mask and a bitmap');
  return spanOver(
    newBytes(span.storage.what, span.length).map((_, i) => bitAt(bits, span.start + i)),
  );
}

/** Whether a row is present, in a chunk whose validity is a bitmap. */
function presenceIn({ validity }: Chunk, why: string): (row: number) => unknown {
  if (!validity) return () => true;
  const bits = hostBytes(validity, why);
  return (row) => bitAt(bits, validity.start + row);
}

/**
 * Signed integers of 32 bits or more, at another such width. One that does not fit becomes the nearest
 * that does, and `onLoss` hears of its row.
 */
function resized(span: Span, from: number, to: Encoding, onLoss?: (row: number) => void): Span {
  const { start, length, storage } = span;
  const bytes = hostBytes(span, 'to take the width of the first batch').subarray(start * from);
  const source = new Int32Array(snapshot(bytes, length * from).buffer);
  const target = new Int32Array(newBytes(storage.what, length * widthOf(to)).buffer);
  const [read, written] = [from / 4, widthOf(to) / 4];
  for (let row = 0; row < length; row++) {
    const sign = source[(row + 1) * read - 1] >> 31;
    let fits = read < written || source[row * read + written - 1] >> 31 === sign;
    for (let i = written; i < read; i++) fits &&= source[row * read + i] === sign;
    if (!fits) onLoss?.(row);
    for (let i = 0; i < written; i++) {
      const nearest = i < written - 1 ? ~sign : sign ^ 0x7fffffff;
      target[row * written + i] = !fits ? nearest : i < read ? source[row * read + i] : sign;
    }
  }
  return spanOver(arrayOver(to.element, target.buffer), length);
}

/** A dictionary's positions as i32. One that is too large for that is out of range either way. */
export function positionsOf(span: Span, from: ElementType): Span {
  const { bytes } = FACTS[from];
  if (from === 'i32') return span;
  if (bytes >= 4) return resized(span, bytes, FLAT.i32);
  const own = hostBytes(span, 'to be widened').subarray(span.start * bytes);
  const narrow = arrayOver(from, snapshot(own, span.length * bytes).buffer as ArrayBuffer);
  return spanOver(new Int32Array(narrow as Int16Array));
}

function validityAs({ validity }: Chunk, from: Encoding, to: Encoding): Span | undefined {
  if (!validity || from.masked === to.masked) return validity;
  return to.masked ? unpacked(validity) : packed(validity);
}

/**
 * A chunk that has a value for each row, in the encoding `to`. With `clamps`, a decimal that is too wide
 * for that becomes the nearest that fits, and the program fails the rows that use it.
 */
export function recoded(
  chunk: Chunk<Span>,
  from: Encoding,
  to: Encoding,
  clamps = false,
): Chunk<Span> {
  if (from === to) return chunk;
  let { values } = chunk;
  if ((from.load === 'load_bits') !== (to.load === 'load_bits')) {
    values = to.load === 'load_bits' ? packed(values) : unpacked(values);
  } else if (widthOf(from) !== widthOf(to)) {
    const { what } = values.storage;
    const validity = validityAs(chunk, from, { ...to, masked: false });
    const isPresent = presenceIn({ ...chunk, validity }, 'to take the width of the first batch');
    values = resized(values, widthOf(from), to, (row) => {
      if (clamps || !isPresent(row)) return;
      if (to.element === 'i128') throw rangeError(`${what} has a value of more than 38 digits`);
      throw rangeError(`${what} does not fit the ${to.element} that the first batch has for it`);
    });
  }
  return { rows: chunk.rows, values, validity: validityAs(chunk, from, to) };
}

/** The rows of `table` at i32 `positions`. Both have bitmaps for their validity. */
export function gathered(positions: Chunk<Span>, table: Chunk<Span>, what: string): Chunk<Span> {
  const { rows } = positions;
  const why = 'to be read from its dictionary';
  const { type } = table.values.storage;
  const width = FACTS[type].bytes;
  const own = hostBytes(positions.values, why).subarray(4 * positions.values.start);
  const at = new Int32Array(snapshot(own, 4 * rows).buffer);
  const source = hostBytes(table.values, why).subarray(table.values.start * width);
  const target = newBytes(what, rows * width);
  const [hasPosition, hasValue] = [presenceIn(positions, why), presenceIn(table, why)];
  const validity = bitmapOf(rows, (row) => {
    if (!hasPosition(row)) return false;
    if (at[row] < 0 || at[row] >= table.rows)
      throw rangeError(`${what} has an index outside its dictionary, in its row ${row}`);
    for (let i = 0; i < width; i++) target[row * width + i] = source[at[row] * width + i];
    return hasValue(at[row]);
  });
  const values = spanOver(arrayOver(type, target.buffer));
  return { rows, values, validity: spanOver(validity, rows) };
}
