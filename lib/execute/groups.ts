// The keys and totals that a pass over the rows leaves, as the columns of a second, small formula.

import { bitmapOf } from '../columns/bitmaps';
import { spanOver, type Chunk, type Span } from '../columns/column';
import { arrayOver, type HostArray } from '../columns/host-arrays';
import { NO_STRINGS, type StringTable } from '../columns/string-table';
import { typeError } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import { KIND } from '../core/failures';
import type { Named } from '../program/callbacks';
import { TOTAL_OPS, TotalState } from '../program/format';
import { Made } from '../program/made';
import type { ValueId } from '../program/program';
import {
  constant,
  converted,
  hasValueForEachRow,
  isPresent,
  Node,
  test,
  Trait,
} from '../program/terms';
import { sortedCodes } from '../program/typing/columns';
import { failingAs, keyNode } from '../program/typing/totals';
import { arithmeticWords } from '../program/typing/wording';
import type { TotalColumn } from '../runtime/execution';
import type { Formula } from './formula';
import type { Call } from './steps/call';
import { FirstOfEachKey } from './steps/gates';
import { ranksOf, StringRanks, type Ranks } from './strings/ranks';

/** A column with a row for each group, which gets its array once the rows have been read. */
const madeOf = (type: ElementType, array: () => HostArray): Made =>
  new Made(type, () => {
    const values = spanOver(array());
    return [{ rows: values.length, values, validity: undefined }];
  });

/** One key or total. It has a value for each group once the rows have been read. */
export class GroupColumn {
  values!: HostArray;
  /** A TotalState for each group, unless all are present. */
  states: Uint8Array | undefined;

  /** With `ranks`, it is a string, and its values are places in the order of the strings. */
  constructor(
    private readonly computedAs: ElementType,
    private readonly ranks?: Ranks,
  ) {}

  get type(): ElementType {
    return this.ranks ? 'u32' : this.computedAs;
  }

  get strings(): StringTable {
    return this.ranks?.strings ?? NO_STRINGS;
  }

  get hasFailed(): boolean {
    const { overflow, underflow } = TotalState;
    return this.states?.some((state) => state === overflow || state === underflow) ?? false;
  }

  fill({ values, states }: TotalColumn): void {
    const { type, computedAs } = this;
    const array = arrayOver(computedAs, values);
    this.values = type === computedAs ? array : new Uint32Array(array as Uint8Array);
    this.states = states;
  }

  chunk(): Chunk<Span> {
    const { values, states } = this;
    const rows = values.length;
    const present = states && bitmapOf(rows, (i) => states[i] === TotalState.present);
    return { rows, values: spanOver(values), validity: present && spanOver(present, rows) };
  }

  takeFrom({ values, states }: GroupColumn): void {
    [this.values, this.states] = [values, states];
  }

  /**
   * Its value in the second formula, or with `group` in a row that has the number of its group. A `total` that
   * did not fit fails there, if its value is wanted.
   */
  node(total?: Node, group?: Node): Node {
    const { type } = this;
    const read = (column: Made): Node => (group ? column.at(group) : column.node);
    const states = read(madeOf('u8', () => this.states ?? new Uint8Array(this.values.length)));
    const isNot = (state: number): Node => test('ne', states, constant('u8', BigInt(state)));
    let b = read(madeOf(type, () => this.elements()));
    if (total?.blame) {
      const { call, total: limit = type } = total.blame;
      const words = arithmeticWords(limit, total.op);
      for (const way of ['overflow', 'underflow'] as const) {
        const blame = call.blame([], () => words(KIND[way], []));
        b = new Node('ensure', type, { a: b, b: isNot(TotalState[way]), blame });
      }
    }
    if (group && !total?.a?.canBeNull) return b;
    return new Node('choose', type, { a: isNot(TotalState.null), b, c: new Node('null', type) });
  }

  /** A formula knows a string by its number, and not by its rank. */
  private elements(): HostArray {
    const order = this.ranks?.order;
    return order ? (this.values as Uint32Array).map((rank) => order[rank]) : this.values;
  }
}

export class Groups {
  readonly keys: GroupColumn[] = [];
  /** In the order of the run's totals. */
  private readonly columns = new Map<ValueId, GroupColumn>();
  /** What each key and total is in the second formula. */
  private readonly substitutes = new Map<Node, Node>();
  private readonly ranks = new StringRanks();

  /** By countDistinct: the count of the rows in which a group first has each value. */
  private readonly counts = new Map<Node, Node>();

  /** `totals` are all that will be asked for, each with the name of its result. */
  constructor(
    call: Call,
    private readonly rows: Formula,
    private readonly named: Named[],
    totals: readonly [name: string, total: Node][],
    skipsFailures: boolean,
  ) {
    if (totals.some(([, { distinct }]) => distinct)) this.countFirsts(call, totals, skipsFailures);
    let ranks: number | undefined;
    for (const [name, term] of named) {
      const node = rows.fitted(term);
      const [codes, dictionary] = sortedCodes(term) ?? [];
      if (codes && dictionary) {
        // The rows' places in the dictionary are in order already, and need not be looked up.
        this.addKey(name, codes, ranksOf(dictionary, rows.strings));
      } else if (term.type === 'string') {
        ranks ??= rows.lowering.input({ owner: this.ranks, part: 'table' });
        this.addKey(name, node, this.ranks, ranks);
      } else {
        this.addKey(name, node);
      }
    }
  }

  /** Adds a total to the pass over the rows, for the result `name`. */
  total(node: Node, name: string): GroupColumn {
    const id = this.rows.lowering.total(this.counts.get(node) ?? node, name);
    if (!this.columns.has(id)) this.columns.set(id, new GroupColumn(node.type));
    return this.columns.get(id) as GroupColumn;
  }

  /** What the second formula uses in place of a key or a total, while it lowers the result `name`. */
  substitute(node: Node, name: string): Node | undefined {
    let found = this.substitutes.get(node);
    if (found) return found;
    const key = this.named.findIndex(([, term]) => term.node === node || term.stored === node);
    if (key >= 0) {
      found = converted(this.keys[key].node(), node.type);
    } else if (TOTAL_OPS.has(node.op)) {
      found = this.total(node, name).node(node);
    } else if (hasValueForEachRow(node) && !(node.column?.owner instanceof Made)) {
      const advice = node.window
        ? 'for a window over groups, take from(result) and select it there'
        : 'use a total such as sum(), or group by it';
      throw typeError(`${this.rows.where}: '${name}' has a value for each row; ${advice}`);
    }
    if (found) this.substitutes.set(node, found);
    return found;
  }

  fill(totals: TotalColumn[]): void {
    [...this.columns.values()].forEach((column, i) => column.fill(totals[i]));
  }

  private countFirsts(call: Call, totals: readonly [string, Node][], skipsFailures: boolean): void {
    const { rows, named } = this;
    if (skipsFailures) {
      // A row that is left out is not the first to have its value, so all that can fail comes before the gates.
      for (const [name, term] of named) rows.lowering.sink('check', rows.fitted(term), name);
      for (const [name, total] of totals)
        if (total.a) rows.lowering.sink('check', failingAs(total) as Node, name);
    }
    const keys = named.map(([, term]) => keyNode(term));
    for (const [, total] of totals) {
      if (!total.distinct || this.counts.has(total)) continue;
      const value = total.a as Node;
      const { node: b } = new FirstOfEachKey(call, rows, [...keys, value]);
      const isSound = !value.canBeNull && !(value.traits & Trait.fails);
      const counts = isSound ? b : new Node('both', 'u8', { a: isPresent(value), b });
      const a = new Node('choose', 'u8', { a: counts, b, c: new Node('null', 'u8') });
      this.counts.set(total, new Node('count', 'i64', { a }));
    }
  }

  private addKey(name: string, node: Node, ranks?: Ranks, column?: number): void {
    const key = new GroupColumn(node.type, ranks);
    this.columns.set(this.rows.lowering.sink('key', node, name, { column }), key);
    this.keys.push(key);
  }
}
