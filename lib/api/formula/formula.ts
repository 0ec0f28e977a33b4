// One program in the making, with the columns that it reads and the arrays that it fills.

import { rangeError, typeError } from '../../core/arguments';
import { bytesFor } from '../../columns/bitmaps';
import type { ElementType } from '../../core/element-types';
import type { HostArray } from '../../columns/host-arrays';
import { explain, type Explanation } from '../../program/explanation';
import { Lowering, type Vetting } from '../../program/lowering';
import { exact, withinPrecision } from '../../program/typing/decimals';
import { TOTAL_OPS } from '../../program/format';
import { Dictionary } from '../../columns/dictionary';
import { converted, Invocation, ValueList, type Node, type Term } from '../../program/terms';
import { isDecimal } from '../../core/value-types';
import { newColumn, type ColumnFacts } from '../../runtime/columns';
import {
  operandsOf,
  type Input,
  type Output,
  type RowFailure,
  type Segment,
} from '../../runtime/execution';
import type { Job } from '../../runtime/job';
import { Fixed, type Format, type Part, type Reader } from './format';
import { listInput } from './lookup';
import { Cursor, cut } from './segments';

interface Opened {
  name: string;
  label: string;
  /** By `Slot.part`. */
  wanted: boolean[];
}

/** Where a result is among a program's outputs. */
export interface Stored {
  values: number;
  validity: number | undefined;
}

export class Formula {
  readonly lowering: Lowering;
  /** By `program.newOutput()`. */
  readonly outputTypes: (ElementType | 'bitmap')[] = [];
  private readonly readers = new Map<object, Opened>();
  private fixed: (Input | undefined)[] | undefined;

  /** With no `vet`, it is a formula over rows. */
  constructor(
    readonly where: string,
    readonly format: Format,
    readonly strings = new Dictionary(),
    vet: Vetting = (node) => this.vetRow(node),
  ) {
    this.lowering = new Lowering(strings, vet);
  }

  /** `label` is how errors name the column. */
  open(name: string, label: string, column: unknown, streamed = false): Term {
    const reader = this.format.open(`${this.where}: ${label}`, column, streamed);
    this.readers.set(reader, { name, label, wanted: [] });
    return reader.term;
  }

  /** The node of a term as it is handed over. */
  resultOf(term: Term): Node {
    const type = this.format.resultType(term.type);
    if (!isDecimal(type)) return term.node;
    const call = new Invocation(this.where);
    const value = type === term.type ? term : exact(call, term);
    return converted(withinPrecision(call, value, type), this.format.storageOf(type));
  }

  newOutput(type: ElementType | 'bitmap'): number {
    this.outputTypes.push(type);
    return this.lowering.program.newOutput();
  }

  store(
    name: string | undefined,
    term: Term,
    keepsNulls: boolean,
    node = this.resultOf(term),
  ): Stored {
    const packed = term.type === 'bool' && this.format.packs;
    const values = this.newOutput(packed ? 'bitmap' : node.type);
    const validity = keepsNulls ? this.newOutput('bitmap') : undefined;
    this.lowering.sink(packed ? 'store_bits' : 'store', node, name, { column: values, validity });
    return { values, validity };
  }

  /** New arrays with room for `rows`. If `out` is given, it is the first. */
  newOutputs(
    job: Job,
    rows: number,
    onDevice = false,
    out?: ColumnFacts,
  ): (Output & { column: ColumnFacts })[] {
    return this.outputTypes.map((type, i) => {
      if (out && i === 0) return { column: out, fresh: false };
      const [element, length] =
        type === 'bitmap' ? (['u8', bytesFor(rows)] as const) : [type, rows];
      return { column: newColumn(job, onDevice, element, length), fresh: true };
    });
  }

  /** The `rows` that were kept, copied if that frees the room left for the others. */
  partOf({ values, validity }: Stored, outputs: { column: ColumnFacts }[], rows: number): Part {
    const kept = (output: number): HostArray => {
      const array = outputs[output].column.array as HostArray;
      const length = this.outputTypes[output] === 'bitmap' ? bytesFor(rows) : rows;
      return length === array.length ? array : array.slice(0, length);
    };
    return {
      rows,
      values: kept(values),
      validity: validity === undefined ? undefined : (kept(validity) as Uint8Array),
    };
  }

  /** The inputs that belong to no batch. They come first, since their strings are literals. */
  fixedInputs(): (Input | undefined)[] {
    return (this.fixed ??= this.lowering.slots.map(({ owner, part }) => {
      if (owner instanceof ValueList) return listInput(owner, this.strings);
      if (owner instanceof Fixed) return owner.inputs(this.strings)[part];
      const opened = this.readers.get(owner);
      if (opened) opened.wanted[part] = true;
      return undefined;
    }));
  }

  /** Adds a batch's segments to `segments`, and gives its rows. `place` is such as ` of batch 2`. */
  read(batch: object, segments: Segment[], place = ''): number {
    const { where, format, lowering, strings } = this;
    const sources: (Cursor | Input | undefined)[] = [...this.fixedInputs()];
    const cursors: Cursor[] = [];
    let first = '';
    for (const [reader, { name, label, wanted }] of this.readers) {
      const what = `${where}: ${label}${place}`;
      const cursor = new Cursor(
        (reader as Reader).read(what, format.column(batch, name), wanted, strings),
      );
      if (cursors.push(cursor) === 1) first = label;
      if (cursor.rows !== cursors[0].rows) {
        throw rangeError(
          `${where}: lengths differ (${first} ${cursors[0].rows}, ${label}${place} ${cursor.rows})`,
        );
      }
      lowering.slots.forEach(({ owner }, i) => owner === reader && (sources[i] = cursor));
    }
    const rows = cursors[0]?.rows ?? format.rows(where, batch);
    cut(segments, rows, cursors, lowering.slots, sources);
    return rows;
  }

  /** Closes the columns that were named, as by `const { a, b } = r`, and then not used. */
  dropUnused(): void {
    this.fixedInputs();
    this.readers.forEach(({ wanted }, reader, all) => wanted.length === 0 && all.delete(reader));
  }

  explain(failure: RowFailure): Explanation & { index: number; node: Node } {
    const node = this.lowering.nodes[failure.instruction] as Node;
    const wording = { kind: failure.kind, expression: failure.message };
    const { kind, expression, operands, note } = explain(
      node,
      wording,
      (types) => operandsOf(failure, types),
      this.strings,
    );
    return { kind, expression, operands, note, index: failure.row, node };
  }

  private vetRow({ op, column }: Node): undefined {
    if (TOTAL_OPS.has(op)) {
      throw typeError(
        `${this.where}: ${op}() is a total, which belongs in aggregate, and not inside another total`,
      );
    }
    const owner = column?.owner;
    if (
      owner &&
      !this.readers.has(owner) &&
      !(owner instanceof Fixed || owner instanceof ValueList)
    ) {
      throw typeError(
        `${this.where}: a column from another call was used; take it from this callback's row`,
      );
    }
  }
}

/** A device array among the inputs, which says where the work should run. */
export function homeOf(segments: Segment[]): ColumnFacts | undefined {
  for (const { inputs } of segments) {
    for (const input of inputs) if (input?.column.jobQueue) return input.column as ColumnFacts;
  }
  return undefined;
}
