// Turns a row of the table into a function, and a call of it into a program.

import { expected, toChoice, toOptions, typeError } from '../core/arguments';
import type { ElementType } from '../core/element-types';
import {
  ROUNDINGS,
  ruleOf,
  TABLE,
  typeOfSlot,
  typesUnder,
  type Policy,
  type Row,
  type RowName,
} from '../core/operations';
import { isScalar, toBounds, toElement, type Bounds } from '../core/scalars';
import { columnFacts, type ColumnFacts } from '../runtime/columns';
import { isMask, setMask } from '../runtime/masks';
import { Call, COMMON_OPTIONS, OPERAND_NAMES, requireType } from './call';
import { needsExactRules, operateExactly } from './decimals';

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

const BITMAPS: Partial<Record<Policy, string>> = { overflowing: 'overflowed', checked: 'validity' };

export function operationFor(
  name: RowName,
  policy: Policy = 'throwing',
  where: string = name,
): Operation {
  return { where, rule: ruleOf(name, TABLE[name]), row: TABLE[name], policy };
}

/** The function for a row. The generated catalogue gives it its type. */
export function define(name: RowName, policy?: Policy, where?: string): never {
  const operation = operationFor(name, policy, where);
  const { operands, rounds, result } = operation.row;
  const names: (keyof Options)[] = [...COMMON_OPTIONS, 'out'];
  if (operation.policy === 'throwing' && result !== 'bool') names.push('bounds');
  if (rounds) names.push('rounding');

  const call = async (...args: unknown[]): Promise<unknown> =>
    needsExactRules(name, operation.policy, args)
      ? operateExactly(operation.where, name, operation.policy, args)
      : apply(operation, args, toOptions(operation.where, args[operands.length], names));
  return Object.defineProperty(call, 'name', { value: operation.where }) as never;
}

/** The operands that are arrays, by position, and the type that the operation runs at. */
function readOperands(
  { where, row, policy }: Operation,
  args: unknown[],
): [(ColumnFacts | undefined)[], ElementType] {
  const names = OPERAND_NAMES[row.operands.length - 1];
  const columns = names.map((name, i) => {
    const column = isScalar(args[i]) ? undefined : columnFacts(`${where}: ${name}`, args[i]);
    if (column || isScalar(args[i])) return column;
    throw expected(
      `${where}: ${name}`,
      'a typed array, a DeviceArray, a number or a bigint',
      args[i],
    );
  });
  const first = columns.findIndex((column, i) => column && row.operands[i] === 'T');
  const type = columns[first]?.type;
  if (!type) {
    const which = row.operands.lastIndexOf('T') > 0 ? 'an operand' : names[0];
    throw typeError(`${where}: ${which} must be an array, to give the element type`);
  }
  requireType(where, type, typesUnder(policy, row));

  columns.forEach((column, i) => {
    const slot = row.operands[i];
    if (!column || column.type === typeOfSlot(slot, type)) return;
    if (slot !== 'T') throw typeError(`${column.what} must hold ${slot} (got ${column.type})`);
    const types = `${names[first]} ${type}, ${names[i]} ${column.type}`;
    throw typeError(`${where}: types differ (${types}); nothing is promoted, so cast one first`);
  });
  return [columns, type];
}

function describe({ symbol }: Row, operands: unknown[], bounds: Bounds | undefined): string {
  const listed = operands.map((x) => (Object.is(x, -0) ? '-0' : x));
  const limits = bounds ? `, with bounds ${bounds[0]} to ${bounds[1]}` : '';
  return listed.join(symbol ? ` ${symbol} ` : ', ') + limits;
}

const KEEPS_MASKS = new Set(['bit_and', 'bit_or', 'bit_xor', 'identity']);

/** A predicate gives a mask, and so does combining or copying masks. */
function givesMask({ rule, row }: Operation, args: unknown[]): boolean {
  if (row.result === 'bool') return true;
  const isCondition = (x: unknown): boolean => (isScalar(x) ? x <= 1 : isMask(x as object));
  return KEEPS_MASKS.has(rule) && row.operands.every((_, i) => isCondition(args[i]));
}

/**
 * Throws for a bad argument. With `checkOnly` and no `out`, nothing is written, and the result is
 * the first operand.
 */
export function apply(
  operation: Operation,
  args: unknown[],
  options: Options,
  checkOnly = false,
): Promise<unknown> {
  const { where, rule, row, policy } = operation;
  const [columns, type] = readOperands(operation, args);
  const resultType = typeOfSlot(row.result, type);
  const types = row.operands.map((slot) => typeOfSlot(slot, type));
  const names = OPERAND_NAMES[types.length - 1];
  const scalars = types.map((own, i) =>
    columns[i] ? 0 : toElement(`${where}: ${names[i]}`, own, args[i]),
  );
  const bounds =
    options.bounds === undefined
      ? undefined
      : toBounds(`${where}: bounds`, resultType, options.bounds);
  const rounding =
    options.rounding === undefined
      ? undefined
      : toChoice(`${where}: rounding`, options.rounding, ROUNDINGS);

  const arrays = columns.filter((column) => column !== undefined);
  const call = new Call(where, arrays, options, resultType);
  const { program } = call;
  const [a, b, c] = columns.map((column, i) =>
    column ? call.load(column) : program.constant(types[i], scalars[i]),
  );
  const low = bounds && program.constant(resultType, bounds[0]);
  const high = bounds && program.constant(resultType, bounds[1]);
  const bitmapName = BITMAPS[policy];
  const bitmap = bitmapName ? call.newBitmap() : undefined;
  const column = policy === 'overflowing' ? bitmap?.output : undefined;
  const fields = { a, b, c, rule, policy, rounding, low, high, column };
  const value = program.emit('apply', resultType, fields);

  let values: unknown = args[0];
  if (checkOnly && !call.out) {
    program.emit('check', resultType, { a: value });
  } else {
    const mask = resultType === 'u8' && givesMask(operation, args);
    values = call.store(value, policy === 'checked' ? bitmap?.output : undefined);
    if (mask) setMask(values as object, true);
  }
  const result = bitmapName ? { values, [bitmapName]: bitmap?.array } : values;
  return call.run(types, (operands) => describe(row, operands, bounds)).then(() => result);
}
