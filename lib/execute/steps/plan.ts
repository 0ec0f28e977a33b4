// A table's steps as a list of loops. Steps are added in the order written, and each callback runs once.

import { isSpan, type Column, type Span } from '../../columns/column';
import { formulaError } from '../../core/failures';
import type { Named, Row } from '../../program/callbacks';
import { Made } from '../../program/made';
import { POSITION, Trait, ValueList, type Node, type Term } from '../../program/terms';
import { LookupTable } from '../../program/typing/columns';
import { keyNode } from '../../program/typing/totals';
import type { Feed } from '../feeds/feed';
import type { Formula } from '../formula';
import { rowOver, RowSource, type Columns } from '../row';
import { Run, type RunResults, type RunSettings } from '../run';
import type { Call } from './call';
import type { Hold } from './hold';
import { Loop, type Locate, type Nodes } from './loop';
import { Windows } from './windows';

/** A table that is joined to this one, and what makes it ready to be probed. */
export interface Joined {
  readonly plan: Plan;
  /** Is told which tables the finished programs look in. */
  complete(tables: Set<object>): void;
  prepare(): Promise<void>;
}

const firstSpansOf = ({ chunks: [{ values, validity }] }: Column): Span[] =>
  [values, validity].filter((part): part is Span => part !== undefined && isSpan(part));

export class Plan implements Nodes {
  /** Those of the row as the steps so far have left it. */
  columns: Columns;
  /** The last, to which steps are added. */
  loop: Loop;
  readonly joined: Joined[] = [];
  /** Set just after an `orderBy`: tells it that only so many rows are wanted. */
  takeFirst: ((rows: number) => void) | undefined;
  private readonly loops: Loop[];
  private readonly source: RowSource;
  private readonly homes = new Map<Node, Loop>();
  private windows: Windows | undefined;

  /** A bad row of a table that `isJoined` to another always ends the call, since leaving it out changes other rows. */
  constructor(
    readonly call: Call,
    readonly feed: Feed,
    private readonly isJoined: boolean,
  ) {
    this.loop = new Loop(call, this);
    this.loops = [this.loop];
    this.columns = this.source = new RowSource(this.loop.formula, feed.types, feed.kind);
    feed.begin?.(this.loop.formula);
  }

  get row(): Row {
    return rowOver(this.call.where, this.columns);
  }

  get skipsFailures(): boolean {
    return !this.isJoined && this.call.settings.onError !== undefined;
  }

  /** This plan, and those of the tables that are joined to it. */
  get all(): Plan[] {
    return [this, ...this.joined.flatMap(({ plan }) => plan.all)];
  }

  /** Whether a column that has no nulls in the first batch may yet have some. */
  get mayGainNulls(): boolean {
    return this.all.some(({ feed }) => feed.kind === 'stream' && feed.types);
  }

  homeOf(node: Node): Loop | undefined {
    const isOfInput = node.op === 'row_index' ? node !== POSITION : this.source.isReadBy(node);
    return isOfInput ? this.loops[0] : this.homes.get(node);
  }

  valueOf(node: Node): Node | undefined {
    return this.windows?.valueOf(node);
  }

  /** Has later loops take a node's values from this one, rather than compute them again. */
  settle(node: Node): void {
    if (node.op !== 'constant' && node.op !== 'null' && !this.homeOf(node))
      this.homes.set(node, this.loop);
  }

  /** Computes a column of the row in this loop. */
  compute(term: Term, name?: string): void {
    const node = keyNode(term);
    this.loop.compute(node, name);
    this.settle(node);
  }

  /** Ends as many loops as the windows in these values need. Gives the formula in which they can be computed. */
  formulaFor(values: readonly Named[], areColumns = false): Formula {
    this.takeFirst = undefined;
    if (values.some(([, { node }]) => node.traits & Trait.waits))
      (this.windows ??= new Windows(this)).prepare(values, areColumns);
    return this.loop.formula;
  }

  /** Ends the loop, and begins one over its rows. `order` names those in the order in which to take them. */
  cut(order?: Made): Hold {
    const hold = this.loop.end();
    this.loops.push((this.loop = new Loop(this.call, this, this.loop, order)));
    return hold;
  }

  /** Runs every loop. Its first job is submitted at once, so that calls run in the order they were made. */
  run(): Promise<[RunResults, Run]> {
    const { call, all } = this;
    if (this.loops.length === 1 && all.length === 1 && this.loop.formula.gates.length === 0)
      return this.runLoop(this.loop, call.settings);
    const arrays = this.complete();
    // A stream could take any time, and so must not hold up the freeing of other calls' arrays.
    call.place(
      arrays,
      all.every(({ feed }) => feed.kind === 'table'),
    );
    return this.runLoops();
  }

  /** How the errors of a run over this table's rows are made. `locator` is for the rows that it reads. */
  blaming(locator: (() => Promise<Locate>) | undefined): Pick<RunSettings, 'errorFor' | 'locator'> {
    const table = this.isJoined ? 'the joined table' : undefined;
    const errorFor: RunSettings['errorFor'] = (site, failed) => {
      const { bad, lineNumber } = this.feed.describe?.(failed.index) ?? {};
      if (bad) return formulaError(site, { ...bad, index: failed.index, lineNumber, table });
      return formulaError(failed.site ?? site, { ...failed, lineNumber, table }, failed.output);
    };
    return { errorFor, locator };
  }

  /** Completes every formula, from the last to the first. Gives the arrays of the users' that they begin on. */
  private complete(): Span[] {
    for (const loop of this.loops.toReversed())
      if (loop.hold) loop.complete(this.source, this.skipsFailures);
    const owners = this.loops.flatMap(({ formula }) =>
      formula.lowering.inputs.map(({ owner }) => owner),
    );
    // The first loop tells strings only from the literals that have numbers by then.
    if (this.loops.length > 1)
      this.call.strings.numbersOf(owners.flatMap((x) => (x instanceof ValueList ? x.texts : [])));
    const tables = new Set(owners.flatMap((x) => (x instanceof LookupTable ? [x.source] : [])));
    const lookedUp = [...tables].flatMap((table) => (table instanceof Made ? [] : [table.column]));
    const own = [...this.source.firstColumns(), ...lookedUp].flatMap(firstSpansOf);
    for (const joined of this.joined) joined.complete(tables);
    return [...own, ...this.joined.flatMap(({ plan }) => plan.complete())];
  }

  private async runLoops(): Promise<[RunResults, Run]> {
    for (const joined of this.joined) {
      await joined.plan.runLoops();
      await joined.prepare();
    }
    for (const loop of this.loops.slice(0, -1)) await this.runLoop(loop);
    return this.runLoop(this.loop);
  }

  private async runLoop(
    loop: Loop,
    settings = { ...this.call.settings },
  ): Promise<[RunResults, Run]> {
    const { call, feed } = this;
    const { formula, hold, before, order } = loop;
    Object.assign(settings, this.blaming(before && (() => loop.locator())));
    if (this.isJoined) settings.onError = undefined;
    if (hold) {
      settings.onDevice = call.onDevice && (before !== undefined || feed.kind === 'table');
      settings.take = async (results, rows, last) => {
        hold.add(results, rows);
        await (last ? hold.join().then(loop.afterwards) : loop.meanwhile?.());
      };
    }
    const run = new Run(formula, settings);
    try {
      if (!before) return [await feed.pour(run, this.source, hold !== undefined), run];
      const columns = formula.fields.map((field) => (field as Made).column);
      return [await run.add(columns, order?.chunk.rows ?? (before.hold as Hold).rows).end(), run];
    } finally {
      run.close();
    }
  }
}
