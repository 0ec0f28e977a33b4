// Turns a row of the table into a function, and a call of it into a job.

import { expected, toChoice, toOptions, typeError } from '../core/arguments';
import { attach, columnFacts, newColumn, type Column, type ColumnFacts } from '../runtime/columns';
import type { ElementType } from '../core/element-types';
import { READ, WRITTEN } from '../runtime/binding';
import { bitsOf, isScalar, toElement } from '../core/scalars';
import { toBounds } from './bounds';
import { attachResult, beginCall, OPERAND_NAMES, requireType, type Call } from './call';
import { addMap } from './map';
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

export interface Operation {
  /** Its public name, for errors. */
  where: string;
  rule: string;
  row: Row;
  policy: Policy;
}

export type Options = Partial<
  Record<'queue' | 'out' | 'validity' | 'bounds' | 'rounding', unknown>
>;

const MASKS: Partial<Record<Policy, string>> = { overflowing: 'overflowed', checked: 'validity' };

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
  const names: (keyof Options)[] = ['queue', 'out', 'validity'];
  if (operation.policy === 'throwing' && result !== 'bool') names.push('bounds');
  if (rounds) names.push('rounding');

  const call = async (...args: unknown[]): Promise<unknown> =>
    apply(operation, args, toOptions(operation.where, args[operands.length], names));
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

/** The mask of `overflowing` or `checked`. Kernels flip its bits in whole 32-bit words. */
function attachMask({ job, length, onDevice }: Call, policy: Policy): [Column, number] {
  const [bytes, padded] = [Math.ceil(length / 8), Math.ceil(length / 32) * 4];
  const mask = newColumn(job, onDevice, 'u8', onDevice ? bytes : padded);
  const region = attach(job, mask, WRITTEN, padded);
  job.fill(region, policy === 'checked' ? 0xff : 0);
  return [onDevice ? mask.array : (mask.array as Uint8Array).subarray(0, bytes), region];
}

/** With `checkOnly` and no `out`, nothing is written, and the result is the first operand. */
export async function apply(
  operation: Operation,
  args: unknown[],
  options: Options,
  checkOnly = false,
): Promise<unknown> {
  const { where, rule, row, policy } = operation;
  const [columns, type] = readOperands(operation, args);
  const resultType = typeOfSlot(row.result, type);
  const scalars = row.operands.map((slot, i) => {
    if (columns[i]) return 0n;
    const [what, own] = [
      `${where}: ${OPERAND_NAMES[columns.length - 1][i]}`,
      typeOfSlot(slot, type),
    ];
    return bitsOf(own, toElement(what, own, args[i]));
  });
  const bounds =
    options.bounds === undefined
      ? undefined
      : toBounds(`${where}: bounds`, resultType, options.bounds);
  const rounding =
    options.rounding === undefined
      ? undefined
      : toChoice(`${where}: rounding`, options.rounding, ROUNDINGS);

  const call = beginCall(
    where,
    columns.filter((column) => column !== undefined),
    options,
    resultType,
  );
  const { job, length } = call;
  const arrays = columns.map((column) => (column ? attach(job, column, READ) : job.absent));
  const [values, result] = checkOnly && !call.out ? [columns[0]] : attachResult(call, resultType);
  const maskName = MASKS[policy];
  const [mask, flags] = maskName ? attachMask(call, policy) : [];
  const validity = call.hasNulls ? call.validity : undefined;
  const note = (operands: unknown[]): string =>
    operands.map((x) => (Object.is(x, -0) ? '-0' : x)).join(row.symbol ? ` ${row.symbol} ` : ', ') +
    (bounds ? `, with bounds ${bounds[0]} to ${bounds[1]}` : '');

  addMap(job, {
    rule,
    row,
    type,
    length,
    arrays,
    scalars,
    result,
    validity,
    flags,
    policy,
    rounding,
    bounds,
    note,
  });
  await job.run();
  return maskName ? { values: values?.array, [maskName]: mask } : values?.array;
}
