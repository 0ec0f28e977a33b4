// A column that a call makes for its own use. Programs are built on it before it has any rows.

import { FLAT, type Chunk, type Column, type Span } from '../columns/column';
import type { ElementType } from '../core/element-types';
import { Node, type Input } from './terms';
import { Field, LookupTable } from './typing/columns';

export type Chunks = readonly Chunk<Span>[];

export class Made extends Field {
  /** `give` is asked for the rows whenever a program that reads them is about to run. */
  constructor(
    private readonly element: ElementType,
    private readonly give: () => Chunks,
    private readonly hasNulls = false,
  ) {
    super('a column', { type: element, encoding: FLAT[element], nullable: hasNulls }, hasNulls);
  }

  /** Of rows that are there already. */
  static of(...chunks: Chunks): Made {
    const hasNulls = chunks.some(({ validity }) => validity);
    return new Made(chunks[0].values.storage.type, () => chunks, hasNulls);
  }

  /** Its value in each row. */
  get node(): Node {
    return this.term.node;
  }

  get column(): Column {
    const chunks = this.give();
    const length = chunks.reduce((sum, { rows }) => sum + rows, 0);
    return { type: this.type, encoding: this.encoding, nullable: this.hasNulls, length, chunks };
  }

  /** All its rows. It must have only one chunk. */
  get chunk(): Chunk<Span> {
    return this.give()[0];
  }

  /** The input of one instruction that has it as a table. */
  table(): Input {
    return { owner: new LookupTable(this), part: 'table' };
  }

  /** Its value in the row that `a` names, or null where that is null. */
  at(a: Node): Node {
    const column = this.table();
    const validity = this.hasNulls ? ({ ...column, part: 'tableValidity' } as const) : undefined;
    return new Node('lookup', this.element, { a, column, validity });
  }
}

/** One with no nulls, whose rows are made by work that comes before the programs that read it. */
export class Awaited extends Made {
  private made: Made | undefined;

  constructor(element: ElementType) {
    super(element, () => [(this.made as Made).chunk]);
  }

  fill(made: Made): void {
    this.made = made;
  }
}
