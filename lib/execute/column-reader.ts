// Gives a program one column in the encoding that it was built for, whatever encoding each batch has.

import {
  FLAT,
  isSpan,
  spanOver,
  type Chunk,
  type Column,
  type Encoding,
  type Span,
} from '../columns/column';
import { Joined } from '../columns/joining';
import { gathered, positionsOf, recoded } from '../columns/recoding';
import type { Part } from '../program/terms';
import type { StringReader } from './strings/unnumbered';

/** What a program reads of one chunk. */
export type Parts = { rows: number } & Partial<Record<Part, Span>>;

/** When strings are numbered. */
type When = keyof StringReader;

interface KnownTable {
  chunks: readonly Chunk[];
  table: Chunk<Span>;
  /** Undefined for a single chunk, which is read where it lies. */
  joined: Joined | undefined;
}

export class ColumnReader {
  private known: KnownTable | undefined;

  /** Unless the program `looksUp` the positions in their dictionary, that is not read. */
  constructor(
    private readonly to: Encoding,
    private readonly strings: StringReader,
    private readonly looksUp = true,
  ) {}

  partsOf(what: string, chunk: Chunk, from: Encoding): Parts {
    const { to } = this;
    if (!from.index && !to.index) return recoded(this.numbered(what, chunk, 'rows'), from, to);
    if (to.index && !this.looksUp) return this.positionsIn(chunk, from);
    // A chunk that has no dictionary serves as its own.
    const table = this.tableOf(what, chunk.dictionary ?? [chunk], from, to.index ? 'table' : 'now');
    const positions = this.positionsIn(chunk, from);
    if (to.index) return { table: table.values, tableValidity: table.validity, ...positions };
    return recoded(gathered(positions, table, what), FLAT[to.element], to);
  }

  /** A whole column as one array to look in. The reader must have been made for no `index`. */
  tableOfColumn(what: string, { chunks, encoding }: Column, when: When = 'table'): Chunk<Span> {
    if (!encoding.index) return this.tableOf(what, chunks, encoding, when);
    const decoded = chunks.map((chunk) => this.partsOf(what, chunk, encoding) as Chunk<Span>);
    return this.tableOf(what, decoded, this.to, when);
  }

  /**
   * Chunks as one array to look in. Batches mostly share their dictionary, or add chunks to the end of
   * the last one, so only the chunks that are new are read.
   */
  private tableOf(what: string, chunks: readonly Chunk[], from: Encoding, when: When): Chunk<Span> {
    const { known, to } = this;
    if (known?.chunks === chunks) return known.table;
    // Numbers that are to be joined must be there to be copied.
    if (chunks.length > 1) when = 'now';
    const flat = (chunk: Chunk): Chunk<Span> =>
      recoded(this.numbered(what, chunk, when), from, FLAT[to.element], to.load === 'load_wide');
    if (chunks.length === 1) {
      this.known = { chunks, table: flat(chunks[0]), joined: undefined };
    } else {
      const goesOn = known?.joined && known.chunks.every((chunk, i) => chunk === chunks[i]);
      const joined = (goesOn && known.joined) || new Joined(to.element);
      const added = chunks.slice(goesOn ? known.chunks.length : 0);
      this.known = { chunks, table: joined.add(what, added.map(flat)), joined };
    }
    return this.known.table;
  }

  private numbered(what: string, chunk: Chunk, when: When): Chunk<Span> {
    const { rows, values, validity } = chunk;
    if (isSpan(values)) return chunk as Chunk<Span>;
    return { rows, values: this.strings[when](what, values, rows), validity };
  }

  private positionsIn({ rows, values, validity }: Chunk, { index }: Encoding): Chunk<Span> {
    if (!index) {
      const ownRows = new Int32Array(rows).map((_, row) => row);
      return { rows, values: spanOver(ownRows), validity: undefined };
    }
    const own = values as Span;
    return { rows, values: index === this.to.index ? own : positionsOf(own, index), validity };
  }
}
