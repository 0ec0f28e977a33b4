// `join`. The other table is run first, and holds its keys and the columns that are used. Each of our rows
// then finds its row there, and looks those columns up.

import { listed, shown, typeError } from '../../core/arguments';
import {
  constant,
  isPresent,
  Node,
  UNKNOWN,
  type Invocation,
  type Term,
} from '../../program/terms';
import { ensuringKeys, keyPair } from '../../program/typing/join-keys';
import { keyNode } from '../../program/typing/totals';
import { refusing, termNamed, type Columns } from '../row';
import { Directory } from './directory';
import type { Plan } from './plan';

export type NamePair = readonly [ours: string, theirs: string];

export interface JoinOptions {
  on: readonly NamePair[];
  asOf: NamePair | undefined;
  missing: 'null' | 'skip' | undefined;
}

function refuseClashes(ours: Columns, theirs: Columns, keys: readonly NamePair[]): void {
  const own = new Set(ours.names());
  const clashes = theirs
    .names()
    .filter((name) => own.has(name) && !keys.some(([, key]) => key === name));
  if (clashes.length === 0) return;
  throw typeError(
    `join: both tables have ${listed(clashes)}; only a key may be in both, so join on it too, ` +
      `or join to the result of a select that renames it or leaves it out`,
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
    else plan.loop.compute(ensuringKeys(call, isPresent(row), ourKeys, message));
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
