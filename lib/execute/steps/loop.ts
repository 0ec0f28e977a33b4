// One pass over a table's rows. The first loop reads the table itself. A step that needs all the rows ends
// a loop, and the next reads what that one has held.

import { isSpan, type Column } from '../../columns/column';
import { SEQUENTIAL_OPS } from '../../program/format';
import { Made } from '../../program/made';
import { POSITION, Trait, type Node } from '../../program/terms';
import { Field } from '../../program/typing/columns';
import { Formula } from '../formula';
import type { RowSource } from '../row';
import type { Call } from './call';
import { Hold } from './hold';
import { downloaded } from './stages';

/** Gives a row's place in the input. */
export type Locate = (row: number) => number;

/** What a loop asks of its plan. */
export interface Nodes {
  /** The loop in which a node's values are, if a later one must get them from there. */
  homeOf(node: Node): Loop | undefined;
  /** What is computed in place of a window. */
  valueOf(node: Node): Node | undefined;
}

export class Loop {
  readonly formula: Formula;
  /** Set once it has been ended. */
  hold: Hold | undefined;
  /** Is run on what it has held, before the next loop. */
  afterwards: (() => Promise<void>) | undefined;
  /** Is run after each job of a stream. It may forget rows that are held. */
  meanwhile: (() => Promise<void>) | undefined;
  /** Whether a filter or a gate may leave rows out. */
  filters = false;
  /** How many loops come before it. */
  private readonly place: number;
  private readonly carried = new Map<Node, Node>();
  /** Each held row's place among those that the loop read, unless it has held them all. */
  private origins: Made | undefined;

  /** It reads the rows that `before` has held, in the `order` that names them if that is given. */
  constructor(
    private readonly call: Call,
    private readonly nodes: Nodes,
    readonly before?: Loop,
    readonly order?: Made,
  ) {
    this.place = before ? before.place + 1 : 0;
    this.formula = new Formula(call.where, call.form, call.strings, (node) => this.instead(node));
  }

  /** Those of its values so far that are running ones. */
  get running(): Node[] {
    const { nodes } = this.formula.lowering;
    return nodes.filter((node): node is Node => node !== undefined && SEQUENTIAL_OPS.has(node.op));
  }

  /** Computes a value here, so that its failures are raised, and a running value sees the rows that it should. */
  compute(node: Node, name?: string): void {
    const { lowering } = this.formula;
    if (node.traits & Trait.fails) lowering.sink('check', node, name);
    else if (node.traits & Trait.runs) lowering.value(node);
  }

  filter(condition: Node): void {
    this.formula.lowering.sink('filter', condition);
    this.filters = true;
  }

  end(): Hold {
    return (this.hold = new Hold(this.call));
  }

  /** Completes an ended loop's formula. The loops after it must be complete, since they say what to hold. */
  complete(source: RowSource, skipsFailures: boolean): void {
    const hold = this.hold as Hold;
    const keepsAll = !this.filters && !skipsFailures;
    if (!keepsAll || this.meanwhile) this.origins = hold.column(POSITION);
    hold.storeIn(this.formula, (node) => (keepsAll ? this.lenderOf(node, source) : undefined));
  }

  /** For the rows that it reads. */
  async locator(): Promise<Locate> {
    if (!this.before) return (row) => row;
    return through(await this.before.locatorOfHeld(), await this.placesIn(this.order));
  }

  async locatorOfHeld(): Promise<Locate> {
    return through(await this.locator(), await this.placesIn(this.origins));
  }

  private async placesIn(column: Made | undefined): Promise<Places | undefined> {
    return column && ((await downloaded(this.call, column)) as Places);
  }

  private instead(node: Node): Node | undefined {
    const { before, order, carried, nodes } = this;
    const home = before && nodes.homeOf(node);
    // Its home is a later loop if a later step has used the same expression.
    if (!before || !home || home.place >= this.place) return node.window && nodes.valueOf(node);
    if (!carried.has(node)) {
      const column = (before.hold as Hold).column(node);
      carried.set(node, order ? column.at(order.node) : column.node);
    }
    return carried.get(node);
  }

  /** If a node only reads a column that lies in one piece, what gives that column. */
  private lenderOf(node: Node, source: RowSource): (() => Column) | undefined {
    for (let other = this.instead(node); other; other = this.instead(node)) node = other;
    const field = node.op === 'load' ? node.column?.owner : undefined;
    if (field instanceof Made) return () => field.column;
    const whole = field instanceof Field ? source.wholeOf(field) : undefined;
    if (whole?.chunks.length !== 1 || whole.validityCheck) return undefined;
    const { values } = whole.chunks[0];
    if (!isSpan(values) || values.storage.type !== node.type) return undefined;
    this.formula.alsoRead(field as Field);
    return () => whole;
  }
}

type Places = Uint32Array | BigInt64Array;

const through = (locate: Locate, places: Places | undefined): Locate =>
  places ? (row) => locate(Number(places[row])) : locate;
