// Binds a formula's inputs to the columns of one batch after another.

import {
  encodingOf,
  spanOver,
  type Chunk,
  type Column,
  type Span,
  type ValidityCheck,
} from '../columns/column';
import { newHostArray } from '../columns/host-arrays';
import { NO_STRINGS } from '../columns/string-table';
import { rangeError } from '../core/arguments';
import { ValueList, type Input } from '../program/terms';
import { Field, keptApart, LookupTable } from '../program/typing/columns';
import type { Segment } from '../runtime/execution';
import type { Job } from '../runtime/job';
import { ColumnReader } from './column-reader';
import type { Formula } from './formula';
import { Cursor, cut } from './segments';
import { tableOf, type Numbering } from './strings/numbering';
import { StringRanks } from './strings/ranks';
import { Unnumbered, type TakenStrings } from './strings/unnumbered';

/** Stands for the table of ranks, which only native code ever has. */
const RANKS = spanOver(new Uint32Array(0));

/** The table of an `is_in`, which must ascend. */
function tableOfList({ type, values }: ValueList, strings: Numbering): Span {
  const isText = values.some((value) => typeof value === 'string');
  let elements = isText ? [...strings.numbersOf(values as string[])] : [...values];
  // A Set could take quadratic time to drop the repeats, as V8 hashes a bigint by its low word.
  elements.sort((a, b) => (a < b ? -1 : a > b ? 1 : 0));
  elements = elements.filter((element, i, all) => element !== all[i - 1]);
  const array = newHostArray('isIn', type, elements.length);
  array.set((array.BYTES_PER_ELEMENT <= 4 ? elements.map(Number) : elements) as never);
  return spanOver(array);
}

/** The one length of some columns. `labelOf` says what an error calls the column at a position. */
export function commonLength(
  where: string,
  columns: readonly { length: number }[],
  labelOf: (position: number) => string,
): number {
  const [{ length }] = columns;
  const other = columns.findIndex((column) => column.length !== length);
  if (other < 0) return length;
  const [first, second] = [0, other].map((i) => `${labelOf(i)} ${columns[i].length}`);
  throw rangeError(`${where}: lengths differ (${first}, ${second})`);
}

/** What numbers a field's strings, and whether it adds them. Those that only meet literals need not be kept. */
function numberingFor({ lowering, strings }: Formula, { term }: Field): [Numbering, boolean] {
  if (term.type !== 'string' || lowering.has(term.node)) return [strings, true];
  const isKey = lowering.has(keptApart(term.node));
  return [isKey && !lowering.has(term.stored) ? strings.apart : strings, isKey];
}

export class Reader {
  /** The `validityCheck` of each column that has been read since this was last emptied. */
  readonly checks: ValidityCheck[] = [];
  /** The strings of the results, once the last job has ended. */
  strings = NO_STRINGS;
  private readonly unnumbered: Unnumbered;
  /** By `formula.fields`. */
  private readonly columns: ColumnReader[];
  /** By input: its column's position among the fields, or else the span that it always has. */
  private readonly sources: (number | Span | undefined)[];
  private lookups: Map<LookupTable, Chunk<Span>> | undefined;

  constructor(private readonly formula: Formula) {
    const { fields, lowering } = formula;
    const unnumbered = (this.unnumbered = new Unnumbered());
    this.columns = fields.map((field) => {
      const reader = unnumbered.readerFor(field.label, ...numberingFor(formula, field));
      const looksUp = lowering.inputs.some(
        ({ owner, part }) => owner === field && part === 'table',
      );
      return new ColumnReader(field.encoding, reader, looksUp);
    });
    // Tables are read now, so that their strings have numbers before any row's is looked up.
    this.sources = lowering.inputs.map((input) =>
      input.owner instanceof Field ? fields.indexOf(input.owner) : this.tableFor(input),
    );
  }

  /** Adds at least one segment. `columns` go by `formula.fields`, and `place` is such as ` of batch 2`. */
  read(segments: Segment[], columns: Column[], rows: number, place: string): void {
    const { where, fields, lowering } = this.formula;
    const cursors = columns.map(({ chunks, encoding, validityCheck }, i) => {
      if (validityCheck) this.checks.push(validityCheck);
      const what = `${where}: ${fields[i].label}${place}`;
      return new Cursor(chunks.map((chunk) => this.columns[i].partsOf(what, chunk, encoding)));
    });
    cut(segments, rows, cursors, lowering.inputs, this.sources);
  }

  /** The strings that have been read since this was last called, if there are any. */
  takeStrings(): TakenStrings | undefined {
    return this.unnumbered.take();
  }

  /** Has the last job also order the strings or spell them, now that they will all be known. */
  complete(job: Job, last: Segment): void {
    const { lowering, strings, stored } = this.formula;
    const at = lowering.inputs.findIndex(({ owner }) => owner instanceof StringRanks);
    if (at >= 0) {
      const ranks = lowering.inputs[at].owner as StringRanks;
      last.inputs[at] = RANKS;
      job.task(strings.rank(RANKS.storage.array as Uint32Array), (made) => {
        ranks.strings = tableOf(made);
        ranks.order = new Uint32Array(made[2]);
      });
    }
    if (stored.some(({ type }) => type === 'string'))
      job.task(strings.spell(), (made) => (this.strings = tableOf(made)));
  }

  private tableFor({ owner, part }: Input): Span | undefined {
    const { strings } = this.formula;
    if (owner instanceof StringRanks) return RANKS;
    if (owner instanceof ValueList) return tableOfList(owner, strings);
    // The inputs of time zones and of gates depend on the rows, and are added before each job.
    if (!(owner instanceof LookupTable)) return undefined;
    // Its values and its validity are two inputs, and the table is made once for both.
    const table = this.lookups?.get(owner) ?? this.tableOfLookup(owner);
    return part === 'table' ? table.values : table.validity;
  }

  private tableOfLookup(owner: LookupTable): Chunk<Span> {
    const { column } = owner.source;
    if (column.validityCheck) this.checks.push(column.validityCheck);
    const encoding = encodingOf({ ...column.encoding, index: undefined });
    const reader = new ColumnReader(
      encoding,
      this.unnumbered.readerFor('the array', this.formula.strings, true),
    );
    const table = reader.tableOfColumn('lookup: the array', column);
    (this.lookups ??= new Map()).set(owner, table);
    return table;
  }
}
