// Fills the tables of a formula's time zones. Learning all of one zone from Intl takes tens of
// milliseconds, and a column can name hundreds. So a small program, the survey, first groups the rows
// by their zone and their page of the tables, and only those pages are learnt.

import { spanOver } from '../columns/column';
import { typeError } from '../core/arguments';
import type { CallSite } from '../core/call-site';
import { toZone, zoneNamed, type Zone } from '../core/zone-names';
import { excerptOf, type Excerpt } from '../program/excerpt';
import { PAGES, ZoneInput, ZoneTables, type ZoneUse } from '../program/zone-tables';
import type { Execution, Outcome, Segment } from '../runtime/execution';
import { Pace } from '../runtime/pace';
import type { Formula } from './formula';

/** Runs a program as a job of the formula's own run. */
export type RunSurvey = (survey: Pick<Execution, 'program' | 'segments'>) => Promise<Outcome>;

const wholeZones = new Map<string, ZoneTables>();

function wholeZone(name: string): ZoneTables {
  const known = wholeZones.get(name);
  if (known) return known;
  const tables = new ZoneTables(name);
  for (let page = 0; page < PAGES; page++) tables.addPage(0, page);
  wholeZones.set(name, tables);
  return tables;
}

function giveTables(
  { lowering }: Formula,
  use: ZoneUse,
  { arrays }: ZoneTables,
  segments: Segment[],
): void {
  lowering.inputs.forEach(({ owner }, at) => {
    if (!(owner instanceof ZoneInput) || owner.use !== use) return;
    const span = spanOver(arrays[owner.table]);
    for (const { inputs } of segments) inputs[at] = span;
  });
}

/** For an eager call, which must submit its one job at once to keep its place in the queue. */
export function giveWholeZones(formula: Formula, segments: Segment[]): void {
  for (const use of formula.zones)
    giveTables(formula, use, wholeZone(use.zone as string), segments);
}

/** Groups the rows by some values. A row in which one is null or fails has the key 0, which does no harm. */
function addKeys({ program, values }: Excerpt): void {
  for (const value of values) {
    // A narrow key finds its group with no hashing.
    const isNarrow = program.typeOf(value) === 'u32';
    const a = isNarrow ? value : program.emit('apply', 'u32', { rule: 'convert_to_u32', a: value });
    program.emit('key', 'u32', { a: program.emit('or_null', 'u32', { a }) });
  }
  program.emit('count', 'i64');
}

/** One use of zones in one run. */
export class Survey {
  private tables: ZoneTables | undefined;
  private readonly excerpt: Excerpt;
  /** False if the times depend on a running value, which only the formula itself can compute. */
  private readonly findsPages: boolean;

  constructor(
    private readonly formula: Formula,
    private readonly use: ZoneUse,
    private readonly site: CallSite,
  ) {
    const { where, lowering } = formula;
    const { zone, page } = use;
    const strings = typeof zone === 'string' ? [] : [lowering.value(zone)];
    const withPages = excerptOf(lowering.program, [...strings, lowering.value(page)]);
    const excerpt = withPages ?? excerptOf(lowering.program, strings);
    if (!excerpt) throw typeError(`${where}: a timeZone cannot depend on previous() or cumsum()`);
    addKeys(excerpt);
    this.excerpt = excerpt;
    this.findsPages = withPages !== undefined;
  }

  /** Gives the segments their tables. Those of the formula's earlier uses must be there already. */
  async fill(segments: Segment[], run: RunSurvey, signal: AbortSignal | undefined): Promise<void> {
    const { formula, use, excerpt } = this;
    const own = segments.map(({ rows, inputs }) => ({
      rows,
      inputs: excerpt.inputs.map((at) => inputs[at]),
    }));
    const found = await run({ program: excerpt.program, segments: own });
    const pace = new Pace(signal);
    this.tables ??= this.newTables();
    await this.learn(this.tables, found, pace);
    giveTables(formula, use, this.tables, segments);
  }

  private newTables(): ZoneTables {
    const { formula, use, site } = this;
    try {
      return new ZoneTables(typeof use.zone === 'string' ? toZone(formula.where, use.zone) : 0);
    } catch (error) {
      throw site.claim(error as Error);
    }
  }

  private async learn(
    tables: ZoneTables,
    { rows: groups, totals }: Outcome,
    pace: Pace,
  ): Promise<void> {
    const { formula, use, findsPages } = this;
    const zoneOf = (number: number): Zone | undefined =>
      zoneNamed(formula.strings.at(number) as string);
    const isColumn = typeof use.zone !== 'string';
    const keys = totals.map(({ values }) => new Uint32Array(values));
    for (let group = 0; group < groups; group++) {
      const start = isColumn ? tables.addString(keys[0][group], zoneOf) : 0;
      const first = findsPages ? keys[Number(isColumn)][group] : 0;
      for (let page = first; page < (findsPages ? first + 1 : PAGES); page++) {
        if (pace.isDue) await pace.rest();
        tables.addPage(start, page);
      }
    }
  }
}
