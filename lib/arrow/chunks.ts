// One chunk of a vector as a program's inputs. Arrow checks none of a chunk's buffers, and one that
// lied would have other memory read as its values.

import type { Data, DataType } from 'apache-arrow';
import { placeOf, whole } from '../api/formula/format';
import { rangeError, typeError } from '../core/arguments';
import { bitAt, bitmapOf, bytesFor, joinBits } from '../core/bitmaps';
import { FACTS, type ElementType } from '../core/element-types';
import { bytesOf, hostFacts, newHostArray, type HostArray } from '../core/host-arrays';
import type { Dictionary } from '../program/strings';
import { elementTypeOf, type ValueType } from '../program/value-types';
import type { Input, Place } from '../runtime/execution';
import { decimalWidth } from './data-types';
import { heldStrings, numberStrings } from './strings';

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

function placeIn(what: string, buffer: unknown, array: ElementType, element: ElementType): Place {
  const facts = hostFacts(what, buffer);
  if (facts?.type !== array) throw typeError(`${what} has a chunk that does not hold ${element}`);
  const length = Math.floor((facts.length * FACTS[array].bytes) / FACTS[element].bytes);
  return {
    what,
    type: element,
    length,
    memory: facts.memory,
    resizable: facts.resizable,
    lane: undefined,
  };
}

/** Slicing a chunk narrows its values but not its bitmaps, to which alone `offset` applies. */
function validityOf(what: string, chunk: Data, held: number): Input | undefined {
  const { length, offset, nullBitmap } = chunk;
  const nulls = length > 0 ? chunk.nullCount : 0;
  const tooFew = (noun: string, count: number): RangeError =>
    rangeError(`${what} has a chunk of length ${length} with ${count} ${noun}`);
  if (nulls >= length && length > 0)
    return whole(placeOf(new Uint8Array(bytesFor(length))), length);
  if (nulls <= 0) {
    if (held < length) throw tooFew('values', held);
    return undefined;
  }
  const column = placeIn(what, nullBitmap, 'u8', 'u8');
  if (column.length * 8 < offset + length)
    throw tooFew('validity bits', Math.max(column.length * 8 - offset, 0));
  if (held >= length) return { column, start: offset, length };

  // Arrow pads a short column with nulls that have no values beneath them.
  let present = 0;
  for (let i = 0; i < held; i++) present += bitAt(nullBitmap, offset + i);
  if (length - present > nulls) throw tooFew('values', held);
  return whole(placeOf(bitmapOf(length, (i) => i < held && bitAt(nullBitmap, offset + i))), length);
}

export interface Texts {
  strings: Dictionary;
  /** Strings are put in the dictionary, and not just looked up in it. */
  adds: boolean;
}

/** Its values and its validity. */
export function inputsOf(
  what: string,
  chunk: Data,
  layout: Layout,
  texts: Texts,
): [Input, Input | undefined] {
  const { length, offset } = chunk;
  const { type, op, element, array, stride } = layout;
  if (type === 'string') {
    const held = heldStrings(chunk);
    const validity = validityOf(what, chunk, held);
    return [whole(placeOf(numberStrings(what, chunk, Math.min(held, length), texts))), validity];
  }
  const values = chunk.values as HostArray | undefined;
  const column =
    values?.length || length > chunk.nullCount ? placeIn(what, values, array, element) : undefined;
  const perValue = op === 'load_wide' ? 2 : 1;
  const room = column?.length ?? 0;
  const held = Math.max(op === 'load_bits' ? room * 8 - offset : Math.floor(room / perValue), 0);
  const validity = validityOf(what, chunk, held);
  if (column && held >= length)
    return [{ column, start: op === 'load_bits' ? offset : 0, length }, validity];

  if (op === 'load_bits') {
    const parts = [
      { bitmap: values as Uint8Array, start: offset, length: held },
      { bitmap: undefined, start: 0, length: length - held },
    ];
    return [whole(placeOf(joinBits(parts)), length), validity];
  }
  const padded = newHostArray(what, element, length * perValue);
  if (held > 0) bytesOf(padded).set(bytesOf((values as HostArray).subarray(0, held * stride)));
  return [whole(placeOf(padded), length), validity];
}
