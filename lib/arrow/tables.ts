// A whole vector as one table that a program indexes: a dictionary's values, or those of a `lookup`.

import type { Data } from 'apache-arrow';
import { columnTerm, placeOf, whole } from '../api/formula/format';
import { bitAt, joinBits } from '../core/bitmaps';
import { decimal, MAX_PRECISION } from '../core/decimal-type';
import { FACTS } from '../core/element-types';
import { arrayOver, bytesOf, joinArrays, type HostArray } from '../core/host-arrays';
import { readElement } from '../core/scalars';
import { Int128Array } from '../core/wide-arrays';
import { withinPrecision } from '../program/rules/decimals';
import { powerOfTen } from '../program/rules/literals';
import { Invocation, term, type Node, type Term } from '../program/terms';
import { scaleOf } from '../program/value-types';
import type { Input } from '../runtime/execution';
import { inputsOf, type Layout, type Texts } from './chunks';

/** A value of too many digits becomes the least such, which fails in the rows that use it. */
function narrowed(bytes: Uint8Array, i: number): bigint {
  const limit = powerOfTen(MAX_PRECISION);
  const value =
    (readElement('i128', bytes.subarray(32 * i + 16)) << 128n) |
    readElement('u128', bytes.subarray(32 * i));
  return value > limit ? limit : value < -limit ? -limit : value;
}

function elementsOf({ column, start, length }: Input, { op, element }: Layout): Uint8Array {
  const bytes = bytesOf(column.memory as HostArray);
  if (op === 'load') return bytes.subarray(0, length * FACTS[element].bytes);
  if (op === 'load_bits') return new Uint8Array(length).map((_, i) => bitAt(bytes, start + i));
  return bytesOf(Int128Array.from({ length }, (_, i) => narrowed(bytes, i)));
}

/** Its values and its validity, and its values again as the part that is matched with literals. */
export function tableOf(
  what: string,
  chunks: readonly Data[],
  layout: Layout,
  texts: Texts,
): (Input | undefined)[] {
  const parts = chunks.map((chunk) => inputsOf(what, chunk, layout, texts));
  if (parts.length === 1 && layout.op === 'load') return [...parts[0], parts[0][0]];
  const bytes = joinArrays(
    what,
    'u8',
    parts.map(([values]) => elementsOf(values, layout)),
  );
  const values = whole(placeOf(arrayOver(layout.element, bytes.buffer as ArrayBuffer)));
  const bits = parts.map(([{ length }, validity]) => {
    return {
      bitmap: validity?.column.memory as Uint8Array | undefined,
      start: validity?.start ?? 0,
      length,
    };
  });
  return [values, whole(placeOf(joinBits(bits)), values.length), values];
}

/** `look` makes the node that indexes one of the table's parts. */
export function tableTerm(
  { type, op }: Layout,
  nullable: boolean,
  look: (part: number) => Node,
): Term {
  const found = columnTerm(type, nullable, look);
  if (op !== 'load_wide') return found;
  const widest = decimal(MAX_PRECISION, scaleOf(type));
  const node = withinPrecision(new Invocation('Decimal256'), found, widest, []);
  return term(type, node, nullable, MAX_PRECISION);
}
