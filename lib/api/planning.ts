// What an eager function is, apart from the kind of data that it is called on: its arguments, and how it
// makes a formula of them.

import { hasValidity, type Column } from '../columns/column';
import { expected, typeError } from '../core/arguments';
import type { CallSite } from '../core/call-site';
import { isDecimal, isTime, sameType } from '../core/value-types';
import { Formula, type Stored } from '../execute/formula';
import type { Literal } from '../program/kinds';
import { Invocation, type Term } from '../program/terms';
import type { Field } from '../program/typing/columns';
import { literal } from '../program/typing/literals';
import { notSupportedHere } from '../runtime/arrays';
import type { TotalColumn } from '../runtime/execution';
import type { Adapter } from './adapter';

/** What errors call the operands, by how many there are. */
export const OPERAND_NAMES = [['the operand'], ['left', 'right'], ['a', 'b', 'c']];

/** The options that change a program. */
export type OwnOption = 'bounds' | 'scale' | 'rounding' | 'type';

export interface Definition {
  /** Its public name, such as `checked.add`. */
  name: string;
  /** How many of the first arguments are operands. */
  operands: number;
  /** An operand may be a scalar. */
  takesScalars?: boolean;
  /** How many arguments lie between the operands and the options. */
  parameters?: (args: unknown[]) => number;
  options: readonly OwnOption[];
  /** It makes a column, which can be written to `out`. */
  takesOut?: boolean;
  /** Builds the formula, or throws for a bad argument. What it returns serves every call like this one. */
  plan(planning: Planning): Finish;
}

/** What a call's run has made. */
export interface Computed {
  args: unknown[];
  /** The stored results, as users get them. */
  results: unknown[];
  totals: TotalColumn[];
  /** Where the call was made, if the plan has asked for it. */
  site: CallSite | undefined;
}

/** Gives what the call resolves to. */
export type Finish = (computed: Computed) => unknown;

export const firstResult: Finish = ({ results }) => results[0];

/** One call's arguments. The formula may depend on everything here but the rows of the columns. */
export interface Arguments {
  operands: (Column | Literal)[];
  parameters: unknown[];
  options: Partial<Record<OwnOption, unknown>>;
  out: Column | undefined;
}

export const isColumn = (operand: Column | Literal): operand is Column =>
  typeof operand === 'object' && 'chunks' in operand;

export class Planning {
  readonly formula: Formula;
  readonly call: Invocation;
  readonly names: readonly string[];
  readonly operands: Term[];
  readonly parameters: Arguments['parameters'];
  readonly options: Arguments['options'];
  /** By operand. A scalar has none. */
  readonly fields: (Field | undefined)[] = [];
  /** Set by a plan whose Finish can throw, which happens after the user's call has left the stack. */
  needsSite = false;
  private readonly out: Column | undefined;

  constructor(
    readonly where: string,
    readonly adapter: Adapter,
    { operands, parameters, options, out }: Arguments,
  ) {
    this.formula = new Formula(where, adapter);
    this.call = new Invocation(where);
    this.names = OPERAND_NAMES[operands.length - 1];
    this.parameters = parameters;
    this.options = options;
    this.out = out;
    this.operands = operands.map((operand, i) => {
      const label = this.names[i];
      if (!isColumn(operand)) return { ...literal(operand), label };
      const field = (this.fields[i] = this.formula.open(label, operand, hasValidity(operand)));
      return { ...field.term, label };
    });
  }

  get hasOut(): boolean {
    return this.out !== undefined;
  }

  /** Makes `term` a result. The first goes to `out`, if that was given. */
  store(term: Term, keepsNulls = this.adapter.hasOwnNulls && term.nullable): Stored {
    const { formula, out } = this;
    if (out) this.requireRoom(term, out);
    return formula.store(undefined, term, keepsNulls, out);
  }

  private requireRoom(term: Term, { type: own, encoding: { element } }: Column): void {
    const what = `${this.where}: out`;
    const { type, encoding } = this.formula.resultShape(term);
    if (isDecimal(type)) {
      if (isDecimal(own) && own.scale === type.scale) return;
      throw expected(what, `decimals of scale ${type.scale}`, String(own));
    }
    if (isTime(type)) {
      if (sameType(own, type)) return;
      throw typeError(`${what} must hold ${String(type)} (got ${String(own)})`);
    }
    if (isDecimal(own) || isTime(own)) throw notSupportedHere(what, own);
    if (element !== encoding.element)
      throw typeError(`${what} must hold ${encoding.element} (got ${element})`);
    if (own === 'bool' && type !== 'bool')
      throw typeError(`${what} is a BoolArray, and the result is not a condition`);
  }
}
