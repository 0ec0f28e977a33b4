// A table whose columns are on a device, and how formulas read it.

import { LogicError } from '../../core/errors';
import type { Dictionary } from '../../columns/dictionary';
import { Invocation, Node, term, type Term } from '../../program/terms';
import type { ValueType } from '../../core/value-types';
import { storedFacts, type ColumnFacts } from '../../runtime/columns';
import type { DeviceArray } from '../../runtime/device-array';
import type { Input, Segment } from '../../runtime/execution';
import type { Validity } from '../call';
import {
  columnTerm,
  PART,
  placeOf,
  refusing,
  slotOf,
  whole,
  type Format,
  type Reader,
} from './format';

export interface HeldColumn<Array = DeviceArray> {
  type: ValueType;
  nullable: boolean;
  /** For strings, each row's place in `strings`. */
  values: Array;
  strings?: readonly string[];
  validity?: { array: Array; op: Validity['op'] };
}

/** What could not be read as a column keeps its error, for the formula that uses it. */
export type HeldColumns<Array = DeviceArray> = Map<string, HeldColumn<Array> | { error: unknown }>;

export class Uploaded {
  private disposed = false;

  /** With no `held`, it came of a stream with no batches, and has neither rows nor types. */
  constructor(
    private readonly held: HeldColumns | undefined,
    /** A table of no rows in the first format, for results to take after. */
    readonly model?: object,
  ) {}

  get columns(): HeldColumns | undefined {
    if (this.disposed) throw new LogicError('the uploaded table has been disposed', 'ERR_DISPOSED');
    return this.held;
  }

  dispose(): void {
    this.disposed = true;
    for (const column of this.held?.values() ?? []) {
      if ('error' in column) continue;
      column.values.dispose();
      column.validity?.array.dispose();
    }
  }
}

/** The part that has a string's place in the column's own list. */
const PLACES = 3;

class HeldReader implements Reader {
  readonly term: Term;
  private readonly values: Input;
  private readonly validity: Input | undefined;

  constructor(
    what: string,
    private readonly column: HeldColumn,
  ) {
    const { type, nullable, strings, validity } = column;
    const values = storedFacts(what, column.values) as ColumnFacts;
    this.values = whole(values);
    this.validity =
      validity && whole(storedFacts(what, validity.array) as ColumnFacts, values.length);
    const nulls = validity && slotOf(this, PART.validity);
    const load = (part: number): Node =>
      new Node(validity?.op ?? 'load', values.type, {
        column: slotOf(this, part),
        validity: nulls,
      });
    this.term = strings ? this.lookedUp(load(PLACES), nullable) : columnTerm(type, nullable, load);
  }

  /** Each call numbers strings in its own way, so it gets a table from places to its numbers. */
  read(_what: string, _column: unknown, wanted: boolean[], strings: Dictionary): Segment[] {
    const { values, validity, column } = this;
    const number = (text: string): number =>
      wanted[PART.values] ? strings.add(text) : strings.find(text);
    const first = column.strings
      ? whole(placeOf(Uint32Array.from(column.strings, number)))
      : values;
    return [{ rows: values.length, inputs: [first, validity, first, values] }];
  }

  private lookedUp(a: Node, nullable: boolean): Term {
    const blame = new Invocation('upload').blame([term(a.type, a, nullable)], (kind) => ({
      kind,
      expression: 'Index out of range in the strings of an uploaded column',
    }));
    const look = (part: number): Node =>
      new Node('lookup', 'u32', { a, column: slotOf(this, part, false), blame });
    return columnTerm('string', nullable, look);
  }
}

const columnsOf = (batch: object): HeldColumns => (batch as Uploaded).columns as HeldColumns;

/** Reads an Uploaded, and gives results as `results` does. */
export function uploadedFormat(results: Format): Format {
  return {
    ...results,
    isBlank: (batch) => !columnsOf(batch),
    names: (batch) => [...columnsOf(batch).keys()],
    column: (batch, name) => columnsOf(batch)?.get(name),
    open(what, given) {
      const column = given as HeldColumn | { error: unknown };
      return 'error' in column ? refusing(column.error) : new HeldReader(what, column);
    },
    rows(_, batch) {
      const first = [...(columnsOf(batch)?.values() ?? [])].find((column) => 'values' in column);
      return first?.values.length ?? 0;
    },
    table: (where, columns, strings, batch) =>
      results.table(where, columns, strings, (batch as Uploaded | undefined)?.model),
  };
}
