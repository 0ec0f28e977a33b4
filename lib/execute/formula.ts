// The one builder of programs. An eager call and a table's formula each make one of these, and a Run
// carries it out. It holds no rows, so it can be run any number of times.

import { BITS, encodingOf, flatShape, type Shape } from '../columns/column';
import { typeError } from '../core/arguments';
import type { CallSite } from '../core/call-site';
import { unscaledTypeOf } from '../core/decimal-type';
import type { ElementType } from '../core/element-types';
import { isDecimal, type ValueType } from '../core/value-types';
import { explain, explainListed, type Explanation } from '../program/explanation';
import { TOTAL_OPS } from '../program/format';
import { Lowering, type Substitute } from '../program/lowering';
import { Made } from '../program/made';
import {
  converted,
  Invocation,
  term as termOf,
  type Blame,
  type Node,
  type Term,
} from '../program/terms';
import { Field } from '../program/typing/columns';
import { exact, withinPrecision } from '../program/typing/decimals';
import { keyNode } from '../program/typing/totals';
import { ZoneInput, type ZoneUse } from '../program/zone-tables';
import { listedIn, operandsOf, type RowFailure } from '../runtime/execution';
import type { Gate } from './gate';
import { Numbering } from './strings/numbering';

/** How results are handed over. */
export interface ResultForm {
  readonly shapeOf: (type: ValueType) => Shape;
  /** A single time is ISO text, as the element of a TimeArray is, and not its count of units. */
  readonly timesAsText: boolean;
}

/** An array that the program fills. */
export interface OutputArray {
  type: ElementType | 'bitmap';
  /** It belongs to strings, which exist only on the host. */
  onHost: boolean;
}

/** A column that the program makes. `values` and `validity` are positions among the outputs. */
export interface Stored extends Shape {
  nullable: boolean;
  values: number;
  validity: number | undefined;
}

export interface FailedRow extends Explanation {
  index: number;
  /** The name of the result that was being computed. */
  output: string | undefined;
  /** Where the user wrote the operation that failed, if that was noted. */
  site: CallSite | undefined;
}

export class Formula {
  readonly lowering: Lowering;
  /** By `program.newOutput()`. */
  readonly outputs: OutputArray[] = [];
  readonly stored: Stored[] = [];
  /** If it is cleared, text that is not UTF-8 fails no row, and is stored as INVALID_TEXT. */
  checksText = true;
  /** In the order of their steps. */
  readonly gates: Gate[] = [];
  private readonly borrowed: Field[] = [];
  private readonly opened = new Set<object>();
  private used: Field[] | undefined;
  private zoneUses: ZoneUse[] | undefined;

  /** A total is out of place in it, unless `substitute` gives something else for that. */
  constructor(
    readonly where: string,
    readonly form: ResultForm,
    readonly strings = new Numbering(where),
    substitute?: Substitute,
  ) {
    this.lowering = new Lowering(strings, (node) => substitute?.(node) ?? this.refuseStrays(node));
  }

  /** The columns that the finished program reads. One that was opened and never used is left out. */
  get fields(): Field[] {
    const owners = (): object[] => this.lowering.inputs.map(({ owner }) => owner);
    this.used ??= [...new Set([...owners(), ...this.borrowed])].filter((x) => x instanceof Field);
    return this.used;
  }

  /** Where the finished program reads the offsets of time zones, in its own order. */
  get zones(): ZoneUse[] {
    this.zoneUses ??= [
      ...new Set(
        this.lowering.inputs.flatMap(({ owner }) =>
          owner instanceof ZoneInput ? [owner.use] : [],
        ),
      ),
    ];
    return this.zoneUses;
  }

  /** The parameters are those of a Field. */
  open(label: string, shape: Shape & { nullable: boolean }, hasValidity: boolean): Field {
    const encoding = this.checksText
      ? shape.encoding
      : encodingOf({ ...shape.encoding, utf8: false });
    const field = new Field(
      label,
      { type: shape.type, nullable: shape.nullable, encoding },
      hasValidity,
    );
    this.opened.add(field);
    return field;
  }

  /** Counts a column among its `fields`, although it is a later program that reads it. */
  alsoRead(field: Field): void {
    this.borrowed.push(field);
  }

  resultShape(term: Term): Shape {
    return this.form.shapeOf(term.isMask ? 'bool' : term.type);
  }

  /** The node that gives a term's values in `shape`, and fails where a decimal does not fit that. */
  fitted(term: Term, { type, encoding: { element } } = this.resultShape(term)): Node {
    if (!isDecimal(type)) return term.node;
    const call = new Invocation(this.where);
    const value = withinPrecision(call, isDecimal(term.type) ? term : exact(call, term), type);
    const hasRoom = element === 'i128' || unscaledTypeOf(type) === element;
    return converted(value, element, hasRoom ? undefined : call.blame([term]));
  }

  newOutput(type: OutputArray['type'], onHost = false): number {
    this.outputs.push({ type, onHost });
    return this.lowering.program.newOutput();
  }

  /** Adds a result. Without `keepsNulls`, a null is written as 0. */
  store(
    name: string | undefined,
    term: Term,
    keepsNulls: boolean,
    shape = this.resultShape(term),
    node = this.fitted(term, shape),
  ): Stored {
    const packed = shape.encoding.load === 'load_bits';
    const onHost = shape.type === 'string' || shape.type === 'unknown';
    const values = this.newOutput(packed ? 'bitmap' : node.type, onHost);
    const validity = keepsNulls ? this.newOutput('bitmap', onHost) : undefined;
    this.lowering.sink(packed ? 'store_bits' : 'store', node, name, { column: values, validity });
    const { type, encoding } = shape;
    const stored = { type, encoding, nullable: keepsNulls && term.nullable, values, validity };
    this.stored.push(stored);
    return stored;
  }

  /** Adds a node's elements as a result, for the call's own use. */
  hold(node: Node): void {
    const { type, canBeNull } = node;
    this.store(undefined, termOf(type, node, canBeNull), canBeNull, flatShape(type), node);
  }

  /** Adds as a result the bitmap that an `apply` writes to `flags`, null where `values` is. */
  storeFlags(flags: number, { nullable, validity }: Stored): void {
    this.stored.push({ type: 'bool', encoding: BITS, nullable, values: flags, validity });
  }

  explain(failure: RowFailure): FailedRow {
    const { nodes, names } = this.lowering;
    const node = nodes[failure.instruction] as Node;
    const [{ strings }, { timesAsText }, listed] = [this, this.form, node.blame?.listed];
    const { kind, expression, operands, note } = listed
      ? explainListed(
          node.blame as Blame,
          listedIn(
            failure,
            listed.map((term) => keyNode(term).type),
          ),
          strings,
          timesAsText,
        )
      : explain(
          node,
          { kind: failure.kind, expression: failure.message },
          (types) => operandsOf(failure, types),
          strings,
          timesAsText,
        );
    const [output, site] = [names[failure.sink], node.blame?.call.site];
    const { row: index, origin } = failure;
    // A running value carries a failure on to later rows, and the operands are those of the first.
    const carried = origin === index ? '' : `${note && ', '}in row ${origin}`;
    return { kind, expression, operands, note: note + carried, index, output, site };
  }

  private refuseStrays({ op, column }: Node): undefined {
    if (TOTAL_OPS.has(op)) {
      throw typeError(
        `${this.where}: ${op}() is a total, which belongs in aggregate, and not inside another total; ` +
          `for a total in each row, add .over()`,
      );
    }
    const owner = column?.owner;
    if (owner instanceof Field && !(owner instanceof Made) && !this.opened.has(owner)) {
      throw typeError(
        `${this.where}: a column from another call was used; take it from this callback's row`,
      );
    }
  }
}
