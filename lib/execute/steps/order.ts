// `orderBy`. A loop is ended, and the next takes its rows in the order that a sort gives.

import { Awaited, type Made } from '../../program/made';
import type { Term } from '../../program/terms';
import { sortedCodes } from '../../program/typing/columns';
import { keyNode } from '../../program/typing/totals';
import type { Plan } from './plan';
import { inOrderOfStrings, sorted } from './stages';

export interface OrderKey {
  term: Term;
  descending: boolean;
}

/** Of a stream whose first rows are wanted, this many more may wait to be sorted together. */
const ROWS_IN_A_SORT = 2 ** 16;

export function orderBy(plan: Plan, given: readonly OrderKey[]): void {
  const { call, loop } = plan;
  const nodes = given.map(({ term }) => sortedCodes(term)?.[0] ?? keyNode(term));
  for (const { term } of given) loop.compute(keyNode(term));
  const order = new Awaited('u32');
  const hold = plan.cut(order);
  const keys = given.map(({ term, descending }, i) => ({
    column: hold.column(nodes[i]),
    descending,
    isText: term.type === 'string' && !sortedCodes(term),
  }));

  let [most, strings] = [Infinity, 0];
  async function sort(): Promise<Made> {
    const texts = keys.filter(({ isText }) => isText).map(({ column }) => column);
    const [ranks, count] = await inOrderOfStrings(call, texts);
    strings = count;
    const ordered = keys.map((key) =>
      key.isText ? { ...key, column: ranks.shift() as Made } : key,
    );
    return sorted(call, ordered, most);
  }
  loop.afterwards = async () => order.fill(await sort());

  plan.takeFirst = (rows) => {
    most = Math.min(most, rows);
    if (loop.before || plan.feed.kind === 'table') return;
    loop.meanwhile = async () => {
      // Each sort orders all the strings so far, and so waits for as many new rows.
      if (hold.rows < most + Math.max(most, strings, ROWS_IN_A_SORT)) return;
      await hold.join();
      const first = await sort();
      await hold.keepOnly(first);
      call.free(first.chunk.values.storage);
    };
  };
}
