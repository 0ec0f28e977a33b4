// The keys and totals that a pass over the rows leaves, as the columns of a second, small formula.

import { typeError } from '../../core/arguments';
import { bitmapOf } from '../../columns/bitmaps';
import type { ElementType } from '../../core/element-types';
import { KIND } from '../../core/failures';
import { arrayOver, type HostArray } from '../../columns/host-arrays';
import { SEQUENTIAL_OPS, TOTAL_OPS, TotalState } from '../../program/format';
import type { ValueId } from '../../program/program';
import { arithmeticWords } from '../../program/typing/wording';
import { constant, converted, Invocation, Node, test, type Slot } from '../../program/terms';
import type { Input, Outcome, Segment } from '../../runtime/execution';
import { Fixed, placeOf, slotOf, whole, type Part } from './format';
import type { Formula } from './formula';
import type { Named } from '../../program/callbacks';

/** One key or total. It has a value for each group once the rows have been read. */
export class GroupColumn extends Fixed {
  values!: HostArray;
  /** A TotalState for each group, unless all are present. */
  states: Uint8Array | undefined;

  constructor(readonly type: ElementType) {
    super();
  }

  get hasFailed(): boolean {
    const { overflow, underflow } = TotalState;
    return this.states?.some((state) => state === overflow || state === underflow) ?? false;
  }

  inputs(): Input[] {
    return [this.values, this.states ?? new Uint8Array(this.values.length)].map((array) =>
      whole(placeOf(array)),
    );
  }

  part(): Part {
    const { values, states } = this;
    const rows = values.length;
    return {
      rows,
      values,
      validity: states && bitmapOf(rows, (i) => states[i] === TotalState.present),
    };
  }

  /** A total that did not fit fails here, and so only if its value is wanted. */
  node(total?: Node): Node {
    const { type } = this;
    const states = new Node('load', 'u8', { column: slotOf(this, 1) });
    const isNot = (state: number): Node => test('ne', states, constant('u8', BigInt(state)));
    let b = new Node('load', type, { column: slotOf(this, 0) });
    for (const way of total?.blame ? (['overflow', 'underflow'] as const) : []) {
      const { op, blame: own } = total as Node;
      const words = arithmeticWords(own?.total ?? type, op);
      const call = own?.call ?? new Invocation(op);
      b = new Node('ensure', type, {
        a: b,
        b: isNot(TotalState[way]),
        blame: call.blame([], () => words(KIND[way], [])),
      });
    }
    return new Node('choose', type, { a: isNot(TotalState.null), b, c: new Node('null', type) });
  }
}

/** Stands for the order of the strings until they are all known. */
class Ranks extends Fixed {
  inputs(): Input[] {
    return [whole(placeOf(new Uint32Array(0)))];
  }
}

const ALONG_ROWS = new Set(['row_index', ...SEQUENTIAL_OPS]);

export class Groups {
  readonly keys: GroupColumn[] = [];
  /** In the order of the outcome's totals. */
  private readonly columns = new Map<ValueId, GroupColumn>();
  /** What each key and total is in the second formula. */
  private readonly standIns = new Map<Node, Node>();
  private ranks: Slot | undefined;
  private order: Uint32Array | undefined;

  constructor(
    private readonly rows: Formula,
    private readonly named: Named[],
  ) {
    for (const [name, term] of named) {
      const node = rows.resultOf(term);
      if (term.type === 'string') this.ranks ??= slotOf(new Ranks(), 0, false);
      const ranks = term.type === 'string' ? rows.lowering.input(this.ranks as Slot) : undefined;
      const column = new GroupColumn(node.type);
      this.columns.set(rows.lowering.sink('key', node, name, { column: ranks }), column);
      this.keys.push(column);
    }
  }

  /** Adds a total to the pass over the rows, for the result `name`. */
  total(node: Node, name: string): GroupColumn {
    const id = this.rows.lowering.total(node, name);
    if (!this.columns.has(id)) this.columns.set(id, new GroupColumn(node.type));
    return this.columns.get(id) as GroupColumn;
  }

  /** The vetting of the second formula, while it lowers the result `name`. */
  standIn(node: Node, name: string): Node | undefined {
    let found = this.standIns.get(node);
    if (found) return found;
    const key = this.named.findIndex(([, term]) => term.node === node || term.stored === node);
    if (key >= 0) {
      found = converted(this.keys[key].node(), node.type);
    } else if (TOTAL_OPS.has(node.op)) {
      found = this.total(node, name).node(node);
    } else if (
      ALONG_ROWS.has(node.op) ||
      (node.column?.perRow && !(node.column.owner instanceof Fixed))
    ) {
      const advice = 'use a total such as sum(), or group by it';
      throw typeError(`${this.rows.where}: '${name}' has a value for each row; ${advice}`);
    }
    if (found) this.standIns.set(node, found);
    return found;
  }

  /** Gives the last segment the order of the strings. */
  complete(last: Segment): void {
    if (!this.ranks) return;
    const { order, ranks } = this.rows.strings.sorted();
    this.order = order;
    last.inputs[this.rows.lowering.input(this.ranks)] = whole(placeOf(ranks));
  }

  fill({ totals }: Outcome): void {
    [...this.columns.values()].forEach((column, i) => {
      column.values = arrayOver(column.type, totals[i].values);
      column.states = totals[i].states;
      const order = this.named[i]?.[1].type === 'string' ? this.order : undefined;
      if (order) column.values = (column.values as Uint32Array).map((rank) => order[rank]);
    });
  }
}
