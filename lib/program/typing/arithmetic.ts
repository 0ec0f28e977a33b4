// Applies an element-wise operation to terms: settles their types, and builds the result's node.

import { toChoice, toOptions, typeError } from '../../core/arguments';
import type { ElementType } from '../../core/element-types';
import {
  ROUNDINGS,
  ruleOf,
  TABLE,
  typeOfRole,
  typesUnder,
  type Policy,
  type Row,
  type RowName,
} from '../../core/operations';
import { Node, term, type Invocation, type Term } from '../terms';
import { isDecimal, isTime } from '../../core/value-types';
import { aligned, exact, scaled, signed, toScaling } from './decimals';
import { hasText, settle, together } from './literals';
import { onTimes } from './time';
import { nameOf, typesDiffer, unsupported } from './wording';

const RULE_NAMES = new Map(
  Object.entries<Row>(TABLE).map(([name, row]) => [name, ruleOf(name, row)]),
);
const SCALED = ['mul', 'div', 'mulDiv'];
const ALIGNED = ['add', 'sub', 'mod', 'least', 'greatest'];

/** The operations that take decimals. */
export const ON_DECIMALS: ReadonlySet<string> = new Set([...SCALED, ...ALIGNED, 'neg', 'abs']);

/** Which of the options `scale` and `rounding` an operation accepts. */
export const optionsOf = (name: string): ('scale' | 'rounding')[] =>
  [...SCALED, 'dot', 'mean'].includes(name) ? ['scale', 'rounding'] : [];

export type ResultOptions = Partial<Record<'scale' | 'rounding', unknown>>;

function onDecimals(
  call: Invocation,
  name: string,
  operands: Term[],
  { scale, rounding }: ResultOptions,
): Term {
  const [x, y, z] = operands.map((operand) => exact(call, operand));
  if (!y) return signed(call, name, x);
  if (ALIGNED.includes(name)) return aligned(call, name, x, y);
  if (name === 'mul' && scale === undefined && rounding === undefined) {
    return scaled(call, 'multiplication', [x, y]);
  }
  const to = toScaling(call.name, scale, rounding);
  if (name === 'div') return scaled(call, 'division', [x, undefined, y], to);
  return scaled(call, z ? 'mulDiv' : 'multiplication', [x, y, z], to);
}

function onElements(
  call: Invocation,
  name: RowName,
  policy: Policy,
  given: Term[],
  options: ResultOptions,
): Term {
  const row: Row = TABLE[name];
  const counted = row.operands[1] !== undefined && row.operands[1] !== 'T';
  const floatsOnly = row.types[0] === 'f32' && given.every(({ type }) => type === 'literal');
  const own = (counted ? [given[0]] : given).map((x) => (floatsOnly ? settle(call, x, 'f64') : x));
  const types = typesUnder(policy, row);
  const requireSupported = ({ type }: Term): void => {
    if (!types.includes(type as ElementType)) throw unsupported(call, type, types.join(', '));
  };
  // A literal would take the type of this operand, and be refused in words about itself.
  const model = own.find((x) => x.type !== 'literal');
  if (model) requireSupported(model);
  const operands = together(call, own, true);
  requireSupported(operands[0]);
  const type = operands[0].type as ElementType;
  const other = operands.find((x) => x.type !== type);
  if (other) throw typesDiffer(call, model ?? operands[0], other);
  if (counted) {
    const wanted = typeOfRole(row.operands[1], type);
    const count = settle(call, given[1], wanted);
    if (count.type !== wanted) {
      const what = `${call.name}: ${count.label ?? 'the count'}`;
      throw typeError(`${what} must hold ${wanted} (got ${nameOf(count.type)})`);
    }
    operands.push(count);
  }
  if (options.rounding !== undefined && !row.rounds) {
    throw typeError(`${call.name}: rounding goes with a scale, which makes the result a decimal`);
  }

  const result = typeOfRole(row.result, type);
  const mayFail =
    row.result !== 'bool' && (policy === 'throwing' || name === 'div' || name === 'mod');
  const node = new Node('apply', result, {
    rule: RULE_NAMES.get(name),
    a: operands[0].node,
    b: operands[1]?.node,
    c: operands[2]?.node,
    policy,
    rounding: row.rounds
      ? toChoice(`${call.name}: rounding`, options.rounding ?? 'toward_zero', ROUNDINGS)
      : undefined,
    blame: mayFail ? call.blame(operands, undefined, row.symbol) : undefined,
  });
  return term(
    row.result === 'bool' ? 'bool' : result,
    node,
    policy === 'checked' || operands.some((x) => x.nullable),
    row.result === 'wide' ? operands[0].bound + operands[1].bound : undefined,
  );
}

export function operate(
  call: Invocation,
  name: RowName,
  policy: Policy,
  operands: Term[],
  given?: unknown,
): Term {
  const options = given === undefined ? {} : toOptions(call.name, given, optionsOf(name));
  if (policy === 'throwing' && ON_DECIMALS.has(name)) {
    if (operands.some(({ type }) => isTime(type))) {
      toOptions(call.name, given, []);
      return onTimes(call, name, operands);
    }
    if (options.scale !== undefined || operands.some((x) => isDecimal(x.type) || hasText(x))) {
      return onDecimals(call, name, operands, options);
    }
  }
  return onElements(call, name, policy, operands, options);
}
