// The keys and totals that a pass over the rows leaves, as the columns of a second, small formula.

import { bitmapOf } from '../columns/bitmaps';
import { columnOf, FLAT, spanOver, type Chunk, type Column, type Span } from '../columns/column';
import { arrayOver, type HostArray } from '../columns/host-arrays';
import { NO_STRINGS, type StringTable } from '../columns/string-table';
import { typeError } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import { KIND } from '../core/failures';
import type { Named } from '../program/callbacks';
import { SEQUENTIAL_OPS, TOTAL_OPS, TotalState } from '../program/format';
import type { ValueId } from '../program/program';
import { constant, converted, Node, test } from '../program/terms';
import { Field } from '../program/typing/columns';
import { arithmeticWords } from '../program/typing/wording';
import type { TotalColumn } from '../runtime/execution';
import type { Formula } from './formula';
import { ranksOf, StringRanks, type Ranks } from './strings/ranks';

/** A column of the second formula, which gets its array once the rows have been read. */
class GroupField extends Field {
  constructor(
    type: ElementType,
    private readonly array: () => HostArray,
  ) {
    super('a total', { type, encoding: FLAT[type], nullable: false }, false);
  }

  column(): Column {
    const values = spanOver(this.array());
    return columnOf(this, { rows: values.length, values, validity: undefined });
  }
}

export const columnsOfGroups = ({ fields }: Formula): Column[] =>
  fields.map((field) => (field as GroupField).column());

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

  /** Its value in the second formula. A total that did not fit fails there, if its value is wanted. */
  node(total?: Node): Node {
    const { type } = this;
    const states = new GroupField('u8', () => this.states ?? new Uint8Array(this.values.length));
    const isNot = (state: number): Node =>
      test('ne', states.term.node, constant('u8', BigInt(state)));
    let b = new GroupField(type, () => this.elements()).term.node;
    if (total?.blame) {
      const { call, total: limit = type } = total.blame;
      const words = arithmeticWords(limit, total.op);
      for (const way of ['overflow', 'underflow'] as const) {
        const blame = call.blame([], () => words(KIND[way], []));
        b = new Node('ensure', type, { a: b, b: isNot(TotalState[way]), blame });
      }
    }
    return new Node('choose', type, { a: isNot(TotalState.null), b, c: new Node('null', type) });
  }

  /** A formula knows a string by its number, and not by its rank. */
  private elements(): HostArray {
    const order = this.ranks?.order;
    return order ? (this.values as Uint32Array).map((rank) => order[rank]) : this.values;
  }
}

const hasValueForEachRow = ({ op, column }: Node): boolean =>
  op === 'row_index' ||
  SEQUENTIAL_OPS.has(op) ||
  (column?.owner instanceof Field && !(column.owner instanceof GroupField));

export class Groups {
  readonly keys: GroupColumn[] = [];
  /** In the order of the run's totals. */
  private readonly columns = new Map<ValueId, GroupColumn>();
  /** What each key and total is in the second formula. */
  private readonly substitutes = new Map<Node, Node>();
  private readonly ranks = new StringRanks();

  constructor(
    private readonly rows: Formula,
    private readonly named: Named[],
  ) {
    let ranks: number | undefined;
    for (const [name, term] of named) {
      const node = rows.fitted(term);
      const owner = term.stored.column?.owner;
      if (owner instanceof Field && owner.sorted && owner.term.node === node) {
        // The rows' places in the dictionary are in order already, and need not be looked up.
        this.addKey(name, term.stored.a as Node, ranksOf(owner.sorted, rows.strings));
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
    const id = this.rows.lowering.total(node, name);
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
    } else if (hasValueForEachRow(node)) {
      const advice = 'use a total such as sum(), or group by it';
      throw typeError(`${this.rows.where}: '${name}' has a value for each row; ${advice}`);
    }
    if (found) this.substitutes.set(node, found);
    return found;
  }

  fill(totals: TotalColumn[]): void {
    [...this.columns.values()].forEach((column, i) => column.fill(totals[i]));
  }

  private addKey(name: string, node: Node, ranks?: Ranks, column?: number): void {
    const key = new GroupColumn(node.type, ranks);
    this.columns.set(this.rows.lowering.sink('key', node, name, { column }), key);
    this.keys.push(key);
  }
}
