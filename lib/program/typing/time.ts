// Dates, timestamps and durations: checked integer arithmetic at the finer of two units.

import { types } from 'node:util';
import { typeError } from '../../core/arguments';
import { TABLE } from '../../core/operations';
import { constant, converted, Node, term, type Invocation, type Term } from '../terms';
import {
  elementTypeOf,
  isInteger,
  isTime,
  NANOSECONDS,
  type TimeType,
  type TimeUnit,
  type ValueType,
} from '../../core/value-types';
import { timeType } from '../../core/time-type';
import { settle, valuesOf } from './literals';
import { isDurationText, toNanoseconds } from '../../text/time-text';
import { toZone } from '../../core/zone-names';
import { instantAt, inUnit } from './time-zones';
import { arithmeticWords, nameOf, rangeWords } from './wording';

const UNITS = Object.keys(NANOSECONDS) as TimeUnit[];
const NOUNS: Record<string, string> = {
  add: 'addition',
  sub: 'subtraction',
  mul: 'multiplication',
  div: 'division',
  mod: 'modulo',
};

export const isDuration = (type: ValueType): boolean => isTime(type) && type.kind === 'duration';

export const finer = (a: TimeUnit, b: TimeUnit): TimeUnit =>
  NANOSECONDS[a] < NANOSECONDS[b] ? a : b;

export function refuse({ name }: Invocation, operands: Term[]): TypeError {
  const got = operands.map(({ type }) => nameOf(type)).join(' and ');
  return typeError(`${name}: it has no meaning for ${got}; cast gives a time as an integer`);
}

export const ZONING_REMEDY =
  "if the timestamps with no zone are in UTC, cast them to a type with the zone 'UTC' first";

/** A timestamp with no zone is a clock time, and nothing says which instant it means. */
export const mixesZoning = (a: TimeType, b: TimeType): boolean =>
  a.kind === 'timestamp' && b.kind === 'timestamp' && !a.zone !== !b.zone;

/** The zone in which two times meet, which is that of the first to have one. */
export function sharedZone({ name }: Invocation, a: TimeType, b: TimeType): string | undefined {
  if (!mixesZoning(a, b)) return a.zone ?? b.zone;
  throw typeError(
    `${name}: ${String(a)} and ${String(b)} do not mix, since only one has a time zone; ${ZONING_REMEDY}`,
  );
}

/** A time as an i128 count of `unit`, which is no coarser. In a `zone`, a date is its day's start. */
export function countOf(call: Invocation, x: Term, unit: TimeUnit, zone?: string): Node {
  const type = x.type as TimeType;
  const count = inUnit(converted(x.node, 'i128'), type.unit, unit);
  return zone && type.kind === 'date' ? instantAt(toZone(call.name, zone), count, unit) : count;
}

/** Gives a literal the time type `type`, or one with a finer unit if its value needs that. */
export function timeLiteral(call: Invocation, x: Term, type: TimeType): Term {
  if (x.type !== 'literal') return x;
  const values = valuesOf(x).map((value) =>
    toNanoseconds(`${call.name}: the literal`, type, value),
  );
  const fits = (unit: TimeUnit): boolean => values.every((n) => n % NANOSECONDS[unit] === 0n);
  if (fits(type.kind === 'date' ? 'day' : type.unit)) return settle(call, x, type);
  const unit = finer(type.unit, UNITS.find(fits) as TimeUnit);
  if (type.kind === 'duration' && valuesOf(x).some((value) => typeof value !== 'string')) {
    throw typeError(`${call.name}: write these durations all as numbers or all as text`);
  }
  return settle(call, x, timeType(type.kind === 'date' ? 'timestamp' : type.kind, unit, type.zone));
}

/** Converts a time to `type`, whose unit must be the same or finer. */
function refined(call: Invocation, x: Term, type: TimeType): Term {
  if (type.zone && (x.type as TimeType).kind === 'date') {
    const count = term('i128', countOf(call, x, type.unit, type.zone), x.nullable);
    const blame = call.blame([count], rangeWords(type, 'conversion'));
    return term(type, converted(count.node, 'i64', blame), x.nullable);
  }
  const factor = NANOSECONDS[(x.type as TimeType).unit] / NANOSECONDS[type.unit];
  const a = converted(x.node, elementTypeOf(type));
  if (factor === 1n) return term(type, a, x.nullable);
  const blame = call.blame([x], arithmeticWords(type, 'conversion'));
  const b = constant('i64', factor);
  return term(type, new Node('apply', 'i64', { rule: 'mul', a, b, blame }), x.nullable);
}

/** Converts two instants, or two durations, to one type. */
export function asOneTime(call: Invocation, left: Term, right: Term): [Term, Term] {
  const model = (isTime(left.type) ? left.type : right.type) as TimeType;
  const [x, y] = [timeLiteral(call, left, model), timeLiteral(call, right, model)];
  const [a, b] = [x.type, y.type];
  if (!isTime(a) || !isTime(b) || isDuration(a) !== isDuration(b))
    throw refuse(call, [left, right]);
  const type = timeType(
    a.kind === b.kind ? a.kind : 'timestamp',
    finer(a.unit, b.unit),
    sharedZone(call, a, b),
  );
  return [refined(call, x, type), refined(call, y, type)];
}

function applied(call: Invocation, rule: string, type: TimeType, operands: Term[]): Term {
  const [a, b] = operands.map(({ node }) => node);
  const words = b ? arithmeticWords(type, NOUNS[rule] ?? rule) : undefined;
  const blame = call.blame(operands, words, TABLE[rule as 'add'].symbol);
  const node = new Node('apply', elementTypeOf(type), { rule, a, b, blame });
  return term(
    type,
    node,
    operands.some((x) => x.nullable),
  );
}

/**
 * Types a literal that is added or subtracted. Its spelling says whether it is an instant or a
 * duration. A number is allowed only beside a duration, which gives it a unit.
 */
function addend(call: Invocation, x: Term, beside: TimeType): Term {
  if (x.type !== 'literal') return x;
  const [value] = valuesOf(x);
  const unit = finer(beside.unit, 's');
  if (isDurationText(value)) return timeLiteral(call, x, timeType('duration', unit));
  const isInstant = typeof value === 'string' || types.isDate(value);
  if (isInstant === !isDuration(beside)) return timeLiteral(call, x, beside);
  if (isInstant) return timeLiteral(call, x, timeType('timestamp', unit));
  throw typeError(
    `${call.name}: a number has no unit; write a duration as text, such as 'P1D' or 'PT90S'`,
  );
}

function addOrSub(call: Invocation, rule: string, operands: Term[]): Term {
  const model = operands.find(({ type }) => isTime(type))?.type as TimeType;
  const [x, y] = operands.map((operand) => addend(call, operand, model));
  const [a, b] = [x.type, y.type];
  if (!isTime(a) || !isTime(b)) throw refuse(call, operands);
  const instants = [a, b].filter((type) => !isDuration(type));
  if (rule === 'add' ? instants.length === 2 : isDuration(a) && !isDuration(b)) {
    throw refuse(call, [x, y]);
  }
  // Arrow has no duration in days.
  const unit = finer(finer(a.unit, b.unit), 's');
  const zone = sharedZone(call, a, b);
  const as = (own: TimeType): TimeType =>
    isDuration(own) ? timeType('duration', unit) : timeType('timestamp', unit, zone);
  const type = instants.length === 1 ? as(instants[0]) : timeType('duration', unit);
  return applied(call, rule, type, [refined(call, x, as(a)), refined(call, y, as(b))]);
}

function byInteger(call: Invocation, rule: string, operands: Term[]): Term {
  const at = rule === 'mul' && !isDuration(operands[0].type) ? 0 : 1;
  const [factor, type] = [settle(call, operands[at], 'i64'), operands[1 - at].type];
  if (!isTime(type) || !isDuration(type) || !isInteger(factor.type)) throw refuse(call, operands);
  const blame = call.blame([factor], rangeWords(type, NOUNS[rule]));
  const wide = { ...factor, node: converted(factor.node, 'i64', blame) };
  return applied(call, rule, type, operands.with(at, wide));
}

export function onTimes(call: Invocation, rule: string, operands: Term[]): Term {
  const [x, y] = operands;
  if (rule === 'add' || rule === 'sub') return addOrSub(call, rule, operands);
  if (rule === 'mul' || rule === 'div') return byInteger(call, rule, operands);
  if (!y && isDuration(x.type)) return applied(call, rule, x.type as TimeType, operands);
  if (rule !== 'least' && rule !== 'greatest') throw refuse(call, operands);
  const pair = asOneTime(call, x, y);
  return applied(call, rule, pair[0].type as TimeType, pair);
}
