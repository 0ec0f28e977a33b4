// The columns that a loop leaves for the work that needs all of its rows.

import type { Chunk, Column, Result, Span } from '../../columns/column';
import { RuntimeError } from '../../core/errors';
import { rangeError } from '../../core/arguments';
import { FACTS } from '../../core/element-types';
import { Made, type Chunks } from '../../program/made';
import type { Node } from '../../program/terms';
import type { Formula } from '../formula';
import type { Call } from './call';
import { computed, ownChunks } from './stages';

/** A row's place among those that are held is a u32, and one value of that means "none". */
const MOST_ROWS = 2 ** 32 - 2;

interface Held {
  column: Made;
  chunks: Chunk<Span>[];
  /** Set if it is a column that exists already, and is not copied. */
  lender?: () => Column;
}

export class Hold {
  rows = 0;
  private readonly held = new Map<Node, Held>();
  /** By `formula.stored`. */
  private readonly stored: Held[] = [];

  constructor(private readonly call: Call) {}

  /** Asks for a node's value in each row. */
  column(node: Node): Made {
    if (!this.held.has(node)) {
      const give = (): Chunks => (held.lender?.().chunks as Chunks | undefined) ?? held.chunks;
      const held: Held = { column: new Made(node.type, give, node.canBeNull), chunks: [] };
      this.held.set(node, held);
    }
    return (this.held.get(node) as Held).column;
  }

  has(node: Node): boolean {
    return this.held.has(node);
  }

  /** Takes back a column that was asked for. */
  forget(node: Node): void {
    this.held.delete(node);
  }

  /** Has the formula store all that was asked for, except what `lenderOf` has a column for. */
  storeIn(formula: Formula, lenderOf: (node: Node) => Held['lender']): void {
    for (const [node, held] of this.held) {
      held.lender = lenderOf(node);
      if (held.lender) continue;
      formula.hold(node);
      this.stored.push(held);
    }
  }

  /** Adds more rows, as the formula has stored them. */
  add(results: Result[], rows: number): void {
    const { call, stored } = this;
    stored.forEach((held, i) => held.chunks.push(...ownChunks(call, results[i])));
    this.rows += rows;
    if (this.rows > MOST_ROWS)
      throw rangeError(`${call.where}: a step that needs all the rows takes at most ${MOST_ROWS}`);
    const width = stored.reduce((sum, { column }) => sum + FACTS[column.node.type].bytes, 0);
    if (this.rows * width > call.memoryBytes) {
      const problem = `a step needs all the rows, and ${this.rows} of them exceed the device's memory`;
      throw new RuntimeError(`${call.where}: ${problem}`, { code: 'ERR_OUT_OF_MEMORY' });
    }
  }

  /** Makes each column one chunk. */
  async join(): Promise<void> {
    if (this.stored.some(({ chunks }) => chunks.length > 1))
      await this.replace(this.rows, ({ node }) => node);
  }

  /** Forgets all but the rows that `order` names, which it puts in that order. They must be joined. */
  async keepOnly(order: Made): Promise<void> {
    await this.replace(order.chunk.rows, (column) => column.at(order.node));
  }

  private async replace(rows: number, nodeFor: (column: Made) => Node): Promise<void> {
    const { call, stored } = this;
    const made = await computed(
      call,
      rows,
      stored.map(({ column }) => nodeFor(column)),
    );
    stored.forEach((held, i) => {
      for (const { values, validity } of held.chunks)
        for (const span of [values, validity]) if (span) call.free(span.storage);
      held.chunks = [made[i].chunk];
    });
    this.rows = rows;
  }
}
