// `aggregate`. Most results are a total as it stands. A second formula computes any other from the totals.

import { bitAt } from '../columns/bitmaps';
import { FLAT, type Result, type Shape } from '../columns/column';
import type { HostArray } from '../columns/host-arrays';
import { recoded } from '../columns/recoding';
import { typeError } from '../core/arguments';
import type { GroupKeys } from '../core/errors';
import { formulaError } from '../core/failures';
import { namedFrom, type Callback, type Named, type Row } from '../program/callbacks';
import { toScalar } from '../program/explanation';
import { TOTAL_OPS } from '../program/format';
import type { Made } from '../program/made';
import { Invocation, type Node, type Term } from '../program/terms';
import { toKey } from '../program/typing/totals';
import { totalsIn } from '../program/windows';
import { Formula } from './formula';
import { GroupColumn, Groups } from './groups';
import type { Planner } from './query';
import { Run, type RunResults, type RunSettings } from './run';
import type { NamedResults } from './select';
import type { Plan } from './steps/plan';

/** The keys of a `groupBy`, from the first to sort by to the last. */
export type Keys = (row: Row) => Named[];

function scalarOf(
  { form }: Formula,
  { type, chunks, strings }: Pick<Result, 'type' | 'chunks' | 'strings'>,
  at: number,
): GroupKeys[string] {
  const [{ values, validity }] = chunks;
  if (validity && !bitAt(validity.storage.array as Uint8Array, at)) return null;
  const element = (values.storage.array as HostArray).at(at) as number | bigint;
  return toScalar(type, element, strings, form.timesAsText);
}

class Aggregation {
  readonly rows: Formula;
  private readonly groups: Groups;
  /** By result: the total that it is, or its position among the second formula's results. */
  private sources: (GroupColumn | number)[] = [];
  private second: Formula | undefined;

  /** With no `keys`, each result has one row, and is not held to a declared precision. */
  constructor(
    plan: Plan,
    private readonly keys: Named[],
    private readonly totals: Named[],
  ) {
    this.rows = plan.formulaFor([...keys, ...totals]);
    const all = totals.flatMap(([name, { node }]) =>
      totalsIn(node).map((total): [string, Node] => [name, total]),
    );
    this.groups = new Groups(plan.call, this.rows, keys, all, plan.skipsFailures);
    this.lower(true);
  }

  async results({ totals, groups: count }: RunResults, run: Run): Promise<NamedResults> {
    const { groups, keys } = this;
    groups.fill(totals);
    // The second formula finds which of the groups and results is the first to fail.
    if (this.sources.some((x) => x instanceof GroupColumn && x.hasFailed)) this.lower(false);
    const computed = this.second && (await this.runSecond(this.second, count, run));
    const sources = [...groups.keys, ...this.sources];
    return [...keys, ...this.totals].map(([name, term], i) => {
      const source = sources[i];
      const result =
        source instanceof GroupColumn
          ? this.resultOf(term, source)
          : (computed as Result[])[source];
      return [name, result];
    });
  }

  /** With `directly`, a result that is a total as it stands is left out of the second formula. */
  private lower(directly: boolean): void {
    const { rows, groups } = this;
    const isGrouped = this.keys.length > 0;
    let current = '';
    this.second = undefined;
    this.sources = this.totals.map(([name, term]) => {
      const node = isGrouped ? rows.fitted(term) : term.stored;
      // Only a formula's results get their strings.
      if (directly && TOTAL_OPS.has(node.op) && term.type !== 'string')
        return groups.total(node, name);
      current = name;
      this.second ??= new Formula(rows.where, rows.form, rows.strings, (each) =>
        groups.substitute(each, current),
      );
      this.second.store(name, term, true, this.shapeOf(term), isGrouped ? node : term.node);
      return this.second.stored.length - 1;
    });
  }

  private shapeOf(term: Term): Shape {
    if (this.keys.length > 0) return this.rows.resultShape(term);
    return { type: term.type, encoding: FLAT[term.node.type] };
  }

  private resultOf(term: Term, column: GroupColumn): Result {
    const { type, encoding } = this.shapeOf(term);
    const own = column.chunk();
    const packs = encoding.load === 'load_bits';
    const chunks = [packs ? recoded(own, FLAT.u8, encoding) : own];
    const { nullable } = term;
    return { type, encoding, nullable, length: own.rows, chunks, strings: column.strings };
  }

  private async runSecond(second: Formula, groups: number, run: Run): Promise<Result[]> {
    const { placement, timing } = run.settings;
    const errorFor: RunSettings['errorFor'] = (site, row) =>
      formulaError(row.site ?? site, { ...row, index: -1 }, row.output, this.keysOf(row.index));
    const rows = this.keys.length > 0 ? groups : 1;
    const later = new Run(second, { placement, timing, errorFor }, run);
    const columns = second.fields.map((field) => (field as Made).column);
    return (await later.add(columns, rows).end()).results;
  }

  private keysOf(group: number): GroupKeys | undefined {
    const keys = this.keys.map(([name, { type }], i) => {
      const key = this.groups.keys[i];
      const column = { type, chunks: [key.chunk()], strings: key.strings };
      return [name, scalarOf(this.rows, column, group)] as const;
    });
    return keys.length > 0 ? Object.fromEntries(keys) : undefined;
  }
}

/** Totals over all the rows, as scalars. */
export const totalling =
  (callback: Callback): Planner<GroupKeys> =>
  (plan) => {
    const aggregation = new Aggregation(plan, [], namedFrom(plan.call.where, callback, plan.row));
    return async (ended, run) => {
      const results = await aggregation.results(ended, run);
      return Object.fromEntries(
        results.map(([name, result]) => [name, scalarOf(aggregation.rows, result, 0)]),
      );
    };
  };

/** The keys, and the totals of each group. */
export const grouping =
  (keysOf: Keys, callback: Callback): Planner<NamedResults> =>
  (plan) => {
    const [{ row }, { where }] = [plan, plan.call];
    const keys = keysOf(row);
    if (keys.length === 0) throw typeError('groupBy: it needs at least one key');
    for (const [, term] of keys) toKey(new Invocation('groupBy'), term);
    const totals = namedFrom(where, callback, row);
    const repeated = totals.find(([name]) => keys.some(([key]) => key === name));
    if (repeated) throw typeError(`${where}: '${repeated[0]}' is the name of a key already`);
    const aggregation = new Aggregation(plan, keys, totals);
    return (ended, run) => aggregation.results(ended, run);
  };
