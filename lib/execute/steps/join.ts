// `join`. The other table is run first, and holds its keys and the columns that are used. Each of our rows
// then finds its row there through an index, and looks those columns up.

import { listed, shown, typeError } from '../../core/arguments';
import { rowText } from '../../core/failures';
import { Made } from '../../program/made';
import {
  constant,
  converted,
  isPresent,
  listOf,
  Node,
  POSITION,
  test,
  UNKNOWN,
  type Invocation,
  type Term,
} from '../../program/terms';
import { keyPair, type KeyPair } from '../../program/typing/join-keys';
import { keyNode } from '../../program/typing/totals';
import { domainWords } from '../../program/typing/wording';
import { refusing, termNamed, type Columns } from '../row';
import type { Hold } from './hold';
import type { Joined, Plan } from './plan';
import { computed, downloaded, indexed, newFormula, runOverMade, sorted, totalled } from './stages';

export type NamePair = readonly [ours: string, theirs: string];

export interface JoinOptions {
  on: readonly NamePair[];
  asOf: NamePair | undefined;
  missing: 'null' | 'skip' | undefined;
}

/** A column that the join makes once the other table has been run. */
class Later {
  made: Made | undefined;
  readonly column: Made;

  constructor(type: Node['type']) {
    this.column = new Made(type, () => [(this.made as Made).chunk]);
  }
}

/** Fails the rows where `holds` is false, and shows their `keys`. */
function ensuring(call: Invocation, holds: Node, keys: Term[], message: string): Node {
  const blame = { ...call.blame([], domainWords(message)), listed: keys };
  return new Node('ensure', 'u8', { a: holds, b: holds, c: listOf(keys.map(keyNode)), blame });
}

/** The other table's rows by their keys. */
class Directory implements Joined {
  private readonly hold: Hold;
  /** One for each key. All but the first find a key within the number of those before it. */
  private readonly tables: Later[];
  /** For `asOf`: the rows by key and value, their values, and where each key's rows begin and end there. */
  private readonly runs: Record<'order' | 'values' | 'begins' | 'ends', Later> | undefined;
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
    const present = (a: Node): Node =>
      a.canBeNull
        ? new Node('coalesce', a.type, { a, b: constant(a.type, a.type[0] === 'f' ? 0 : 0n) })
        : a;
    const keys = pairs.map(([, key]) => present(key));
    this.keys = keys.map((key) => hold.column(key));
    this.shownKeys = terms.map((term, i) => {
      const { node } = keyNode(term) === pairs[i][1] ? this.keys[i] : hold.column(keyNode(term));
      return { ...term, node, stored: node };
    });
    this.tables = pairs.slice(0, hasAsOf ? -1 : undefined).map(() => new Later('u64'));
    const [order, begins, ends] = [new Later('u32'), new Later('u32'), new Later('u32')];
    if (hasAsOf) this.runs = { order, values: new Later(keys[keys.length - 1].type), begins, ends };
  }

  /** The row that matches ours, or null. */
  match(): Node {
    const { pairs, tables, runs } = this;
    const number = tables.reduce<Node | undefined>(
      (b, { column }, i) => new Node('find', 'u32', { a: pairs[i][0], b, column: column.table() }),
      undefined,
    );
    // Keys are numbered in the order of their rows, and no two rows have the same.
    if (!runs) return number as Node;
    const [b, c] = [runs.begins, runs.ends].map(({ column }) =>
      column.at(number ?? constant('u32', 0n)),
    );
    const [a] = pairs[tables.length];
    return runs.order.column.at(
      new Node('search', 'u32', { a, b, c, column: runs.values.column.table() }),
    );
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
      [table.made, within, count] = [index.table, [index.numbers], index.count];
    }
    const values = keys[tables.length];
    const whole = runs ? await indexed(call, [...within, values]) : { numbers: within[0], count };
    if (whole.count < hold.rows) await this.refuseRepeats(whole.numbers);
    if (!runs) return;

    const order = await sorted(
      call,
      [...within, values].map((column) => ({ column })),
    );
    runs.order.made = order;
    [runs.values.made] = await computed(call, hold.rows, [values.at(order.node)]);
    const [sizes] = await totalled(call, hold.rows, within[0], [new Node('count', 'i64')]);
    const a = converted(Made.of(sizes.chunk()).node, 'u32');
    const ends = new Node('cumsum', 'u32', { a });
    const begins = new Node('apply', 'u32', { rule: 'sub', a: ends, b: a });
    [runs.begins.made, runs.ends.made] = await computed(call, sizes.values.length, [begins, ends]);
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
    formula.lowering.sink('check', ensuring(this.call, isOther, this.shownKeys, message));
    await runOverMade(
      call,
      formula,
      hold.rows,
      plan.blaming(() => Promise.resolve(locate)),
    );
  }
}

function refuseClashes(ours: Columns, theirs: Columns, keys: readonly NamePair[]): void {
  const own = new Set(ours.names());
  const clashes = theirs
    .names()
    .filter((name) => own.has(name) && !keys.some(([, key]) => key === name));
  if (clashes.length === 0) return;
  throw typeError(
    `join: both tables have ${listed(clashes)}; only a key may be in both, so join on it too, ` +
      `or give one table's column another name`,
  );
}

export function join(call: Invocation, plan: Plan, other: Plan, options: JoinOptions): void {
  const { on, asOf, missing } = options;
  const [ours, theirs, names] = [plan.columns, other.columns, asOf ? [...on, asOf] : on];
  const keysOf = (side: 0 | 1, columns: Columns, table: string): Term[] =>
    names.map((pair) => ({ ...termNamed('join', columns, pair[side], table), label: pair[side] }));
  const [ourKeys, theirKeys] = [
    keysOf(0, ours, 'the table'),
    keysOf(1, theirs, 'the joined table'),
  ];
  refuseClashes(ours, theirs, names);
  if (missing === 'null' && theirs.isUntyped && !ours.isUntyped) {
    throw typeError(
      'join: the joined table is a stream that gave no batch, so the types of its nulls are not known; ' +
        'give it a batch of no rows',
    );
  }
  const quoted = (key: Term): Term => ({ ...key, label: shown(key.label) });
  const pairs = names.map((pair, i) =>
    keyPair(call, [quoted(ourKeys[i]), quoted(theirKeys[i])], pair === asOf),
  );
  const directory = new Directory(call, other, pairs, theirKeys, asOf !== undefined);
  plan.joined.push(directory);

  plan.formulaFor([]);
  for (const key of ourKeys) plan.loop.compute(keyNode(key));
  let row = directory.match();
  if (missing !== 'null') {
    const message = 'No row of the joined table matches';
    if (missing === 'skip') plan.loop.filter(isPresent(row));
    else plan.loop.compute(ensuring(call, isPresent(row), ourKeys, message));
    row = new Node('coalesce', 'u32', { a: row, b: constant('u32', 0n) });
  }
  plan.settle(row);

  const terms = new Map<string, Term>();
  const theirTerm = (term: Term): Term => {
    try {
      const joined = directory.termAt(row, term);
      return missing === 'null' && joined !== UNKNOWN ? { ...joined, nullable: true } : joined;
    } catch (error) {
      return refusing(error);
    }
  };
  plan.columns = {
    isUntyped: ours.isUntyped || theirs.isUntyped,
    names: () => [...new Set([...ours.names(), ...theirs.names()])],
    get(name) {
      const found = terms.get(name) ?? ours.get(name);
      const joined = found ? undefined : theirs.get(name);
      if (joined) terms.set(name, theirTerm(joined));
      return found ?? terms.get(name);
    },
  };
}
