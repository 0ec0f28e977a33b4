// A whole vector as one table that a program indexes: a dictionary's values, or those of a `lookup`.

import type { Data } from 'apache-arrow';
import { columnTerm, placeOf, whole } from '../api/formula/format';
import { bitAt, bytesFor } from '../columns/bitmaps';
import { MAX_PRECISION } from '../core/decimal-type';
import { FACTS } from '../core/element-types';
import { KIND } from '../core/failures';
import { arrayOver, bytesOf, newHostArray, type HostArray } from '../columns/host-arrays';
import { readElement } from '../core/scalars';
import { Int128Array } from '../columns/wide-arrays';
import { powerOfTen } from '../program/typing/literals';
import { Invocation, Node, term, type Blame, type Term } from '../program/terms';
import type { Input } from '../runtime/execution';
import { piecesOf, type Layout, type Piece } from './chunks';
import type { Numbering } from './strings';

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

type Inputs = (Input | undefined)[];

function grown(what: string, bytes: Uint8Array, least: number): Uint8Array {
  if (bytes.length >= least) return bytes;
  const larger = newHostArray(what, 'u8', Math.max(least, 2 * bytes.length));
  larger.set(bytes);
  return larger;
}

const NO_BYTES: Uint8Array = new Uint8Array(0);

/**
 * Batches mostly share their dictionary, or add chunks to the end of the last one. Only what is new
 * is read, and each table is the start of the same array.
 */
export class Tables {
  private chunks: readonly Data[] = [];
  private inputs: Inputs | undefined;
  private joined = { chunks: 0, rows: 0, bytes: NO_BYTES, validity: NO_BYTES };

  constructor(
    private readonly layout: Layout,
    private readonly numbering: Numbering | undefined,
  ) {}

  /** The values, the validity, and the values again as the part that is matched with literals. */
  of(what: string, chunks: readonly Data[]): Inputs {
    if (this.inputs && chunks === this.chunks) return this.inputs;
    if (!this.chunks.every((chunk, i) => chunk === chunks[i])) {
      this.joined = { chunks: 0, rows: 0, bytes: NO_BYTES, validity: NO_BYTES };
    } else if (this.inputs && chunks.length === this.chunks.length) {
      return this.inputs;
    }
    const { layout, numbering, joined } = this;
    const pieces = piecesOf(what, chunks.slice(joined.chunks), layout, numbering);
    const isWhole = chunks.length <= 1 && layout.op === 'load';
    const { values, validity } = isWhole ? pieces[0] : this.extended(what, pieces);
    if (!isWhole) joined.chunks = chunks.length;
    this.chunks = chunks;
    return (this.inputs = [values, validity, values]);
  }

  private extended(what: string, pieces: Piece[]): Pick<Piece, 'values' | 'validity'> {
    const { joined, layout } = this;
    const size = FACTS[layout.element].bytes;
    const rows = pieces.reduce((sum, { values }) => sum + values.length, joined.rows);
    const bytes = (joined.bytes = grown(what, joined.bytes, rows * size));
    const bits = (joined.validity = grown(what, joined.validity, bytesFor(rows)));
    for (const { values, validity } of pieces) {
      bytes.set(elementsOf(values, layout), joined.rows * size);
      for (let i = 0; i < values.length; i++, joined.rows++) {
        const bit = validity ? bitAt(validity.column.memory as Uint8Array, validity.start + i) : 1;
        bits[Math.floor(joined.rows / 8)] |= bit << (joined.rows & 7);
      }
    }
    return {
      values: whole(placeOf(arrayOver(layout.element, bytes.buffer as ArrayBuffer)), rows),
      validity: whole(placeOf(bits), rows),
    };
  }
}

/** For a Decimal256 that is beyond 38 digits, on either side of zero. */
export function tooManyDigits(label: string): Blame {
  const expression = `Overflow detected in ${label}: a Decimal256 value has more than ${MAX_PRECISION} digits`;
  return new Invocation('Decimal256').blame([], () => ({ kind: KIND.overflow, expression }));
}

/** `look` makes the node that indexes one of the table's parts. */
export function tableTerm(
  label: string,
  { type, op }: Layout,
  nullable: boolean,
  look: (part: number) => Node,
): Term {
  const found = columnTerm(type, nullable, look);
  if (op !== 'load_wide') return found;
  const digits = MAX_PRECISION;
  const node = new Node('scale', 'i128', { a: found.node, digits, blame: tooManyDigits(label) });
  return term(type, node, nullable, digits);
}
