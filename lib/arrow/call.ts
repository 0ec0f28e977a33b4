// One call of an eager function on vectors.

import type { DataType, Vector } from 'apache-arrow';
import { Application, type Operation, type Options } from '../api/application';
import { explainer, OPERAND_NAMES, type Note } from '../api/call';
import { EagerCall } from '../api/formula/eager';
import type { Part } from '../api/formula/format';
import type { Stored } from '../api/formula/formula';
import { expected } from '../core/arguments';
import { formatDecimal } from '../text/decimal-text';
import type { ElementType } from '../core/element-types';
import { isScalar } from '../core/scalars';
import type { Program } from '../program/program';
import { isLiteral, literal } from '../program/typing/literals';
import type { Term } from '../program/terms';
import { isDecimal, isElement, sameType, type ValueType } from '../core/value-types';
import type { ColumnFacts } from '../runtime/columns';
import type { Outcome, RowFailure } from '../runtime/execution';
import { decimalWidth, isDataType, isDictionary, newDataType, unsupported } from './data-types';
import { ARROW } from './format';
import { classesOf, libraryOf, type Classes } from './library';
import { isChunked, type Chunked } from './readers';
import { chunksOf, commonLengths } from './results';

export const COMMON_OPTIONS = ['queue', 'signal'] as const;

export class VectorCall extends EagerCall {
  /** By position. A scalar has none. */
  readonly terms: (Term | undefined)[];
  private readonly names: string[];
  /** A result takes the classes of the first. */
  private readonly vectors: Chunked[];
  private outputs: { column: ColumnFacts }[] = [];

  /** With `scalars`, an operand may be one. */
  constructor(
    where: string,
    private readonly args: unknown[],
    options: Options,
    scalars = false,
  ) {
    super(where, ARROW, options);
    this.names = OPERAND_NAMES[args.length - 1];
    this.terms = args.map((value, i) => {
      if (isChunked(value)) return this.column(this.names[i], value);
      if (scalars && isLiteral(value)) return undefined;
      throw expected(
        this.what(i),
        scalars ? 'an Arrow vector, a number or a bigint' : 'an Arrow vector',
        value,
      );
    });
    this.vectors = args.filter(isChunked);
  }

  get program(): Program {
    return this.formula.lowering.program;
  }

  /** The vectors hold integers or floats, and nothing else. */
  get isPlain(): boolean {
    return this.terms.every((term) => !term || isElement(term.type));
  }

  what(position: number): string {
    return `${this.where}: ${this.names[position]}`;
  }

  /** Refuses, by Arrow's name for it, any vector whose type is not `wanted`. */
  require(wanted: (type: ValueType) => boolean, takes: string): void {
    const at = this.terms.findIndex((term) => term && !wanted(term.type));
    if (at >= 0)
      throw unsupported(this.what(at), (this.args[at] as Chunked).type, `it takes ${takes}`);
  }

  /** A scalar as a term. Beside decimals a bigint is unscaled, at the scale of the first of them. */
  literal(value: unknown): Term {
    const type = this.terms.find((term) => term && isDecimal(term.type))?.type;
    const isUnscaled = typeof value === 'bigint' && type && isDecimal(type);
    return literal(isUnscaled ? formatDecimal(value, type.scale) : (value as string));
  }

  operands(): Term[] {
    return this.terms.map((term, i) => term ?? this.literal(this.args[i]));
  }

  load(position: number): number {
    return this.formula.lowering.value((this.terms[position] as Term).node);
  }

  /** Runs what has been put in `program`, once `begin` has been called. */
  run(types: ElementType[], note: Note): Promise<Outcome> {
    return this.execute([], explainer(this.job, types, note));
  }

  /** Gives the vector of a term. With `whole`, it has one chunk. */
  async store(term: Term, whole = false): Promise<Vector> {
    const stored = this.formula.store(undefined, term, term.nullable);
    await this.fill();
    return this.vectorOf(this.partOf(stored), term.type, whole);
  }

  /** Applies an operation to integers or floats. With `checkOnly`, it gives nothing. */
  async apply(
    operation: Operation,
    options: Options,
    {
      checkOnly = false,
      type,
      explain,
    }: { checkOnly?: boolean; type?: DataType; explain?: (failure: RowFailure) => Error } = {},
  ): Promise<unknown> {
    const { formula, program, terms, args } = this;
    const { row, policy } = operation;
    const text = args.findIndex((value, i) => !terms[i] && !isScalar(value));
    if (text >= 0)
      throw expected(this.what(text), 'an Arrow vector, a number or a bigint', args[text]);
    const columns = terms as ({ type: ElementType } | undefined)[];
    const application = new Application(operation, columns, args, options, 'a vector');
    const { resultType, types } = application;
    const isCondition = row.result === 'bool';
    const nullable = policy === 'checked' || terms.some((term) => term?.nullable);
    const stored = checkOnly
      ? undefined
      : {
          values: formula.newOutput(isCondition ? 'bitmap' : resultType),
          validity: nullable ? formula.newOutput('bitmap') : undefined,
        };
    const flags = policy === 'overflowing' ? formula.newOutput('bitmap') : undefined;
    const a = application.emit(program, (i) => this.load(i), flags);
    const sink = !stored ? 'check' : isCondition ? 'store_bits' : 'store';
    program.emit(sink, resultType, { a, column: stored?.values, validity: stored?.validity });

    const note: Note = (operands, failure) => application.describe(operands, failure);
    await this.fill(explain ?? ((failure) => explainer(this.job, types, note)(failure)));
    if (!stored) return undefined;
    const part = this.partOf(stored);
    const values = await this.vectorOf(part, type ?? (isCondition ? 'bool' : resultType));
    if (flags === undefined) return values;
    // With a bitmap of its own, since setting an element of a vector writes to that.
    const bits = { ...this.partOf({ ...stored, values: flags }), validity: part.validity?.slice() };
    return { values, overflowed: await this.vectorOf(bits, 'bool') };
  }

  async fill(explain?: (failure: RowFailure) => Error): Promise<void> {
    this.begin();
    const outputs = this.formula.newOutputs(this.job, this.rows);
    this.outputs = outputs;
    await this.execute(outputs, explain);
  }

  /** The type of a result. An operand's own is used again, which needs no search for its library. */
  private async classesFor(type: ValueType | DataType): Promise<[Classes, DataType]> {
    const { vectors } = this;
    const model = vectors.find((vector) => vector.type === type) ?? vectors[0];
    const own = model.type;
    const first = this.terms.find((term) => term) as Term;
    const isPlain = !isDictionary(own) && !decimalWidth(own);
    const keeps = own === type || (isPlain && sameType(type as ValueType, first.type));
    const classes = keeps ? classesOf(model.unscaled ?? model) : undefined;
    if (classes) return [classes, own];
    const arrow = await libraryOf(model.data[0]);
    return [arrow, isDataType(type) ? type : newDataType(arrow, type)];
  }

  /** It has a chunk boundary wherever an operand has one, unless it is `whole`. */
  private async vectorOf(part: Part, type: ValueType | DataType, whole = false): Promise<Vector> {
    const [classes, dataType] = await this.classesFor(type);
    const lengths = whole ? undefined : commonLengths(this.vectors);
    return new classes.Vector(chunksOf(classes, dataType, part, lengths));
  }

  private partOf(stored: Stored): Part {
    return this.formula.partOf(stored, this.outputs, this.rows);
  }
}
