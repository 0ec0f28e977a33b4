'use strict';

// Dates, timestamps and durations, each a bigint count of its units. The model asks Intl for the time on
// a zone's clocks, never for an offset, and asks a Date for the calendar.

const { Failure, TYPES } = require('../../conformance/model/types');

const DAY = 86_400n;
/** The days of 400 years, after which the calendar and every zone's yearly rule repeat. */
const CYCLE = 146_097n;
const PER_SECOND = { s: 1n, ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n };

const types = new Map();

/** `time` is 'date', 'timestamp' or 'duration'. A type is one object, whose name can be a column's. */
function timeType(time, unit, zone) {
  const name = [time, unit, zone].join('_').replaceAll('-', 'm').replace(/\W/g, '');
  const { bits, min, max } = TYPES[time === 'date' ? 'i32' : 'i64'];
  if (!types.has(name)) types.set(name, { name, time, unit, zone, bits, min, max });
  return types.get(name);
}

const DATE = timeType('date');

const floorMod = (a, b) => ((a % b) + b) % b;
const floorDiv = (a, b) => (a - floorMod(a, b)) / b;

const formats = new Map();

/** The time on a zone's clocks, in seconds from 1970. Undefined if there is no such zone. */
function clockAt(zone, seconds) {
  const [, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)$/.exec(zone) ?? [];
  if (sign) return seconds + BigInt(Number(sign + hours) * 3600 + Number(sign + minutes) * 60);
  const [hour, minute, second] = Array(3).fill('numeric');
  const fields = { weekday: 'short', hour, minute, second, hourCycle: 'h23', timeZone: zone };
  try {
    if (!formats.has(zone)) formats.set(zone, new Intl.DateTimeFormat('en-US', fields));
  } catch {
    return undefined;
  }
  // A time beyond the range of a Date is moved by whole cycles, to one that is still far away.
  const cycles = seconds / (CYCLE * DAY);
  const moved = cycles > 600n ? cycles - 600n : cycles < -600n ? cycles + 600n : 0n;
  const text = formats.get(zone).format(Number(seconds - moved * CYCLE * DAY) * 1000);
  const [h, m, s] = text.match(/\d+/g).map(BigInt);
  const weekday = BigInt('ThuFriSatSunMonTueWed'.indexOf(text.slice(0, 3)) / 3);
  const near = [-1n, 0n, 1n].map((n) => floorDiv(seconds, DAY) + n);
  return near.find((day) => floorMod(day, 7n) === weekday) * DAY + h * 3600n + m * 60n + s;
}

/** A Date for the same day of the cycle, and the whole cycles that lie between the two. */
const inCycle = (day) => [new Date(Number(floorMod(day, CYCLE)) * 864e5), floorDiv(day, CYCLE)];

function fieldsAt(clock) {
  const [date, cycles] = inCycle(floorDiv(clock, DAY));
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + 1];
  return {
    year: BigInt(year) + cycles * 400n,
    month: BigInt(month),
    day: BigInt(date.getUTCDate()),
    weekday: BigInt(date.getUTCDay() || 7),
    hour: floorMod(clock, DAY) / 3600n,
    daysInMonth: BigInt(new Date(Date.UTC(year, month, 0)).getUTCDate()),
  };
}

function firstDay(period, day) {
  const [date, cycles] = inCycle(day);
  if (period === 'day') return day;
  if (period === 'week') return day - BigInt((date.getUTCDay() + 6) % 7);
  const month = date.getUTCMonth();
  const first = { month, quarter: month - (month % 3), year: 0 }[period];
  return BigInt(Date.UTC(date.getUTCFullYear(), first) / 864e5) + cycles * CYCLE;
}

/** The last second, up to this one, in which the clocks showed the start of a period or came into one. */
function firstSecond(zone, seconds, length) {
  const clock = clockAt(zone, seconds);
  const past = floorMod(clock, length);
  if (clockAt(zone, seconds - past) === clock - past) return seconds - past;
  let [unset, set] = [seconds - past, seconds];
  while (set - unset > 1n) {
    const middle = (unset + set) / 2n;
    if (clockAt(zone, middle) - middle === clock - seconds) set = middle;
    else unset = middle;
  }
  const wasWithin = floorDiv(clockAt(zone, unset), length) === floorDiv(clock, length);
  return wasWithin ? firstSecond(zone, unset, length) : set;
}

const within = (type, value, kind) =>
  value >= type.min && value <= type.max ? value : new Failure(kind);

/** `truncate` or `extract` of a count of `type`. `part` is the period or the field. */
function onCalendar(op, part, type, count, zone = type.zone ?? '+00:00') {
  const seconds = type === DATE ? count * DAY : floorDiv(count, PER_SECOND[type.unit]);
  const clock = clockAt(zone, seconds);
  if (clock === undefined) return new Failure('domain', `Unknown time zone '${zone}'`);
  if (op === 'extract') return within(TYPES.i32, fieldsAt(clock)[part], 'domain');
  const length = { hour: 3600n, minute: 60n }[part];
  if (!length) return within(DATE, firstDay(part, floorDiv(clock, DAY)), 'domain');
  return within(type, firstSecond(zone, seconds, length) * PER_SECOND[type.unit], 'underflow');
}

const digits = (value, count) => String(value).padStart(count, '0');

function timeText({ time, unit, zone }, count) {
  const perSecond = PER_SECOND[unit];
  const fractionOf = (rest) => (unit === 's' ? '' : `.${String(perSecond + rest).slice(1)}`);
  if (time === 'duration') {
    const [sign, size] = count < 0n ? ['-', -count] : ['', count];
    const whole = size / perSecond;
    const seconds = `${whole % 60n}${fractionOf(size % perSecond).replace(/\.?0*$/, '')}`;
    const parts = [`${whole / 3600n}H`, `${(whole / 60n) % 60n}M`, `${seconds}S`];
    const wanted = parts.filter((part) => !/^0[HMS]/.test(part));
    return `PT${wanted.map((part) => sign + part).join('') || '0S'}`;
  }
  const seconds = time === 'date' ? count * DAY : floorDiv(count, perSecond);
  const { year, month, day } = fieldsAt(seconds);
  const long = year < 0n ? `-${digits(-year, 6)}` : `+${digits(year, 6)}`;
  const date = `${year < 0n || year > 9999n ? long : digits(year, 4)}-${digits(month, 2)}-${digits(day, 2)}`;
  if (time === 'date') return date;
  const clock = new Date(Number(floorMod(seconds, DAY)) * 1000).toISOString().slice(10, 19);
  return date + clock + fractionOf(floorMod(count, perSecond)) + (zone ? 'Z' : '');
}

module.exports = { DATE, PER_SECOND, timeType, clockAt, onCalendar, timeText };
