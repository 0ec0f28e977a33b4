// Binds a formula's inputs to the columns of one batch after another.

import {
  encodingOf,
  spanOver,
  type Chunk,
  type Column,
  type Span,
  type ValidityCheck,
} from '../columns/column';
import type { Dictionary } from '../columns/dictionary';
import { newHostArray } from '../columns/host-arrays';
import { rangeError } from '../core/arguments';
import { ValueList, type Input } from '../program/terms';
import { Field, LookupTable } from '../program/typing/columns';
import { ZoneInput } from '../program/zone-tables';
import type { Segment } from '../runtime/execution';
import { ColumnReader } from './column-reader';
import type { Formula } from './formula';
import { Cursor, cut } from './segments';

/** The owner of a string key's table, which orders the groups. It is empty until the last batch. */
export class StringRanks {
  /** By rank: the string's number. */
  order: Uint32Array = new Uint32Array(0);
}

/** The table of an `is_in`, which must ascend. */
function tableOfList({ type, values }: ValueList, strings: Dictionary): Span {
  let elements = values.map((value) => (typeof value === 'string' ? strings.add(value) : value));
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

export class Reader {
  /** The `validityCheck` of each column that has been read since this was last emptied. */
  readonly checks: ValidityCheck[] = [];
  /** By `formula.fields`. */
  private readonly columns: ColumnReader[];
  /** By input: its column's position among the fields, or else the span that it always has. */
  private readonly sources: (number | Span | undefined)[];
  private lookups: Map<LookupTable, Chunk<Span>> | undefined;

  constructor(private readonly formula: Formula) {
    const { fields, lowering, strings } = formula;
    // A string column that is only compared with literals need not add to the dictionary.
    this.columns = fields.map(
      ({ encoding, term }) =>
        new ColumnReader(encoding, lowering.has(term.node) ? strings.add : strings.find),
    );
    // Tables are read now, so that their strings are in the dictionary before any row's is looked up.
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

  /** Gives the last segment the order of the strings, now that they are all known. */
  complete(last: Segment): void {
    const { lowering, strings } = this.formula;
    const at = lowering.inputs.findIndex(({ owner }) => owner instanceof StringRanks);
    if (at < 0) return;
    const { order, ranks } = strings.sorted();
    (lowering.inputs[at].owner as StringRanks).order = order;
    last.inputs[at] = spanOver(ranks);
  }

  private tableFor({ owner, part }: Input): Span | undefined {
    const { strings } = this.formula;
    // The tables of time zones depend on the rows, and are added before each job.
    if (owner instanceof ZoneInput) return undefined;
    if (owner instanceof ValueList) return tableOfList(owner, strings);
    if (!(owner instanceof LookupTable)) return spanOver((owner as StringRanks).order);
    // Its values and its validity are two inputs, and the table is made once for both.
    const table = this.lookups?.get(owner) ?? this.tableOfLookup(owner);
    return part === 'table' ? table.values : table.validity;
  }

  private tableOfLookup(owner: LookupTable): Chunk<Span> {
    const { column } = owner;
    if (column.validityCheck) this.checks.push(column.validityCheck);
    const encoding = encodingOf({ ...column.encoding, index: undefined });
    const reader = new ColumnReader(encoding, this.formula.strings.add);
    const table = reader.tableOfColumn('lookup: the array', column);
    (this.lookups ??= new Map()).set(owner, table);
    return table;
  }
}
