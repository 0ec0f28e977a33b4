// The rows of a joined table, by their keys.

import { FACTS } from '../../core/element-types';
import { rowText } from '../../core/failures';
import { Awaited, Made } from '../../program/made';
import {
  constant,
  converted,
  isPresent,
  Node,
  POSITION,
  test,
  UNKNOWN,
  type Invocation,
  type Term,
} from '../../program/terms';
import { ensuringKeys, type KeyPair } from '../../program/typing/join-keys';
import { keyNode } from '../../program/typing/totals';
import type { Hold } from './hold';
import type { Joined, Plan } from './plan';
import { computed, downloaded, indexed, newFormula, runOverMade, sorted, totalled } from './stages';

/** A key whose nulls have been filtered out, so that it is held with no validity. */
function neverNull(a: Node): Node {
  const { type, canBeNull } = a;
  return canBeNull
    ? new Node('coalesce', type, { a, b: constant(type, FACTS[type].float ? 0 : 0n) })
    : a;
}

/** For `asOf`: the rows by key and value, their values, and where each key's rows begin and end there. */
type Runs = Record<'order' | 'values' | 'begins' | 'ends', Awaited>;

export class Directory implements Joined {
  private readonly hold: Hold;
  /** One for each key. All but the first find a key within the number of those before it. */
  private readonly tables: Awaited[];
  private readonly runs: Runs | undefined;
  private readonly keys: Made[];
  private readonly shownKeys: Term[];
  /** The columns that callbacks have named, and may not have used. */
  private readonly named = new Set<Node>();

  /** With `hasAsOf`, the last pair is that of `asOf`. `terms` are the other table's keys as users know them. */
  constructor(
    private readonly call: Invocation,
    readonly plan: Plan,
    private readonly pairs: KeyPair[],
    terms: Term[],
    hasAsOf: boolean,
  ) {
    for (const [, key] of pairs) if (key.canBeNull) plan.loop.filter(isPresent(key));
    const hold = (this.hold = plan.loop.end());
    const keys = pairs.map(([, key]) => neverNull(key));
    this.keys = keys.map((key) => hold.column(key));
    this.shownKeys = terms.map((term, i) => {
      const { node } = keyNode(term) === pairs[i][1] ? this.keys[i] : hold.column(keyNode(term));
      return { ...term, node, stored: node };
    });
    this.tables = pairs.slice(0, hasAsOf ? -1 : undefined).map(() => new Awaited('u64'));
    const [order, begins, ends] = [new Awaited('u32'), new Awaited('u32'), new Awaited('u32')];
    if (hasAsOf)
      this.runs = { order, values: new Awaited(keys[keys.length - 1].type), begins, ends };
  }

  /** The row that matches ours, or null. */
  match(): Node {
    const { pairs, tables, runs } = this;
    const number = tables.reduce<Node | undefined>(
      (b, table, i) => new Node('find', 'u32', { a: pairs[i][0], b, column: table.table() }),
      undefined,
    );
    // Keys are numbered in the order of their rows, and no two rows have the same.
    if (!runs) return number as Node;
    const [b, c] = [runs.begins, runs.ends].map((column) =>
      column.at(number ?? constant('u32', 0n)),
    );
    const [a] = pairs[tables.length];
    return runs.order.at(new Node('search', 'u32', { a, b, c, column: runs.values.table() }));
  }

  /** A column of the other table, in the `row` that has matched. */
  termAt(row: Node, theirs: Term): Term {
    if (theirs.type === 'unknown') return UNKNOWN;
    const node = keyNode(theirs);
    if (!this.hold.has(node)) this.named.add(node);
    const stored = this.hold.column(node).at(row);
    return { ...theirs, node: converted(stored, theirs.node.type), stored };
  }

  complete(tables: Set<object>): void {
    const { hold, named } = this;
    for (const node of named) if (!tables.has(hold.column(node))) hold.forget(node);
  }

  async prepare(): Promise<void> {
    const { plan, keys, tables, runs, hold } = this;
    const { call } = plan;
    let [within, count]: [Made[], number] = [[], 0];
    for (const [i, table] of tables.entries()) {
      const index = await indexed(call, [...within, keys[i]], true);
      table.fill(index.table as Made);
      [within, count] = [[index.numbers], index.count];
    }
    const values = keys[tables.length];
    const whole = runs ? await indexed(call, [...within, values]) : { numbers: within[0], count };
    if (whole.count < hold.rows) await this.refuseRepeats(whole.numbers);
    if (runs) await this.sortRuns(runs, within, values);
  }

  /** `numbers` has the column of the keys' numbers, unless there are no keys but that of `asOf`. */
  private async sortRuns(runs: Runs, numbers: Made[], values: Made): Promise<void> {
    const [{ call }, { rows }] = [this.plan, this.hold];
    const keys = [...numbers, values].map((column) => ({ column }));
    runs.order.fill(await sorted(call, keys));
    runs.values.fill((await computed(call, rows, [values.at(runs.order.node)]))[0]);

    const [sizes] = await totalled(call, rows, numbers[0], [new Node('count', 'i64')]);
    const size = converted(Made.of(sizes.chunk()).node, 'u32');
    const end = new Node('cumsum', 'u32', { a: size });
    const begin = new Node('apply', 'u32', { rule: 'sub', a: end, b: size });
    const [begins, ends] = await computed(call, sizes.values.length, [begin, end]);
    runs.begins.fill(begins);
    runs.ends.fill(ends);
  }

  private async refuseRepeats(column: Made): Promise<void> {
    const { plan, hold } = this;
    const { call, loop } = plan;
    const numbers = (await downloaded(call, column)) as Uint32Array;
    const repeat = numbers.findIndex((number, row) => number !== row);
    const locate = await loop.locatorOfHeld();
    const first = locate(numbers[repeat]);
    const earlier = rowText(first, plan.feed.describe?.(first).lineNumber);
    const message = `It has the same key as ${earlier}, and a join takes one row for each key`;
    const isOther = test('ne', POSITION, constant('i64', BigInt(repeat)));
    const formula = newFormula(call);
    formula.lowering.sink('check', ensuringKeys(this.call, isOther, this.shownKeys, message));
    await runOverMade(
      call,
      formula,
      hold.rows,
      plan.blaming(() => Promise.resolve(locate)),
    );
  }
}
