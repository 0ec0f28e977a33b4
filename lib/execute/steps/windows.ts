// `over` and `allocate`. A loop is ended, and holds the keys and operands of its windows. An index gives
// each row the number of its group, totals are made by that number, and later loops look them up.

import type { Named } from '../../program/callbacks';
import { Awaited, type Made } from '../../program/made';
import { constant, Node, type Window } from '../../program/terms';
import { failingAs, keyNode } from '../../program/typing/totals';
import { isOfOneRow, nextWindows, operandOf } from '../../program/windows';
import { GroupColumn } from '../groups';
import type { Call } from './call';
import type { Hold } from './hold';
import type { Loop } from './loop';
import { computed, indexed, ranked, totalled } from './stages';

/** What windows need of a plan, which describes each of these. */
export interface Loops {
  readonly call: Call;
  readonly loop: Loop;
  homeOf(node: Node): Loop | undefined;
  settle(node: Node): void;
  cut(): Hold;
}

const sameItems = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

/** The windows of one loop that have the same keys. */
interface Partition {
  keys: readonly Node[];
  windows: Window[];
}

function partitionsOf(windows: Iterable<Window>): Partition[] {
  const partitions: Partition[] = [];
  for (const window of windows) {
    const known = partitions.find(({ keys }) => sameItems(keys, window.keys));
    if (known) known.windows.push(window);
    else partitions.push({ keys: window.keys, windows: [window] });
  }
  return partitions;
}

export class Windows {
  private readonly values = new Map<Window, Node>();
  /** The keys that have been numbered. Later windows often have the same, and no row has been lost since. */
  private readonly numbered: { keys: unknown[]; numbers: Made }[] = [];

  constructor(private readonly plan: Loops) {}

  valueOf({ window }: Node): Node | undefined {
    return window && this.values.get(window);
  }

  /**
   * Ends loops until all the windows in `values` are known. One that is inside another needs a loop before it.
   * If they `areColumns`, those that can be are computed in the first, so that a row which fails there is in no window.
   */
  prepare(values: readonly Named[], areColumns: boolean): void {
    const { plan } = this;
    const isKnown = (node: Node): boolean => Boolean(this.valueOf(node) ?? plan.homeOf(node));
    let early = areColumns ? values.filter(([, { node }]) => isOfOneRow(node, isKnown)) : [];
    for (; ; early = []) {
      const names = new Map<Window, string>();
      for (const [name, { node }] of values)
        for (const window of nextWindows([node], isKnown))
          if (!names.has(window)) names.set(window, name);
      if (names.size === 0) return;
      const urgent = [...names].filter(([{ followsAtOnce }]) => followsAtOnce);
      this.endLoop(urgent.length > 0 ? new Map(urgent) : names, early);
    }
  }

  /** Each window has the name of the first result that uses it. */
  private endLoop(names: Map<Window, string>, early: readonly Named[]): void {
    const { plan } = this;
    const { loop } = plan;
    const known = new Set<Node | undefined>([undefined]);
    const compute = (node: Node | undefined, name: string): void => {
      if (!known.has(node)) loop.compute(node as Node, name || undefined);
      known.add(node);
    };
    for (const [{ keys }, name] of names) for (const key of keys) compute(key, name);
    for (const [{ checks = [], total, rankedBy }, name] of names)
      for (const node of [...checks, total ? failingAs(total) : rankedBy]) compute(node, name);
    for (const [name, term] of early) compute(keyNode(term), name);
    for (const window of names.keys())
      for (const node of [...window.keys, operandOf(window)]) if (node) plan.settle(node);

    const hold = plan.cut();
    const work = partitionsOf(names.keys()).map((partition) => this.planFor(partition, hold));
    loop.afterwards = async () => {
      for (const each of work) await each();
    };
  }

  /** Gives the windows their values, and returns the work that fills those. */
  private planFor({ keys, windows }: Partition, hold: Hold): () => Promise<void> {
    const { plan } = this;
    const { call } = plan;
    const held = keys.map((key) => hold.column(key));
    const awaited = (): Awaited => {
      const column = new Awaited('u32');
      plan.settle(column.node);
      return column;
    };
    const numbers = held.length > 0 ? awaited() : undefined;

    const [totals, columns]: [Node[], GroupColumn[]] = [[], []];
    const rankings: [by: Made, ranks: Awaited][] = [];
    for (const window of windows) {
      const { total, rankedBy } = window;
      if (total) {
        const column = new GroupColumn(total.type);
        totals.push(
          new Node(total.op, total.type, { ...total, a: total.a && hold.column(total.a).node }),
        );
        columns.push(column);
        this.values.set(window, column.node(total, numbers?.node ?? constant('u32', 0n)));
      } else {
        const ranks = awaited();
        rankings.push([hold.column(rankedBy as Node), ranks]);
        this.values.set(window, ranks.node);
      }
    }

    return async () => {
      numbers?.fill(await this.numbersOf(held));
      const made = await totalled(call, hold.rows, numbers, totals);
      columns.forEach((column, i) => column.takeFrom(made[i]));
      for (const [by, ranks] of rankings) {
        const group = numbers ?? (await computed(call, hold.rows, [constant('u8', 0n)]))[0];
        ranks.fill(await ranked(call, [{ column: group }, { column: by, descending: true }]));
      }
    };
  }

  private async numbersOf(columns: Made[]): Promise<Made> {
    const keys = columns.map(({ chunk }) => chunk);
    const known = this.numbered.find((each) => sameItems(each.keys, keys));
    if (known) return known.numbers;
    const { numbers } = await indexed(this.plan.call, columns);
    this.numbered.push({ keys, numbers });
    return numbers;
  }
}
