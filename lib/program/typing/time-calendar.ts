// `truncate` and `extract`. The calendar repeats after 400 years, so a day's place in its month or year
// is looked up in a table of one such cycle, which is quicker than the divisions that would find it.

import { columnOf, flatShape, spanOver } from '../../columns/column';
import { toChoice, typeError } from '../../core/arguments';
import { DATE, timeType } from '../../core/time-type';
import { isTime, type ValueType } from '../../core/value-types';
import { DAYS_IN_CYCLE, isLeapYear, monthLengths } from '../../text/calendar';
import { converted, Node, term, type Invocation, type Term } from '../terms';
import { LookupTable } from './columns';
import { alone, settle } from './literals';
import { Clock, floored, remainder } from './time-clocks';
import { computed } from './time-zones';
import { arithmeticWords, castWords, unsupported } from './wording';

const PERIODS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute'] as const;
const FIELDS = ['year', 'month', 'day', 'weekday', 'hour', 'daysInMonth'] as const;

export type Period = (typeof PERIODS)[number];
export type CalendarField = (typeof FIELDS)[number];

/** No type of time reaches an earlier day. */
const LEAST_DAY = -(2 ** 47);

/** What each table holds for a day, from the lengths of its year's months. Months and days count from 0. */
const WITHIN_YEAR = {
  month: (_, month) => month + 1,
  day: (_, __, day) => day + 1,
  daysInMonth: (lengths, month) => lengths[month],
  'days into the month': (_, __, day) => day,
  'days into the quarter': (lengths, month, day) =>
    sumOf(lengths.slice(month - (month % 3), month)) + day,
  'days into the year': (lengths, month, day) => sumOf(lengths.slice(0, month)) + day,
} satisfies Record<string, (lengths: number[], month: number, day: number) => number>;

const sumOf = (numbers: number[]): number => numbers.reduce((sum, x) => sum + x, 0);

type TableName = keyof typeof WITHIN_YEAR | 'year';
const tables = new Map<TableName, LookupTable>();

/** A value for each day of the 400 years from 1970. */
function tableOf(name: TableName): LookupTable {
  const [common, leap] = [monthLengths(false), monthLengths(true)].map((lengths) =>
    Int16Array.from(
      lengths.flatMap((length, month) =>
        Array.from({ length }, (_, day) =>
          name === 'year' ? 0 : WITHIN_YEAR[name](lengths, month, day),
        ),
      ),
    ),
  );
  const values = new Int16Array(DAYS_IN_CYCLE);
  for (let year = 1970, start = 0; start < DAYS_IN_CYCLE; year++) {
    const days = isLeapYear(year) ? leap : common;
    values.set(name === 'year' ? days.fill(year) : days, start);
    start += days.length;
  }
  const chunk = { rows: DAYS_IN_CYCLE, values: spanOver(values), validity: undefined };
  return new LookupTable({ column: columnOf(flatShape('i16'), chunk) });
}

function lookedUp(name: TableName, day: Node): Node {
  const owner = tables.get(name) ?? tableOf(name);
  tables.set(name, owner);
  const a = remainder(day, DAYS_IN_CYCLE, LEAST_DAY);
  return converted(new Node('lookup', 'i16', { a, column: { owner, part: 'table' } }), 'i64');
}

/** 1 January 1970 was a Thursday. */
const daysSinceMonday = (day: Node): Node => remainder(computed('add', day, 3), 7, LEAST_DAY);

type ZoneOption = string | Term | undefined;

function toInstant(call: Invocation, operand: Term, part: string, zone: ZoneOption): Term {
  let x = alone(call, operand);
  if (!isTime(x.type) || x.type.kind === 'duration')
    throw unsupported(call, x.type, 'dates and timestamps');
  if (x.type.kind === 'date' && (part === 'hour' || part === 'minute'))
    throw typeError(`${call.name}: a date has no ${part}`);
  // A Date is an instant, which any zone can show.
  if (zone !== undefined) x = settle(call, operand, timeType('timestamp', 'ms', 'UTC'));
  return x;
}

const canBeNull = (x: Term, zone: ZoneOption): boolean =>
  x.nullable || (typeof zone === 'object' && zone.nullable);

/** An i64 as a result of 32 bits. If it does not fit, the error shows it as the `type` that it is. */
function narrowed(call: Invocation, x: Term, value: Node, type: ValueType): Node {
  return converted(
    value,
    'i32',
    call.blame([term(type, value, false)], castWords(x.type, type, true)),
  );
}

function firstDayOf(period: Exclude<Period, 'hour' | 'minute'>, day: Node): Node {
  if (period === 'day') return day;
  const past = period === 'week' ? daysSinceMonday(day) : lookedUp(`days into the ${period}`, day);
  return computed('sub', day, past);
}

export function truncate(call: Invocation, operand: Term, given: unknown, zone: ZoneOption): Term {
  const period = toChoice(`${call.name}: the period`, given, PERIODS);
  const x = toInstant(call, operand, period, zone);
  const clock = new Clock(call, x, zone);
  if (period !== 'hour' && period !== 'minute')
    return term(DATE, narrowed(call, x, firstDayOf(period, clock.day), DATE), canBeNull(x, zone));
  const b = clock.unitsInto(period === 'hour' ? 3600 : 60);
  const blame = call.blame([x], arithmeticWords(x.type, 'truncation'));
  const start = new Node('apply', 'i64', { rule: 'sub', a: x.node, b, blame });
  return term(x.type, start, canBeNull(x, zone));
}

function fieldOf(field: CalendarField, clock: Clock): Node {
  if (field === 'hour') return computed('div', clock.secondsInto(86_400), 3600);
  const { day } = clock;
  if (field === 'weekday') return computed('add', daysSinceMonday(day), 1);
  if (field !== 'year') return lookedUp(field, day);
  return computed('add', lookedUp(field, day), computed('mul', floored(day, DAYS_IN_CYCLE), 400));
}

export function extract(call: Invocation, operand: Term, given: unknown, zone: ZoneOption): Term {
  const field = toChoice(`${call.name}: the field`, given, FIELDS);
  const x = toInstant(call, operand, field, zone);
  const value = fieldOf(field, new Clock(call, x, zone));
  const node = field === 'year' ? narrowed(call, x, value, 'i32') : converted(value, 'i32');
  return term('i32', node, canBeNull(x, zone));
}
