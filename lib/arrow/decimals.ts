// Decimal128 is i128 arithmetic on unscaled values, with the declared precision as its bounds.

import type { Decimal } from 'apache-arrow';
import { expected, rangeError, typeError } from '../core/arguments';
import { KIND } from '../core/failures';
import { isDataType, isDecimal, nameOf } from './data-types';
import { listTypes, type Input } from './inputs';
import { outOfRange, type PlacelessFailure } from '../core/failures';

/** The greatest unscaled value. */
export function limitOf(where: string, type: Decimal): bigint {
  const { precision } = type;
  if (Number.isInteger(precision) && precision >= 1 && precision <= 38) {
    return 10n ** BigInt(precision) - 1n;
  }
  throw rangeError(`${where}: the precision of ${nameOf(type)} must be from 1 to 38`);
}

/** The result's type: that of the operand with the most digits. */
export function commonDecimal(where: string, inputs: Input[]): Decimal {
  const types = inputs.map(({ vector }) => vector.type);
  if (!types.every(isDecimal)) {
    throw typeError(`${where}: types differ (${listTypes(inputs)}); nothing is promoted`);
  }
  if (types.some(({ scale }) => scale !== types[0].scale)) {
    throw typeError(`${where}: scales differ (${listTypes(inputs)}); nothing is rescaled`);
  }
  return types.reduce((widest, type) => (type.precision > widest.precision ? type : widest));
}

/** The `type` option of a sum of decimals, which gives the total another precision. */
export function totalDecimal(own: Decimal, option: unknown = own): Decimal {
  const isWanted = isDataType(option) && isDecimal(option) && option.bitWidth === 128;
  if (isWanted && option.scale === own.scale) return option;
  const wanted = `a Decimal128 of scale ${own.scale}`;
  if (isDataType(option)) throw typeError(`sum: type must be ${wanted} (got ${nameOf(option)})`);
  throw expected('sum: type', wanted, option);
}

/** A number is refused, because 1 could be meant as 1.00 and would be taken as 0.01. */
export function requireUnscaled(what: string, type: Decimal, scalar: unknown): void {
  if (typeof scalar !== 'bigint') {
    throw expected(what, `a bigint, the unscaled value of a ${nameOf(type)}`, scalar);
  }
  const limit = limitOf(what, type);
  if (scalar >= -limit && scalar <= limit) return;
  throw rangeError(`${what} has too many digits for ${nameOf(type)} (got ${scalar})`);
}

/** Words a failure of the bounds in terms of the decimal type that they stand for. */
export function decimalFailure(
  name: 'add' | 'sub',
  type: Decimal,
  failure: PlacelessFailure,
): PlacelessFailure {
  const [a, b] = failure.operands as bigint[];
  const limit = limitOf(name, type);
  const note = `${a} ${name === 'add' ? '+' : '-'} ${b}, unscaled`;
  if ([a, b].some((operand) => operand < -limit || operand > limit)) {
    return {
      ...failure,
      kind: KIND.domain,
      expression: `${nameOf(type)} value out of range`,
      note,
    };
  }
  const [exact, noun] = name === 'add' ? [a + b, 'addition'] : [a - b, 'subtraction'];
  return { ...failure, ...outOfRange(exact, `${nameOf(type)} ${noun}`), note };
}
