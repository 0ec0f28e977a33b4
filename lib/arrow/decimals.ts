// `add` and `sub` of Decimal128 vectors at one scale, which keep their type where a formula would add
// a digit. This is i128 arithmetic on unscaled values, with the precision as its bounds.

import type { Decimal } from 'apache-arrow';
import { operationFor, type Options } from '../api/application';
import { OPERAND_NAMES } from '../api/call';
import { expected, rangeError, typeError } from '../core/arguments';
import { failureAt, KIND, outOfRange, type UnlocatedFailure } from '../core/failures';
import { powerOfTen } from '../program/typing/literals';
import { operandsOf, type RowFailure } from '../runtime/execution';
import { VectorCall } from './call';
import { decimalWidth, nameOf, precisionOf } from './data-types';
import { isChunked, type Chunked } from './readers';

export const isDecimal128 = (value: unknown): value is Chunked & { type: Decimal } =>
  isChunked(value) && decimalWidth(value.type) === 128;

export const asUnscaled = (vector: Chunked): Chunked => {
  const { type, data } = vector;
  return { type, data, unscaled: vector };
};

/** The greatest unscaled value. */
export const limitOf = (where: string, type: Decimal): bigint =>
  powerOfTen(precisionOf(where, type)) - 1n;

/** The type of the operand with the most digits. Undefined if the rules of formulas apply. */
export function keptType(operands: unknown[]): Decimal | undefined {
  const types = operands.filter(isDecimal128).map(({ type }) => type);
  const others = operands.filter((operand) => typeof operand === 'bigint').length;
  if (
    types.length + others < operands.length ||
    types.some(({ scale }) => scale !== types[0].scale)
  )
    return undefined;
  return types[1]?.precision > types[0]?.precision ? types[1] : types[0];
}

/** 1 could be meant as 1.00, or as 0.01 like the bigint. */
export function refuseNumbers(where: string, operands: unknown[]): void {
  const at = operands.findIndex((operand) => typeof operand === 'number');
  if (at < 0) return;
  const wanted = "a bigint, which is unscaled, or a string such as '1.00', beside a decimal";
  throw expected(`${where}: ${OPERAND_NAMES[1][at]}`, wanted, operands[at]);
}

export function refuseBounds(where: string, { bounds }: Options): void {
  if (bounds !== undefined)
    throw typeError(`${where}: decimals take no bounds, since their precision is their bounds`);
}

function failureOf(name: 'add' | 'sub', type: Decimal, failure: RowFailure): UnlocatedFailure {
  const [a, b] = operandsOf(failure, ['i128', 'i128']) as bigint[];
  const limit = limitOf(name, type);
  const facts = {
    index: failure.row,
    operands: [a, b],
    note: `${a} ${name === 'add' ? '+' : '-'} ${b}, unscaled`,
  };
  if ([a, b].some((operand) => operand < -limit || operand > limit)) {
    return { ...facts, kind: KIND.domain, expression: `${nameOf(type)} value out of range` };
  }
  const [exact, noun] = name === 'add' ? [a + b, 'addition'] : [a - b, 'subtraction'];
  return { ...facts, ...outOfRange(exact, `${nameOf(type)} ${noun}`) };
}

export function keepingType(
  name: 'add' | 'sub',
  type: Decimal,
  operands: unknown[],
  options: Options,
): Promise<unknown> {
  refuseBounds(name, options);
  const limit = limitOf(name, type);
  const call = new VectorCall(
    name,
    operands.map((x) => (isChunked(x) ? asUnscaled(x) : x)),
    options,
    true,
  );
  operands.forEach((scalar, i) => {
    if (typeof scalar !== 'bigint' || (scalar >= -limit && scalar <= limit)) return;
    throw rangeError(`${call.what(i)} has too many digits for ${nameOf(type)} (got ${scalar})`);
  });
  const explain = (failure: RowFailure): Error =>
    failureAt(call.job.site, failureOf(name, type, failure));
  return call.apply(operationFor(name), { bounds: [-limit, limit] }, { type, explain });
}
