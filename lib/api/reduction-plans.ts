// The formulas of the eager sums and extremes, and what becomes of their totals.

import { expected, toChoice, typeError } from '../core/arguments';
import type { CallSite } from '../core/call-site';
import { decimal, MAX_PRECISION } from '../core/decimal-type';
import { FACTS, FLOATS, INTEGERS, type ElementType } from '../core/element-types';
import { failureAt, outOfRange } from '../core/failures';
import { readElement } from '../core/scalars';
import { isDecimal, isElement, type ValueType } from '../core/value-types';
import { toScalar } from '../program/explanation';
import { TotalState } from '../program/format';
import { Node } from '../program/terms';
import { toValueType } from '../program/typing/casts';
import { exact, rescale, toScaling } from '../program/typing/decimals';
import { powerOfTen } from '../program/typing/literals';
import { isDuration } from '../program/typing/time';
import * as totals from '../program/typing/totals';
import { typesDiffer, unsupported } from '../program/typing/wording';
import { exactTotal, type TotalColumn } from '../runtime/execution';
import { formatDecimal } from '../text/decimal-text';
import type { Finish, Planning } from './planning';

/** `sign` is that of the total. `subject` is such as `i64 sum`. */
function doesNotFit(
  site: CallSite | undefined,
  sign: number | bigint,
  subject: string,
  shown?: number | bigint | string,
): Error {
  const note = shown === undefined ? undefined : `the total is ${shown}`;
  return failureAt(site as CallSite, { ...outOfRange(sign, subject), index: -1, note });
}

/** Null if there was nothing to fold, and infinite if it is too large for its type. */
function elementOf(type: ElementType, { values, states }: TotalColumn): number | bigint | null {
  const state = states?.[0];
  if (state === TotalState.null) return null;
  if (state === TotalState.overflow) return Infinity;
  return state === TotalState.underflow ? -Infinity : readElement(type, new Uint8Array(values));
}

/** Adds the sum of integers, or of their products, with no limit. */
function addExactSum({ formula, where }: Planning, a: Node, b?: Node): void {
  formula.lowering.total(new Node(b ? 'exact_dot' : 'exact_sum', a.type, { a, b }), where);
}

/** The `type` option. It may be named in an adapter's way. */
const limitIn = ({ where, options: { type } }: Planning): unknown =>
  typeof type === 'object' && type !== null ? toValueType(`${where}: type`, type) : type;

function sumOfDecimals(planning: Planning): Finish {
  const { where, call, operands, options } = planning;
  const [x, y] = operands.map((operand) => exact(call, operand));
  const own = x.scale + (y?.scale ?? 0);
  const isExact = options.scale === undefined && options.rounding === undefined;
  const to = isExact ? undefined : toScaling(where, options.scale, options.rounding);
  const scale = to?.scale ?? own;
  if (scale > MAX_PRECISION) {
    throw typeError(
      `${where}: the products would have a scale of ${scale}, above ${MAX_PRECISION}; pass { scale, rounding }`,
    );
  }
  const type = (limitIn(planning) ?? decimal(MAX_PRECISION, scale)) as ValueType;
  if (!isDecimal(type) || type.scale !== scale) {
    const given = isDecimal(type) ? String(type) : type;
    throw expected(`${where}: type`, `a decimal type of scale ${scale}`, given);
  }
  if (!y || x.stored.type === y.stored.type) addExactSum(planning, x.stored, y?.stored);
  else addExactSum(planning, x.node, y.node);
  planning.needsSite = true;
  const limit = powerOfTen(type.precision);
  return ({ totals: [sum], site }) => {
    const total = to ? rescale(exactTotal(sum), own, to) : exactTotal(sum);
    const text = formatDecimal(total, scale);
    if (total < limit && total > -limit) return text;
    throw doesNotFit(site, total, `${String(type)} ${where}`, text);
  };
}

function sumOfIntegers(planning: Planning, option: unknown): Finish {
  const { where, operands } = planning;
  const limit = option === undefined ? undefined : toChoice(`${where}: type`, option, INTEGERS);
  addExactSum(planning, operands[0].node, operands[1]?.node);
  planning.needsSite = limit !== undefined;
  return ({ totals: [sum], site }) => {
    const total = exactTotal(sum);
    if (!limit || (total >= FACTS[limit].min && total <= FACTS[limit].max)) return total;
    throw doesNotFit(site, total, `${limit} ${where}`, total);
  };
}

function sumOfFloats(planning: Planning, option: unknown): Finish {
  const { where, formula, call, operands } = planning;
  const [x, y] = operands;
  const limit = toChoice(`${where}: type`, option === undefined ? x.type : option, FLOATS);
  const fields = { a: x.node, b: y?.node, blame: call.blame(operands, undefined, '*') };
  // The f64 is for the message, if an f32 does not fit.
  for (const type of new Set([limit, 'f64'] as const))
    formula.lowering.total(new Node(y ? 'dot' : 'sum', type, fields), where);
  planning.needsSite = true;
  return ({ totals: sums, site }) => {
    const total = elementOf(limit, sums[0]) ?? 0;
    if (Number.isFinite(total)) return total;
    const wide = elementOf('f64', sums[sums.length - 1]) as number;
    throw doesNotFit(site, wide, `${limit} ${where}`, wide);
  };
}

/** `sum`, or with two operands `dot`. */
export function planSum(planning: Planning): Finish {
  const { call, operands, options } = planning;
  const [x, y] = operands;
  const isScaled = options.scale !== undefined || options.rounding !== undefined;
  if (isScaled || operands.some(({ type }) => isDecimal(type))) return sumOfDecimals(planning);
  const other = operands.find(({ type }) => !isElement(type) && (y || !isDuration(type)));
  if (other) throw unsupported(call, other.type, y ? 'numbers' : 'numbers and durations');
  if (y && y.type !== x.type) throw typesDiffer(call, x, y);
  return (FACTS[x.node.type].float ? sumOfFloats : sumOfIntegers)(planning, limitIn(planning));
}

/** `mean`, `min` or `max`, as a formula has them. */
export function planStatistic(planning: Planning): Finish {
  const { where, formula, call, operands, options } = planning;
  const { scale, rounding } = options;
  const { type, stored } =
    where === 'mean'
      ? totals.mean(call, operands[0], { scale, rounding })
      : totals.extreme(call, where as 'min' | 'max', operands[0]);
  formula.lowering.total(stored, where);
  const mayNotFit = (planning.needsSite = stored.blame?.total !== undefined);
  return ({ totals: [total], site }) => {
    const element = elementOf(stored.type, total);
    if (mayNotFit && typeof element === 'number')
      throw doesNotFit(site, element, `${String(type)} ${where}`);
    return element === null ? null : toScalar(type, element, [], formula.form.timesAsText);
  };
}
