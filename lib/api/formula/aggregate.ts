// Totals. Most results are a total as it stands. Any other is computed from the totals afterwards.

import { typeError } from '../../core/arguments';
import { bitAt, bitmapOf } from '../../columns/bitmaps';
import type { GroupKeys } from '../../core/errors';
import { formulaError } from '../../core/failures';
import { toScalar } from '../../program/explanation';
import { TOTAL_OPS } from '../../program/format';
import { toKey } from '../../program/typing/totals';
import { Invocation, type Node, type Term } from '../../program/terms';
import type { Outcome } from '../../runtime/execution';
import type { Part, Result } from './format';
import { Formula, type Stored } from './formula';
import { Groups, type GroupColumn } from './groups';
import { namedFrom, type Callback, type Named } from '../../program/callbacks';
import type { Plan, Planner, Run } from './run';

class Aggregation implements Plan {
  private readonly groups: Groups;
  /** By result: the total that it is, or where the second formula stores it. */
  private sources: (GroupColumn | Stored)[] = [];
  private second: Formula | undefined;

  /** With no `keys`, the results are scalars. */
  constructor(
    private readonly rows: Formula,
    private readonly keys: Named[] | undefined,
    private readonly results: Named[],
  ) {
    this.groups = new Groups(rows, keys ?? []);
    this.lower(true);
  }

  complete: Plan['complete'] = (last) => this.groups.complete(last);

  async finish(outcome: Outcome, run: Run): Promise<unknown> {
    const { groups, keys, results } = this;
    const { where, format, strings } = this.rows;
    groups.fill(outcome);
    // The second formula finds which of the groups and results is the first to fail.
    if (this.sources.some((source) => 'hasFailed' in source && source.hasFailed)) this.lower(false);
    const stored = this.second && (await this.runSecond(this.second, keys ? outcome.rows : 1, run));
    const partOf = (source: GroupColumn | Stored, term: Term): Part => {
      if (!('part' in source)) return (stored as (source: Stored) => Part)(source);
      const part = source.part();
      if (term.type !== 'bool' || !format.packs) return part;
      return { ...part, values: bitmapOf(part.rows, (i) => part.values.at(i)) };
    };
    if (!keys) {
      return Object.fromEntries(
        results.map(([name, term], i) => [
          name,
          this.scalar(term, partOf(this.sources[i], term), 0),
        ]),
      );
    }
    const sources = [...groups.keys, ...this.sources];
    const columns = [...keys, ...results].map(([name, term], i): Result => {
      return { name, type: term.type, nullable: term.nullable, parts: [partOf(sources[i], term)] };
    });
    return format.table(where, columns, strings, run.model);
  }

  /** With `directly`, a result that is a total as it stands is left out of the second formula. */
  private lower(directly: boolean): void {
    const { rows, groups } = this;
    let current = '';
    this.second = undefined;
    this.sources = this.results.map(([name, term]) => {
      const node: Node = this.keys ? rows.resultOf(term) : term.stored;
      if (directly && TOTAL_OPS.has(node.op)) return groups.total(node, name);
      current = name;
      this.second ??= new Formula(rows.where, rows.format, rows.strings, (each) =>
        groups.standIn(each, current),
      );
      return this.second.store(name, term, true, this.keys ? node : term.node);
    });
  }

  private async runSecond(
    second: Formula,
    rows: number,
    run: Run,
  ): Promise<(source: Stored) => Part> {
    const segments = [{ rows, inputs: second.fixedInputs() }];
    const job = run.newLaterJob(segments);
    const outputs = second.newOutputs(job, rows);
    job.execute({ program: second.lowering.program, segments, outputs });
    const [failure] = (await job.run()).failures;
    if (!failure) return (source) => second.partOf(source, outputs, rows);
    const facts = { ...second.explain(failure), index: -1 };
    const site = facts.node.blame?.call.site ?? run.site;
    throw formulaError(site, facts, second.lowering.names[failure.sink], this.keysOf(failure.row));
  }

  private scalar({ type }: Term, { values, validity }: Part, at: number): GroupKeys[string] {
    if (validity && !bitAt(validity, at)) return null;
    // A condition of the only row is the lowest bit, whether or not it is packed.
    const element = values.at(at) as number | bigint;
    return toScalar(type, type === 'bool' ? Number(element) & 1 : element, this.rows.strings);
  }

  private keysOf(group: number): GroupKeys | undefined {
    const { keys, groups } = this;
    return (
      keys &&
      Object.fromEntries(
        keys.map(([name, term], i) => [name, this.scalar(term, groups.keys[i].part(), group)]),
      )
    );
  }
}

export const aggregating =
  (callback: Callback, keyCallback?: Callback): Planner =>
  (formula, row) => {
    const keys = keyCallback && namedFrom('groupBy', keyCallback, row);
    if (keys?.length === 0) throw typeError('groupBy: it needs at least one key');
    for (const [, term] of keys ?? []) toKey(new Invocation('groupBy'), term);
    const results = namedFrom(formula.where, callback, row);
    const repeated = results.find(([name]) => keys?.some(([key]) => key === name));
    if (repeated)
      throw typeError(`${formula.where}: '${repeated[0]}' is the name of a key already`);
    return new Aggregation(formula, keys, results);
  };
