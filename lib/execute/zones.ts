// Fills the tables of a formula's time zones. Learning all of one zone from Intl takes tens of
// milliseconds, and a column can name hundreds. So a small program, the survey, first groups the rows
// by their zone and their page of the tables, and only those pages are learnt.

import { spanOver } from '../columns/column';
import { typeError } from '../core/arguments';
import { zoneNamed } from '../core/zone-names';
import type { ValueId } from '../program/program';
import { excerptOf, type Excerpt } from '../program/excerpt';
import { PAGES, ZoneInput, ZoneTables, type ZoneUse } from '../program/zone-tables';
import type { Execution, Outcome, Segment } from '../runtime/execution';
import { Pace } from '../runtime/pace';
import type { Formula } from './formula';
import { rowsIn } from './segments';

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

/** One use of zones in one run. */
export class Survey {
  private readonly tables: ZoneTables;
  /** Undefined if there is nothing that a survey could find out. */
  private readonly excerpt: Excerpt | undefined;
  /** False if the times depend on a running value, which only the formula itself can compute. */
  private readonly findsPages: boolean;

  constructor(
    private readonly formula: Formula,
    private readonly use: ZoneUse,
  ) {
    const { where, lowering } = formula;
    const { zone } = use;
    const zoneKey = typeof zone === 'string' ? [] : [lowering.value(zone)];
    const excerpt = (keys: ValueId[]): Excerpt | undefined => excerptOf(lowering.program, keys);
    const withPages = excerpt([...zoneKey, lowering.value(use.page)]);
    this.findsPages = withPages !== undefined;
    this.excerpt = withPages ?? (zoneKey.length > 0 ? excerpt(zoneKey) : undefined);
    if (zoneKey.length > 0 && !this.excerpt)
      throw typeError(`${where}: a timeZone cannot depend on previous() or cumsum()`);
    this.tables = new ZoneTables(typeof zone === 'string' ? zone : undefined);
  }

  /** Gives the segments their tables. Those of the formula's earlier uses must be there already. */
  async fill(segments: Segment[], run: RunSurvey, signal: AbortSignal | undefined): Promise<void> {
    const { formula, use, tables, excerpt } = this;
    if (rowsIn(segments) > 0) {
      const own = segments.map(({ rows, inputs }) => ({
        rows,
        inputs: excerpt?.inputs.map((at) => inputs[at]) ?? [],
      }));
      const found = excerpt && (await run({ program: excerpt.program, segments: own }));
      await this.learn(found ?? { rows: 1, totals: [] }, new Pace(signal));
    }
    giveTables(formula, use, tables, segments);
  }

  /** A null key, which stands for the rows that are null or fail, has the value 0 and does no harm. */
  private async learn({ rows: groups, totals }: Outcome, pace: Pace): Promise<void> {
    const { formula, use, tables, findsPages } = this;
    const numbers = typeof use.zone === 'string' ? undefined : new Uint32Array(totals[0].values);
    const pages = findsPages ? new BigInt64Array(totals[numbers ? 1 : 0].values) : undefined;
    for (let group = 0; group < groups; group++) {
      const number = numbers?.[group];
      const zoneOf = (): ReturnType<typeof zoneNamed> =>
        zoneNamed(formula.strings.at(number as number) as string);
      const start = number === undefined ? 0 : tables.addString(number, zoneOf);
      const first = pages ? Number(pages[group]) : 0;
      for (let page = first; page < (pages ? first + 1 : PAGES); page++) {
        if (pace.isDue) await pace.rest();
        tables.addPage(start, page);
      }
    }
  }
}
