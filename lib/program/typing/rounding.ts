// Rounds to a scale, or to a multiple of a unit. A multiple is the rounded quotient times the unit.
// The unit is at least one in its last place, so the quotient fits wherever the multiple does.

import { expected, rangeError, toChoice, typeError } from '../../core/arguments';
import { decimal, MAX_PRECISION } from '../../core/decimal-type';
import type { ElementType } from '../../core/element-types';
import { ROUNDINGS, type Rounding } from '../../core/operations';
import { isDecimal, isExact, scaleOf } from '../../core/value-types';
import { formatDecimal } from '../../text/decimal-text';
import { after, constant, isAbsent, Node, term, test, type Invocation, type Term } from '../terms';
import { operate } from './arithmetic';
import { CARRY, decimalOf, exact, scaled, type Exact } from './decimals';
import { alone, powerOfTen, together } from './literals';
import { domainWords, rangeWords, typesDiffer, unsupported } from './wording';

const digits = MAX_PRECISION;

/** `unit`, which fails unless it is positive. As with a zero divisor, a null `x` lets it pass. */
function positive(call: Invocation, x: Term, unit: Term): Term {
  const { node } = unit;
  if (node.op === 'constant') {
    if ((node.value as bigint) > 0n) return unit;
    const given = formatDecimal(BigInt(node.value as bigint), scaleOf(unit.type));
    throw rangeError(`${call.name}: the unit must be positive (got ${given})`);
  }
  let b = test('gt', node, constant(node.type, 0n));
  if (x.node.canBeNull) b = new Node('either', 'u8', { a: b, b: isAbsent(x.node) });
  const blame = call.blame([unit], domainWords('The unit to round to is not positive'));
  const checked = new Node('ensure', node.type, { a: node, b, blame });
  return { ...unit, node: checked, stored: checked };
}

/** Makes an overflow of `multiple` show `x`, and not the quotient, which the user has never seen. */
function showing(call: Invocation, x: Term, unit: Term, multiple: Term): Term {
  const { type, node, nullable, bound } = multiple;
  const isMissing = isAbsent(new Node('or_null', node.type, { a: node }));
  const fits = test('le', isMissing, isAbsent(unit.node));
  const blame = call.blame([x], rangeWords(type, 'rounding'));
  const checked = new Node('ensure', x.node.type, { a: x.node, b: fits, blame });
  return term(type, after(checked, node), nullable, bound);
}

/** The result has the scale of the unit, which every multiple of it fits. */
function decimalMultiple(call: Invocation, x: Exact, unit: Exact, rounding: Rounding): Term {
  const shift = unit.scale - x.scale;
  // The multiple is either one unit, or less than twice `x`.
  const type = decimalOf(Math.max(x.whole + 1, unit.whole), unit.scale);
  const bound = Math.max(x.bound + shift + CARRY, unit.bound);
  const blame = bound > digits ? call.blame([]) : undefined;
  const a = new Node('scale', 'i128', { a: x.node, c: unit.node, shift, digits, rounding, blame });
  const node = new Node('scale', 'i128', { a, b: unit.node, shift: 0, digits, blame });
  const multiple = term(type, node, x.nullable || unit.nullable, Math.min(bound, digits));
  return blame ? showing(call, x, unit, multiple) : multiple;
}

function integerMultiple(call: Invocation, x: Term, unit: Term, rounding: Rounding): Term {
  const one = term(x.type, constant(x.type as ElementType, 1n), false);
  const quotient = operate(call, 'mulDiv', 'throwing', [x, one, unit], { rounding });
  return showing(call, x, unit, operate(call, 'mul', 'throwing', [quotient, unit]));
}

/** Floats are refused, because most multiples of a unit such as 0.05 are not floats. */
export function roundTo(call: Invocation, operand: Term, given: Term, how: unknown): Term {
  const requireExact = ({ type }: Term): void => {
    if (!isExact(type)) throw unsupported(call, type, 'decimals and integers; cast it first');
  };
  // A literal would take the type of the other operand, and be refused in words about itself.
  [operand, given].filter(({ type }) => type !== 'literal').forEach(requireExact);
  const [x, unit] = together(call, [operand, given], true);
  requireExact(x);
  const rounding = toChoice(`${call.name}: rounding`, how, ROUNDINGS);
  if (isDecimal(x.type) || isDecimal(unit.type)) {
    return decimalMultiple(call, exact(call, x), exact(call, positive(call, x, unit)), rounding);
  }
  if (x.type !== unit.type) throw typesDiffer(call, x, unit);
  return integerMultiple(call, x, positive(call, x, unit), rounding);
}

/** Rounds a decimal to a scale. With no scale and no rounding, it rounds a float to a whole number. */
export function round(call: Invocation, x: Term, scale: unknown, how: unknown): Term {
  if (scale === undefined && how === undefined && !isDecimal(x.type)) {
    return operate(call, 'round', 'throwing', [x]);
  }
  if (scale === undefined || how === undefined) {
    throw typeError(
      `${call.name}: it needs a scale and a rounding, as in round(2, 'half_to_even')`,
    );
  }
  if (typeof scale !== 'number') throw expected(`${call.name}: scale`, 'a number', scale);
  if (!Number.isInteger(scale) || Math.abs(scale) > digits) {
    throw rangeError(
      `${call.name}: scale must be a whole number from -${digits} to ${digits} (got ${scale})`,
    );
  }
  const rounding = toChoice(`${call.name}: rounding`, how, ROUNDINGS);
  const amount = exact(call, alone(call, x, true));
  // Adding zero turns -0 into 0.
  if (scale >= 0) return scaled(call, 'rounding', [amount], { scale: scale + 0, rounding });
  const unit = term(decimal(digits, 0), constant('i128', powerOfTen(-scale)), false, 1 - scale);
  return decimalMultiple(call, amount, { ...unit, scale: 0, whole: 1 - scale }, rounding);
}
