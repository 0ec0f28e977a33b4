// The main API's element-wise functions again, for vectors.

import { operationFor, optionNames, type Operation } from '../api/application';
import * as catalogue from '../api/catalogue';
import { isComparison, takesDecimals } from '../api/formula/eager';
import { refuseExtra, toOptions, typeError } from '../core/arguments';
import type { Policy, RowName } from '../core/operations';
import { optionsOf, round } from '../program/typing/arithmetic';
import { isDecimal, isElement, isInteger, isTime } from '../core/value-types';
import { COMMON_OPTIONS, VectorCall } from './call';
import { decimalWidth } from './data-types';
import { keepingType, keptType, refuseBounds, refuseNumbers } from './decimals';
import { isChunked } from './readers';
import type { Operations } from './types';

function roundDecimals(args: unknown[]): Promise<unknown> {
  refuseExtra('round', args, 4);
  const [a, scale, rounding, options] = args;
  const call = new VectorCall('round', [a], toOptions('round', options, COMMON_OPTIONS));
  return call.store(round(call.invocation, call.operands()[0], scale, rounding));
}

function comparesAcrossTypes(name: string, [a, b]: VectorCall['terms']): boolean {
  return (
    isComparison(name) &&
    a !== undefined &&
    b !== undefined &&
    a.type !== b.type &&
    isInteger(a.type) &&
    isInteger(b.type)
  );
}

function operate(name: RowName, operation: Operation, args: unknown[]): Promise<unknown> {
  const { where, row, policy } = operation;
  if (name === 'round' && isChunked(args[0]) && decimalWidth(args[0].type))
    return roundDecimals(args);
  const operands = row.operands.map((_, i) => args[i]);
  refuseExtra(where, args, operands.length + 1);
  const isExact = takesDecimals(name, policy);
  const names = new Set([
    ...COMMON_OPTIONS,
    ...optionNames(operation),
    ...(isExact ? optionsOf(name) : []),
  ]);
  const options = toOptions(where, args[operands.length], [...names]);
  const adds = name === 'add' || name === 'sub';
  const kept = adds && policy === 'throwing' ? keptType(operands) : undefined;
  if (kept) return keepingType(name as 'add', kept, operands, options);

  const call = new VectorCall(where, operands, options, true);
  const isScaled = options.scale !== undefined || (options.rounding !== undefined && !row.rounds);
  if (!isExact || (call.isPlain && !isScaled && !comparesAcrossTypes(name, call.terms))) {
    call.require(isElement, 'integers and floats');
    if (row.result === 'wide' && call.terms.some((term) => term?.type === 'u64')) {
      throw typeError(`${where}: Uint64 is not supported (Arrow has no unsigned 128-bit type)`);
    }
    return call.apply(operation, options);
  }

  if (!isComparison(name))
    call.require((type) => isElement(type) || isDecimal(type) || isTime(type), 'numbers and times');
  if (!call.terms.some((term) => term)) throw typeError(`${where}: an operand must be a vector`);
  if (adds && call.terms.some((term) => term && isDecimal(term.type)))
    refuseNumbers(where, operands);
  refuseBounds(where, options);
  return call.store(call.operate(name, policy, call.operands(), options));
}

function define(name: RowName, policy: Policy = 'throwing', where: string = name): unknown {
  const operation = operationFor(name, policy, where);
  const call = async (...args: unknown[]): Promise<unknown> => operate(name, operation, args);
  return Object.defineProperty(call, 'name', { value: where });
}

/** A policy's functions, or those of `widening`. */
function family(name: string, members: object): object {
  const entries = Object.keys(members).map((key) => {
    const [row, policy] =
      name === 'widening' ? [name + key[0].toUpperCase() + key.slice(1), 'throwing'] : [key, name];
    return [key, define(row as RowName, policy as Policy, `${name}.${key}`)] as const;
  });
  return Object.freeze(Object.fromEntries(entries));
}

export const OPERATIONS = Object.fromEntries(
  Object.entries(catalogue).map(([name, entry]) => [
    name,
    typeof entry === 'function' ? define(name as RowName) : family(name, entry),
  ]),
) as Operations;
