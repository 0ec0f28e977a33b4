// A row of the table applied to operands of one element type: the checks of its arguments, and its
// instruction. Arrays and Arrow vectors share it.

import { toChoice, typeError } from '../core/arguments';
import { FACTS, type ElementType } from '../core/element-types';
import {
  castRow,
  ROUNDINGS,
  ruleOf,
  TABLE,
  typeOfRole,
  typesUnder,
  type Policy,
  type Rounding,
  type Row,
  type RowName,
} from '../core/operations';
import { toBounds, toElement, type Bounds } from '../core/scalars';
import type { Program, ValueId } from '../program/program';
import type { RowFailure } from '../runtime/execution';
import { OPERAND_NAMES } from './call';

export interface Operation {
  /** Its public name, for errors. */
  where: string;
  rule: string;
  row: Row;
  policy: Policy;
}

export type Options = Partial<
  Record<'queue' | 'signal' | 'out' | 'validity' | 'bounds' | 'rounding', unknown>
>;

export function operationFor(
  name: RowName,
  policy: Policy = 'throwing',
  where: string = name,
): Operation {
  return { where, rule: ruleOf(name, TABLE[name]), row: TABLE[name], policy };
}

/** The operation of a `cast`. */
export function conversion(from: ElementType, to: ElementType, rounding: unknown): Operation {
  const rounds = rounding !== undefined;
  if (
    rounds &&
    FACTS[to].float &&
    toChoice('cast: rounding', rounding, ROUNDINGS) !== 'half_to_even'
  ) {
    throw typeError(`cast: to ${to} there is only half_to_even rounding`);
  }
  const row =
    from === to ? TABLE.identity : castRow(to, rounds && FACTS[from].float && !FACTS[to].float);
  return { where: 'cast', rule: ruleOf('identity', row), row, policy: 'throwing' };
}

/** The options that an operation has of its own. */
export function optionNames({ row, policy }: Operation): ('bounds' | 'rounding')[] {
  const bounded = policy === 'throwing' && row.result !== 'bool';
  return [
    ...(bounded ? (['bounds'] as const) : []),
    ...(row.rounds ? (['rounding'] as const) : []),
  ];
}

/** By position, the operands that are not scalars. */
type Columns = ({ type: ElementType } | undefined)[];

/** The type that the operation runs at. */
function typeOf({ where, row, policy }: Operation, columns: Columns, noun: string): ElementType {
  const names = OPERAND_NAMES[columns.length - 1];
  const first = columns.findIndex((column, i) => column && row.operands[i] === 'T');
  const type = columns[first]?.type;
  if (!type) {
    const which = row.operands.lastIndexOf('T') > 0 ? 'an operand' : names[0];
    throw typeError(`${where}: ${which} must be ${noun}, to give the element type`);
  }
  const supported = typesUnder(policy, row);
  if (!supported.includes(type)) {
    throw typeError(`${where}: ${type} is not supported (it takes ${supported.join(', ')})`);
  }
  columns.forEach((column, i) => {
    const role = row.operands[i];
    if (!column || column.type === typeOfRole(role, type)) return;
    if (role !== 'T')
      throw typeError(`${where}: ${names[i]} must hold ${role} (got ${column.type})`);
    const types = `${names[first]} ${type}, ${names[i]} ${column.type}`;
    throw typeError(`${where}: types differ (${types}); nothing is promoted, so cast one first`);
  });
  return type;
}

export class Application {
  /** Of the operands. */
  readonly types: ElementType[];
  readonly resultType: ElementType;
  private readonly scalars: (number | bigint | undefined)[];
  private readonly bounds: Bounds | undefined;
  private readonly rounding: Rounding | undefined;

  /** Throws for a bad argument. `noun` is what a column is called, such as `an array`. */
  constructor(
    private readonly operation: Operation,
    columns: Columns,
    args: unknown[],
    { bounds, rounding }: Options,
    noun: string,
  ) {
    const { where, row } = operation;
    const type = typeOf(operation, columns, noun);
    const names = OPERAND_NAMES[columns.length - 1];
    this.resultType = typeOfRole(row.result, type);
    this.types = row.operands.map((role) => typeOfRole(role, type));
    this.scalars = this.types.map((own, i) =>
      columns[i] ? undefined : toElement(`${where}: ${names[i]}`, own, args[i]),
    );
    this.bounds =
      bounds === undefined ? undefined : toBounds(`${where}: bounds`, this.resultType, bounds);
    this.rounding =
      rounding === undefined ? undefined : toChoice(`${where}: rounding`, rounding, ROUNDINGS);
  }

  /** `load` gives the operand at a position. `flags` is the output of `overflowing`. */
  emit(program: Program, load: (position: number) => ValueId, flags?: number): ValueId {
    const { resultType, bounds, rounding } = this;
    const { rule, policy } = this.operation;
    const [a, b, c] = this.scalars.map((scalar, i) =>
      scalar === undefined ? load(i) : program.constant(this.types[i], scalar),
    );
    const low = bounds && program.constant(resultType, bounds[0]);
    const high = bounds && program.constant(resultType, bounds[1]);
    return program.emit('apply', resultType, {
      a,
      b,
      c,
      rule,
      policy,
      rounding,
      low,
      high,
      column: flags,
    });
  }

  /** A failing row's operands, for its message. */
  describe(operands: (number | bigint)[], failure: RowFailure): string {
    const { bounds } = this;
    const { symbol } = this.operation.row;
    const listed = operands.map((x) => (Object.is(x, -0) ? '-0' : x));
    const limits = bounds ? `, with bounds ${bounds[0]} to ${bounds[1]}` : '';
    const culprit = this.outsideBounds(operands, failure);
    const blame = culprit ? `: ${culprit} is outside them` : '';
    return listed.join(symbol ? ` ${symbol} ` : ', ') + limits + blame;
  }

  /** Which value broke the bounds, unless the row failed for another reason. */
  private outsideBounds(
    operands: (number | bigint)[],
    { message }: RowFailure,
  ): string | undefined {
    const { bounds, types, resultType } = this;
    // The one value that checkBounds has needs no name.
    if (!bounds || this.operation.rule === 'identity') return undefined;
    const [min, max] = bounds;
    const at = operands.findIndex((x, i) => types[i] === resultType && !(x >= min && x <= max));
    if (at >= 0) return OPERAND_NAMES[operands.length - 1][at];
    return message.endsWith('out of range') ? 'the result' : undefined;
  }
}
