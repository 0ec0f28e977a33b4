// Turns a row of the table into a function, and a call of it into a program.

import { expectedArray, refuseExtra, toOptions } from '../core/arguments';
import { FACTS } from '../core/element-types';
import type { Policy, RowName } from '../core/operations';
import { isScalar } from '../core/scalars';
import { columnFacts, decimalTypeOf, storedFacts, type ColumnFacts } from '../runtime/columns';
import { isMask, setMask } from '../runtime/masks';
import {
  Application,
  operationFor,
  optionNames,
  type Operation,
  type Options,
} from './application';
import { Call, COMMON_OPTIONS, hasScale, OPERAND_NAMES } from './call';
import { decimals } from './late';

const BITMAPS: Partial<Record<Policy, string>> = { overflowing: 'overflowed', checked: 'validity' };

/** The function for a row. The generated catalogue gives it its type. */
export function define(name: RowName, policy?: Policy, where?: string): never {
  const operation = operationFor(name, policy, where);
  const { operands } = operation.row;
  const names = [...COMMON_OPTIONS, 'out' as const, ...optionNames(operation)];

  const call = async (...args: unknown[]): Promise<unknown> => {
    if (needsExactRules(name, operation, args)) {
      return decimals().operateExactly(operation.where, name, operation.policy, args);
    }
    refuseExtra(operation.where, args, operands.length + 1);
    return apply(operation, args, toOptions(operation.where, args[operands.length], names));
  };
  return Object.defineProperty(call, 'name', { value: operation.where }) as never;
}

function comparesAcrossTypes({ where, row }: Operation, args: unknown[]): boolean {
  if (row.result !== 'bool' || row.operands.length !== 2) return false;
  if (isScalar(args[0]) || isScalar(args[1])) return false;
  const [a, b] = OPERAND_NAMES[1].map((side, i) => storedFacts(`${where}: ${side}`, args[i])?.type);
  return a !== undefined && b !== undefined && a !== b && !FACTS[a].float && !FACTS[b].float;
}

function needsExactRules(name: RowName, operation: Operation, args: unknown[]): boolean {
  const { row, policy } = operation;
  const { length } = row.operands;
  for (let i = 0; i < length; i++) {
    if (decimalTypeOf(args[i])) return decimals().hasExactForm(name, policy);
  }
  if (hasScale(args[length]) && decimals().takesScale(name, policy)) return true;
  return comparesAcrossTypes(operation, args) && decimals().hasExactForm(name, policy);
}

function readOperands({ where, row }: Operation, args: unknown[]): (ColumnFacts | undefined)[] {
  return OPERAND_NAMES[row.operands.length - 1].map((name, i) => {
    const column = isScalar(args[i]) ? undefined : columnFacts(`${where}: ${name}`, args[i]);
    if (column || isScalar(args[i])) return column;
    throw expectedArray(
      `${where}: ${name}`,
      'a typed array, a DeviceArray, a number or a bigint',
      args[i],
    );
  });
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
  const { where, policy } = operation;
  const columns = readOperands(operation, args);
  const application = new Application(operation, columns, args, options, 'an array');
  const { resultType } = application;
  const arrays = columns.filter((column) => column !== undefined);
  const call = new Call(where, arrays, options, resultType);
  const { program } = call;
  const bitmapName = BITMAPS[policy];
  const bitmap = bitmapName ? call.newBitmap() : undefined;
  const flags = policy === 'overflowing' ? bitmap?.output : undefined;
  const value = application.emit(program, (i) => call.load(columns[i] as ColumnFacts), flags);

  let values: unknown = args[0];
  if (checkOnly && !call.out) {
    program.emit('check', resultType, { a: value });
  } else {
    const mask = resultType === 'u8' && givesMask(operation, args);
    values = call.store(value, policy === 'checked' ? bitmap?.output : undefined);
    if (mask) setMask(values as object, true);
  }
  const result = bitmapName ? { values, [bitmapName]: bitmap?.array } : values;
  return call
    .run(application.types, (operands, failure) => application.describe(operands, failure))
    .then(() => result);
}
