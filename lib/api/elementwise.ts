// Turns a row of the table of operations into an eager function.

import { typeError } from '../core/arguments';
import { TABLE, type Policy, type Row, type RowName } from '../core/operations';
import { isScalar } from '../core/scalars';
import { isDecimal, isElement } from '../core/value-types';
import { Node, type Term } from '../program/terms';
import { ON_DECIMALS, operate, optionsOf } from '../program/typing/arithmetic';
import { bounded } from '../program/typing/bounds';
import { compare, COMPARISONS, type Comparison } from '../program/typing/comparisons';
import { valueOf } from '../program/typing/literals';
import { orNull } from '../program/typing/logic';
import { round } from '../program/typing/rounding';
import { eager } from './eager';
import { firstResult, type Finish, type OwnOption, type Planning } from './planning';

const isScalarTerm = (x: Term): boolean => x.type === 'literal';

/** Beside integers and floats, a scalar is a number that fits their type, and never text. */
function requireNumbers({ where, adapter, operands }: Planning, row: Row): void {
  const text = operands.find((x) => isScalarTerm(x) && !isScalar(valueOf(x)));
  if (text) throw adapter.notAnOperand(`${where}: ${text.label}`, valueOf(text), true);
  if (operands.some((x, i) => !isScalarTerm(x) && row.operands[i] === 'T')) return;
  const which = row.operands.lastIndexOf('T') > 0 ? 'an operand' : operands[0].label;
  throw typeError(`${where}: ${which} must be ${adapter.noun}, to give the element type`);
}

function resultOf(planning: Planning, name: RowName, policy: Policy): Term {
  const { where, adapter, call, operands, parameters, options } = planning;
  const { scale, rounding } = options;
  const [x, y] = operands;
  const columns = operands.filter((operand) => !isScalarTerm(operand));
  const isPlain = columns.every(({ type }) => isElement(type)) && scale === undefined;
  if (isPlain) requireNumbers(planning, TABLE[name]);
  else if (columns.length === 0) throw typeError(`${where}: an operand must be ${adapter.noun}`);

  if (name === 'round' && (parameters.length > 0 || isDecimal(x.type)))
    return round(call, x, parameters[0], parameters[1]);
  const hasOneType = columns.every(({ type }) => type === columns[0].type);
  if (COMPARISONS.includes(name as Comparison) && !(isPlain && hasOneType))
    return compare(call, name as Comparison, x, y);
  if (policy === 'checked' && !isPlain && ON_DECIMALS.has(name))
    return orNull(call, operate(call, name, 'throwing', operands, { scale, rounding }));
  return operate(call, name, policy, operands, { scale, rounding });
}

/** Combining conditions bit by bit, with each other or with 0 or 1, gives a condition. */
function givesMask(name: RowName, operands: Term[]): boolean {
  const isCondition = (x: Term): boolean => x.isMask ?? (valueOf(x) as number) <= 1;
  return ['bitAnd', 'bitOr', 'bitXor'].includes(name) && operands.every(isCondition);
}

function plan(planning: Planning, name: RowName, policy: Policy): Finish {
  const { formula, call, operands, names, options } = planning;
  let result = resultOf(planning, name, policy);
  if (options.bounds !== undefined) result = bounded(call, result, operands, names, options.bounds);
  if (givesMask(name, operands)) result = { ...result, isMask: true };
  if (policy !== 'overflowing') {
    planning.store(result, policy === 'checked' || undefined);
    return firstResult;
  }
  const flags = formula.newOutput('bitmap');
  const node = new Node('apply', result.node.type, { ...result.node, flags });
  formula.storeFlags(flags, planning.store({ ...result, node }));
  return ({ results: [values, overflowed] }) => ({ values, overflowed });
}

/** `round(a, scale, rounding)` is for decimals, and `round(a)` for floats. */
const parametersOfRound = ([, scale, rounding]: unknown[]): number =>
  rounding === undefined && (scale === undefined || typeof scale === 'object') ? 0 : 2;

/** The function for a row. The generated catalogue gives it its type. */
export function define(name: RowName, policy: Policy = 'throwing', where: string = name): never {
  const row: Row = TABLE[name];
  const options: OwnOption[] = policy === 'throwing' && row.result !== 'bool' ? ['bounds'] : [];
  if (policy === 'throwing' || policy === 'checked') options.push(...optionsOf(name));
  return eager({
    name: where,
    operands: row.operands.length,
    takesScalars: true,
    parameters: name === 'round' ? parametersOfRound : undefined,
    options,
    takesOut: true,
    plan: (planning) => plan(planning, name, policy),
  });
}
